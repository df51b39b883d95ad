"""Brings clusters and priorities in line with the current flags and verdicts."""

from collections import defaultdict
from datetime import datetime

from sqlalchemy import Connection

from foodwatch.settings import Settings
from foodwatch.store import clusters, queue
from foodwatch.store.queue import Business
from foodwatch.triage.clusters import Report, count_reviewers, find_clusters
from foodwatch.triage.priority import Signals, rank


def refresh(
    connection: Connection, settings: Settings, as_of: datetime, business: Business | None = None
) -> None:
    """For one business, or for all. The caller holds the triage lock."""
    _refresh_clusters(connection, settings, as_of, business)
    _refresh_priorities(connection, business)


def _refresh_clusters(
    connection: Connection, settings: Settings, as_of: datetime, business: Business | None
) -> None:
    reports, names = defaultdict(list), {}
    for row in clusters.dated_reports(connection, business):
        report = Report(row.posted_at, row.review_key, row.reviewer_id, row.text or "")
        reports[row.source, row.business_id].append(report)
        names[row.review_key] = row.business_name
    unclaimed = clusters.members_by_cluster(connection, business)
    earlier_cluster = {key: cluster_id for cluster_id, keys in unclaimed.items() for key in keys}
    for (source, business_id), own_reports in sorted(reports.items()):
        for members in find_clusters(
            own_reports, settings.cluster_window_days, settings.cluster_min_reviewers
        ):
            keys = [member.review_key for member in members]
            # People quote a cluster by its number, so it keeps the oldest that its reviews had.
            cluster_id = min(
                unclaimed.keys() & {earlier_cluster.get(k, 0) for k in keys}, default=None
            )
            unclaimed.pop(cluster_id or 0, None)
            summary = {
                "source": source,
                "business_id": business_id,
                "business_name": names[keys[-1]],
                "n_reviews": len(members),
                "n_reviewers": count_reviewers(members),
                "first_posted_at": members[0].posted_at,
                "last_posted_at": members[-1].posted_at,
            }
            clusters.put(connection, cluster_id, summary, keys, as_of)
    clusters.remove(connection, list(unclaimed))


def _refresh_priorities(connection: Connection, business: Business | None) -> None:
    symptoms = queue.open_symptoms(connection)
    for entry in queue.open_entries(connection, business):
        ranking = rank(
            Signals(
                symptoms=symptoms.get(entry.review_key, ()),
                sought_care=entry.sought_care,
                cluster_reviewers=entry.n_reviewers,
                is_multiple=entry.is_multiple,
                onset_hours=entry.onset_hours,
                is_back_after_verdict=entry.has_verdict,
                is_edited_since_flag=entry.is_edited,
                is_withdrawn=entry.is_withdrawn,
            )
        )
        if ranking != (entry.priority, entry.urgency, entry.reasons):
            queue.rank(connection, entry.review_key, entry.text_version, ranking._asdict())
