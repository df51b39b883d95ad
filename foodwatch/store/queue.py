"""Entries of the triage queue. A closed entry stays, with the priority it last had."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, select, true, update

from foodwatch.store.schema.reviews import reviews
from foodwatch.store.schema.triage import cluster_members, clusters, facts, flags, queue, verdicts
from foodwatch.store.statements import Values, same_text, upsert_rows

Business = tuple[str, str | None]
"""A source and a business id."""

is_open = queue.c.closed_at.is_(None)


def admit(
    connection: Connection, active_since: datetime, posted_before: datetime, as_of: datetime
) -> int:
    """Queues recent flags that have no verdict, each in place of its review's earlier entry."""
    waiting = (
        select(flags.c.review_key, flags.c.text_version)
        .join(reviews, same_text(reviews, flags))
        .where(flags.c.flagged_at.is_not(None), ~flags.c.is_withdrawn)
        .where(reviews.c.active_at >= active_since)
        .where(reviews.c.posted_at.is_(None) | (reviews.c.posted_at < posted_before))
        .where(~exists().where(same_text(verdicts, flags)))
        .where(~exists().where(same_text(queue, flags), is_open))
    )
    admitted = connection.execute(waiting).mappings().all()
    for flag in admitted:
        close(connection, flag["review_key"], as_of)
    unranked = {"priority": 0, "urgency": 0, "reasons": "", "queued_at": as_of, "closed_at": None}
    upsert_rows(connection, queue, [{**flag, **unranked} for flag in admitted])
    return len(admitted)


def close(
    connection: Connection, review_key: int, at: datetime, only_version: int | None = None
) -> int | None:
    """Takes the review off the queue, and returns the priority that it had there."""
    entry = update(queue).where(queue.c.review_key == review_key, is_open)
    if only_version is not None:
        entry = entry.where(queue.c.text_version == only_version)
    priority: int | None = connection.scalar(entry.values(closed_at=at).returning(queue.c.priority))
    return priority


def open_entries(connection: Connection, business: Business | None = None) -> Sequence[Row[Any]]:
    """Open entries, with all that their priority depends on except symptoms."""
    query = (
        select(
            queue,
            *flags.c["is_multiple", "sought_care", "onset_hours", "is_withdrawn"],
            (reviews.c.text_version != queue.c.text_version).label("is_edited"),
            exists().where(verdicts.c.review_key == queue.c.review_key).label("has_verdict"),
            clusters.c.n_reviewers,
        )
        .join(flags, same_text(flags, queue))
        .join(reviews, reviews.c.review_key == queue.c.review_key)
        .outerjoin(cluster_members, cluster_members.c.review_key == queue.c.review_key)
        .outerjoin(clusters, clusters.c.cluster_id == cluster_members.c.cluster_id)
        .where(is_open, at_business(reviews.c, business))
    )
    return connection.execute(query).all()


def open_symptoms(connection: Connection) -> dict[int, set[str]]:
    query = (
        select(facts.c.review_key, facts.c.value)
        .join(queue, same_text(queue, facts))
        .where(is_open, facts.c.kind == "symptom")
    )
    symptoms = defaultdict(set)
    for review_key, symptom in connection.execute(query):
        symptoms[review_key].add(symptom)
    return symptoms


def rank(connection: Connection, review_key: int, text_version: int, ranking: Values) -> None:
    entry = update(queue).filter_by(review_key=review_key, text_version=text_version)
    connection.execute(entry, ranking)


def at_business(columns: Any, business: Business | None) -> ColumnElement[bool]:
    if business is None:
        return true()
    source, business_id = business
    matches: ColumnElement[bool] = (columns.source == source) & (columns.business_id == business_id)
    return matches
