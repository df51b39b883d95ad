"""Model versions, their scores and their measured accuracy."""

from sqlalchemy import Table

from foodwatch.store.schema.base import (
    key,
    metadata,
    optional,
    part_of,
    required,
    version_reference,
)
from foodwatch.store.schema.reviews import texts

# Keyed by content, so versions that differ in their head or threshold share the large files.
model_files = Table("core_model_files", metadata, *key("sha256"), *required("content"))

model_versions = Table(
    "core_model_versions",
    metadata,
    *key("model_version"),
    *required("model", "threshold", "origin", "position", "registered_at", "manifest"),
    *optional("trained_at"),
    version_reference("parent_version", nullable=True),
)

promotions = Table(
    "core_promotions",
    metadata,
    *key("promotion_id"),
    version_reference(),
    *required("promoted_at"),
    *optional("promoted_by", "rolled_back_at"),
)

scores = Table(
    "core_scores",
    metadata,
    *key("review_key", "text_version", "model"),
    version_reference(),
    *required("score", "is_sick"),
    part_of(texts),
    sqlite_with_rowid=False,
)

# The champion's pass over a text. A text with no row here is the unscored backlog.
readings = Table(
    "core_readings",
    metadata,
    *key("review_key", "text_version"),
    version_reference(),
    *optional("score", "error"),
    part_of(texts),
    sqlite_with_rowid=False,
)

evaluations = Table(
    "core_evaluations",
    metadata,
    *key("evaluation_id"),
    *required("label_set", "evaluated_at"),
    *optional("labels_sha256"),
)

metrics = Table(
    "core_metrics",
    metadata,
    *key("evaluation_id"),
    version_reference(primary_key=True),
    *key("level", "metric"),
    *optional("value", "ci_low", "ci_high", "note"),
    *required("n"),
    part_of(evaluations),
)
