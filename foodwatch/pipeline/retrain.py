"""Adapting a model to the department's verdicts. The result is a candidate, never a champion."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sqlalchemy import Connection

from foodwatch import clock
from foodwatch.models import registry
from foodwatch.pipeline import versions as model_versions
from foodwatch.pipeline.audit import member_rows
from foodwatch.pipeline.comparison import HELD_OUT, flags_of, lineage
from foodwatch.pipeline.labels import Label, are_invented, department_labels, more_needed
from foodwatch.pipeline.workspace import Workspace
from foodwatch.store import audit, candidates, versions
from foodwatch.store.database import Lock
from foodwatch.store.flags import TextKey
from foodwatch.store.statements import Values
from foodwatch.store.versions import ModelVersion, Origin
from foodwatch.triage.audit import is_held_out, share_out

logger = logging.getLogger(__name__)

FEWEST_PER_CLASS = 20
# About 200 reports at the usual prevalence, and minutes of scoring on one core.
MOST_REVIEWS_COMPARED = 50_000


@dataclass(frozen=True)
class Retraining:
    candidate: ModelVersion | None
    """None where nothing was changed."""
    summary: str

    def __str__(self) -> str:
        return self.summary


class _Dispute(NamedTuple):
    is_held_out: bool
    by_candidate: bool


def retrain(workspace: Workspace, model: str = "champion", seed: int = 0) -> Retraining:
    """Starts from the weights that `model` descends from, so that no verdict counts twice."""
    with workspace.database.read() as connection:
        labels = [label for label in department_labels(connection) if not label.is_held_out]
    if lacking := more_needed(labels, FEWEST_PER_CLASS):
        return Retraining(
            None,
            f"Too few verdicts, so nothing changed: retraining needs {lacking} (it needs "
            f"{FEWEST_PER_CLASS} of each). Verdicts at one business in three do not count, as they "
            "are kept for the comparison.",
        )
    [start], [champion] = (model_versions.choose(workspace, [each]) for each in (model, "champion"))
    with workspace.database.read() as connection:
        base = lineage(connection, start)[-1]
        digest = _digest(base, labels, seed)
        if earlier := _already_done(connection, digest):
            return earlier
    logger.info("Adapting %s to %d verdicts", base, len(labels))
    # Unweighted: reviews were picked for a verdict by their text alone, which does not bias the
    # fit, whereas one Sick review from the lowest band would outweigh all the flags.
    reviews = [label.review for label in labels]
    bundle = registry.adapt(model_versions.bundle_of(workspace, base), reviews, seed)

    is_invented = are_invented(labels)
    with workspace.database.read() as connection:
        recent = candidates.newest_framed(connection, is_invented, MOST_REVIEWS_COMPARED)
    logger.info("Looking for disagreements with %s in %d reviews", champion, len(recent))
    texts = [row.text for row in recent]
    classifiers = registry.load(bundle), model_versions.load(workspace, champion)
    flags = (flags_of(classifier, texts, workspace.settings) for classifier in classifiers)
    disputes = {
        (row.review_key, row.text_version): _Dispute(
            is_held_out(row.source, row.business_id, row.review_id), by_candidate
        )
        for row, by_candidate, by_champion in zip(recent, *flags, strict=True)
        if by_candidate != by_champion
    }

    with workspace.database.write(Lock.MODELS, Lock.TRIAGE) as connection:
        if earlier := _already_done(connection, digest):
            return earlier
        candidate = model_versions.register(
            connection, bundle, Origin.RETRAINED, base.model_version
        )
        used = [label.verdict_id for label in labels]
        candidates.note_training(connection, candidate.model_version, used)
        owner = {
            "candidate_id": candidates.add(connection, candidate.model_version, digest),
            "model_version": candidate.model_version,
            "is_invented": is_invented,
            "drawn_at": clock.now(),
        }
        sent = _sample(connection, owner, disputes, workspace.settings.audit_size, Random(digest))
    return Retraining(
        candidate,
        f"Registered {candidate}, from {base} and {len(labels):,} verdicts. It disagrees with the "
        f"champion on {len(disputes):,} of {len(recent):,} recent reviews; {sent:,} of those went "
        f"to the audit. Judge them, then run `foodwatch models compare {candidate}`.",
    )


def _digest(base: ModelVersion, labels: Sequence[Label], seed: int) -> str:
    """Follow-up on a verdict is a new verdict, but teaches nothing new."""
    lessons = [(each.text_key, each.review.is_sick, each.review.sentences) for each in labels]
    return hashlib.sha256(ascii((base.model_version, seed, lessons)).encode()).hexdigest()


def _already_done(connection: Connection, digest: str) -> Retraining | None:
    if (version := candidates.trained_on(connection, digest)) is None:
        return None
    known = versions.all_versions(connection)[version]
    return Retraining(None, f"No new verdicts to learn from: {known} has them all.")


def _sample(
    connection: Connection,
    owner: Values,
    disputes: Mapping[TextKey, _Dispute],
    size: int,
    random: Random,
) -> int:
    """Stores the disagreements as strata, and returns how many go to the audit."""

    def add(name: str, texts: Sequence[TextKey], drawn: Sequence[TextKey]) -> None:
        stratum = {**owner, "stratum": name, "population": len(texts), "n_drawn": len(drawn)}
        audit.add_stratum(connection, stratum, member_rows(texts, set(drawn)))

    has_verdict = candidates.has_verdict(connection, {key for key, _ in disputes})
    waiting = defaultdict(list)
    for text in sorted(disputes.keys() & has_verdict.keys()):
        waiting[None if has_verdict[text] else disputes[text]].append(text)
    # Whatever led to their verdicts, these stand for themselves alone.
    if judged := waiting.pop(None, None):
        add("disputed, judged before", judged, judged)
    room = size
    # Only the held-out ones count in the comparison, so they come first.
    for held_out in (True, False):
        kinds = [kind for kind in waiting if kind and kind.is_held_out == held_out]
        shares = share_out(room, [len(waiting[kind]) for kind in kinds])
        for kind, share in zip(kinds, shares, strict=True):
            name = "candidate only" if kind.by_candidate else "champion only"
            drawn = random.sample(waiting[kind], share)
            add(f"{name}, {HELD_OUT}" if held_out else name, waiting[kind], drawn)
        room -= sum(shares)
    return size - room
