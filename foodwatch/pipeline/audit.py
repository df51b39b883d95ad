"""The weekly audit, and the department's own precision and recall. `publish` does both."""

from collections.abc import Collection, Iterable
from datetime import datetime

from epiweeks import Week
from sqlalchemy import Connection

from foodwatch.demo import DEMO_SOURCE, INVENTED_MARK
from foodwatch.evaluation.stream import measure_stream
from foodwatch.pipeline.strata import flag_strata, sampled_strata
from foodwatch.store import audit, stream_metrics
from foodwatch.store.flags import TextKey
from foodwatch.store.statements import Values
from foodwatch.triage.audit import draw_bands, share_out, shuffle

STREAM_LABEL_SET = "department verdicts"
_LABEL_SETS = {False: STREAM_LABEL_SET, True: f"{STREAM_LABEL_SET} {INVENTED_MARK}"}


def refresh(
    connection: Connection,
    size: int,
    active_since: datetime,
    posted_before: datetime,
    as_of: datetime,
) -> int:
    """Returns the number of reviews drawn. The caller holds the triage lock."""
    audit.enrol(connection, active_since, posted_before, DEMO_SOURCE)
    drawn = _draw(connection, size, as_of)
    _measure(connection)
    return drawn


def member_rows(texts: Iterable[TextKey], drawn: Collection[TextKey]) -> list[Values]:
    return [
        {
            "review_key": review_key,
            "text_version": text_version,
            "is_drawn": (review_key, text_version) in drawn,
            "shuffle": shuffle(review_key, text_version),
        }
        for review_key, text_version in texts
    ]


def _draw(connection: Connection, size: int, as_of: datetime) -> int:
    """Samples what has arrived since the last draw, in the first run of each MMWR week."""
    week_start = Week.fromdate(as_of.date()).startdate()
    if (draw_id := audit.start_draw(connection, week_start)) is None:
        return 0
    # There is more than one cohort in a week in which the champion changed.
    cohorts = audit.unflagged_counts(connection, draw_id)
    shares = share_out(size, [each.population for each in cohorts])
    for (version, is_invented, population), share in zip(cohorts, shares, strict=True):
        cohort = {"draw_id": draw_id, "model_version": version, "is_invented": is_invented}
        draws = draw_bands(population, share, seed=f"{week_start} {version}")
        texts = audit.unflagged_at(connection, cohort, [r for draw in draws for r in draw.ranks])
        for draw in draws:
            drawn = {texts[rank] for rank in draw.ranks}
            sizes = {"population": draw.population, "n_drawn": len(drawn)}
            stratum = {**cohort, **sizes, "stratum": draw.band, "drawn_at": as_of}
            audit.add_stratum(connection, stratum, member_rows(drawn, drawn))
    return sum(shares)


def _measure(connection: Connection) -> None:
    flags = flag_strata(connection, audited_only=False)
    audited_flags = flag_strata(connection, audited_only=True)
    bands = sampled_strata(connection)
    measured = {}
    for stream in sorted({*flags, *bands}):
        strata = [each.get(stream, []) for each in (flags, audited_flags, bands)]
        if any(stratum.judged for some in strata for stratum in some):
            label_set = _LABEL_SETS[stream.is_invented]
            measured[label_set, stream.model_version] = measure_stream(*strata)
    stream_metrics.keep_current(connection, _LABEL_SETS.values(), measured)
