"""Flags, and what people and alerts have done with them."""

from sqlalchemy import Column, Index, Table, Text

from foodwatch.store.schema.base import (
    key,
    metadata,
    optional,
    part_of,
    required,
    version_reference,
)
from foodwatch.store.schema.reviews import reviews, texts

# Written by `score`; visible once `publish` has set flagged_at.
flags = Table(
    "core_flags",
    metadata,
    *key("review_key", "text_version"),
    version_reference(),
    *required("score", "sick_text", "multiple_score", "is_multiple", "is_severe", "is_withdrawn"),
    *optional("sought_care", "onset_hours", "flagged_at"),
    part_of(texts),
)

highlights = Table(
    "core_highlights",
    metadata,
    *key("review_key", "text_version", "position"),
    *required("start_char", "end_char", "score"),
    part_of(flags),
)

facts = Table(
    "core_facts",
    metadata,
    *required("review_key", "text_version", "kind", "start_char", "end_char"),
    Column("value", Text, nullable=False),
    part_of(flags),
    Index(None, "review_key", "text_version"),
)

queue = Table(
    "core_queue",
    metadata,
    *key("review_key", "text_version"),
    *required("priority", "urgency", "reasons", "queued_at"),
    *optional("closed_at"),
    part_of(flags),
    Index(None, "closed_at"),
)

# Triggers keep this table append-only, except for a purge.
verdicts = Table(
    "core_verdicts",
    metadata,
    *key("verdict_id"),
    *required("review_key", "text_version", "is_sick", "decided_by", "decided_at"),
    *required("is_contacted", "is_interviewed", "is_inspected"),
    *optional("is_multiple", "note", "outbreak_id", "score", "priority"),
    version_reference(nullable=True),
    part_of(texts),
    Index(None, "review_key", "text_version"),
    sqlite_autoincrement=True,
)

verdict_sentences = Table(
    "core_verdict_sentences",
    metadata,
    *key("verdict_id", "start_char"),
    *required("end_char"),
    part_of(verdicts),
)

clusters = Table(
    "core_clusters",
    metadata,
    *key("cluster_id"),
    *required("source", "business_id", "n_reviews", "n_reviewers"),
    *required("first_posted_at", "last_posted_at", "detected_at"),
    *optional("business_name"),
    sqlite_autoincrement=True,
)

cluster_members = Table(
    "core_cluster_members",
    metadata,
    *key("review_key"),
    *required("cluster_id"),
    part_of(reviews),
    part_of(clusters),
    Index(None, "cluster_id"),
)

# What each review has already been announced for, so that it alerts once.
announced = Table("core_announced", metadata, *key("review_key", "occasion"), part_of(reviews))

# The outbox: one row per message and destination, so a retry reaches only those that missed it.
alerts = Table(
    "core_alerts",
    metadata,
    *key("alert_id"),
    *required("occasion", "destination", "title", "body", "created_at", "attempts"),
    *optional("sending_since", "sent_at"),
)
