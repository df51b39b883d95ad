"""Reviews, their texts, and the record of how they arrived."""

from sqlalchemy import Index, Table, UniqueConstraint, text

from foodwatch.store.schema.base import (
    key,
    metadata,
    optional,
    part_of,
    required,
    version_reference,
)

_NOT_ENGLISH = text("language <> 'en'")

# Always exactly one row.
state = Table(
    "core_state",
    metadata,
    *key("hash_key"),
    *optional("as_of_day"),
    version_reference("champion_version", nullable=True),
)

reviews = Table(
    "core_reviews",
    metadata,
    *key("review_key"),
    *required("source", "review_id"),
    *optional("business_id", "business_name", "address", "postal_code", "latitude", "longitude"),
    *optional("posted_at", "rating", "reviewer_id", "url", "active_at"),
    *required("text_version", "is_history", "observed_at", "first_seen_at", "updated_at"),
    UniqueConstraint("source", "review_id"),
    Index(None, "source", "business_id", "posted_at"),
    Index(None, "posted_at", "source"),
    Index(None, "active_at"),
    sqlite_autoincrement=True,
)

texts = Table(
    "core_texts",
    metadata,
    *key("review_key", "text_version"),
    *required("observed_at"),
    *optional("language", "text"),
    part_of(reviews),
    # Lets `status` count the few without reading every text.
    Index(
        "ix_core_texts_not_english",
        "review_key",
        "text_version",
        sqlite_where=_NOT_ENGLISH,
        postgresql_where=_NOT_ENGLISH,
    ),
)

purged = Table("core_purged", metadata, *key("digest"), *required("created_at"))

sources = Table(
    "core_sources",
    metadata,
    *key("source"),
    *required("has_first_load", "first_seen_at", "last_arrived_at", "last_rows", "is_small"),
    *optional("usual_rows", "due_at"),
)

files = Table(
    "core_files",
    metadata,
    *key("file_id"),
    *required("path", "options", "status", "read_at", "as_of"),
    *optional("source", "sha256", "stamp", "error"),
    *required("rows_read", "rows_new", "rows_changed", "rows_unchanged", "rows_rejected"),
    Index(None, "path"),
    Index(None, "sha256"),
)

# One file may carry rows of several sources.
arrivals = Table(
    "core_arrivals", metadata, *key("source", "file_id"), *required("rows_read"), part_of(files)
)

rejections = Table(
    "core_rejections",
    metadata,
    *required("file_id", "line", "reason"),
    *optional("raw"),
    part_of(files),
    Index(None, "file_id"),
)

calendar = Table(
    "core_calendar", metadata, *key("day"), *required("week_start", "mmwr_year", "mmwr_week")
)
