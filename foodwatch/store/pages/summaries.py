"""Businesses, clusters, weeks, accuracy and files, as their pages list them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select

from foodwatch import clock
from foodwatch.store import state
from foodwatch.store.pages.listings import PAGE_SIZE, Search, is_known_report
from foodwatch.store.queue import Business, at_business, is_open
from foodwatch.store.schema.reviews import reviews
from foodwatch.store.schema.triage import cluster_members, queue
from foodwatch.store.views import view

# More dots than this on a timeline only hide one another.
_TIMELINE_REVIEWS = 300
_LATEST_FILES = 50


@dataclass(frozen=True)
class BusinessSummary:
    latest: Row[Any]
    """Its newest review, for the name and the address."""
    n_reviews: int
    n_reports: int
    timeline: Sequence[Row[Any]]
    """Its newest dated reviews: `posted_at`, `rating` and `is_report`."""


def business(connection: Connection, which: Business) -> BusinessSummary | None:
    is_report = is_known_report(connection, Search(source=which[0], business_id=which[1]))
    newest = connection.execute(
        select(reviews, is_report.label("is_report"))
        .where(at_business(reviews.c, which))
        .order_by(reviews.c.posted_at.desc().nulls_last(), reviews.c.review_key.desc())
        .limit(_TIMELINE_REVIEWS)
    ).all()
    if not newest:
        return None
    counts = select(func.count(), func.count().filter(is_report)).select_from(reviews)
    n_reviews, n_reports = connection.execute(counts.where(at_business(reviews.c, which))).one()
    dated = [review for review in newest if review.posted_at]
    return BusinessSummary(newest[0], n_reviews, n_reports, dated)


def clusters(
    connection: Connection, which: Business | None = None, page: int = 1
) -> tuple[Sequence[Row[Any]], bool]:
    """A page of the latest clusters, with `n_waiting` for a verdict; and whether more follow."""
    rows = view(connection, "business_clusters")
    waiting = (
        select(func.count())
        .select_from(cluster_members)
        .where(cluster_members.c.cluster_id == rows.c.cluster_id)
        .where(cluster_members.c.review_key.in_(select(queue.c.review_key).where(is_open)))
        .scalar_subquery()
    )
    listed = connection.execute(
        select(rows, waiting.label("n_waiting"))
        .where(at_business(rows.c, which))
        .order_by(rows.c.last_posted_at.desc(), rows.c.n_reviewers.desc(), rows.c.cluster_id)
        .limit(PAGE_SIZE + 1)
        .offset((page - 1) * PAGE_SIZE)
    ).all()
    return listed[:PAGE_SIZE], len(listed) > PAGE_SIZE


def last_weeks(connection: Connection, n_weeks: int) -> Sequence[Row[Any]]:
    """Rows of `weekly_rates`, by source and week."""
    rates = view(connection, "weekly_rates")
    last_day = state.as_of_day(connection) or clock.now().date()
    query = select(rates).where(rates.c.week_start > last_day - timedelta(weeks=n_weeks))
    return connection.execute(query.order_by(rates.c.source, rates.c.week_start)).all()


def latest_metrics(connection: Connection) -> Sequence[Row[Any]]:
    """Each version's latest evaluation on each label set: the champion's first, then the newest."""
    metrics, models = view(connection, "model_metrics"), view(connection, "models")
    measured = metrics.c.label_set, metrics.c.model_version
    latest = (
        select(*measured, func.max(metrics.c.evaluation_id).label("evaluation_id"))
        .group_by(*measured)
        .subquery()
    )
    is_latest = (latest.c.evaluation_id == metrics.c.evaluation_id) & (
        latest.c.model_version == metrics.c.model_version
    )
    query = (
        select(metrics, models.c.is_champion)
        .join(latest, is_latest)
        .join(models, models.c.model_version == metrics.c.model_version)
        .order_by(models.c.is_champion.desc(), metrics.c.evaluation_id.desc())
        .order_by(metrics.c.model, metrics.c.level)
    )
    return connection.execute(query).all()


def latest_files(connection: Connection) -> Sequence[Row[Any]]:
    log = view(connection, "ingest_log")
    return connection.execute(select(log).order_by(log.c.file_id.desc()).limit(_LATEST_FILES)).all()
