"""The audit: what the champion decided, which of it was sampled, and retrained candidates."""

from sqlalchemy import Index, Table, UniqueConstraint

from foodwatch.store.schema.base import (
    key,
    metadata,
    optional,
    part_of,
    required,
    version_reference,
)
from foodwatch.store.schema.reviews import texts
from foodwatch.store.schema.triage import verdicts

draws = Table(
    "core_audit_draws",
    metadata,
    *key("draw_id"),
    *required("week_start"),
    UniqueConstraint("week_start"),
)

# The champion's first decision on each recent text. It never changes, whatever is rescored.
# `draw_id` is the draw that follows, so it has no row in `draws` until that is made.
frame = Table(
    "core_audit_frame",
    metadata,
    *key("review_key", "text_version"),
    version_reference(),
    *required("draw_id", "score", "is_flagged", "is_invented"),
    part_of(texts),
    Index(None, "is_flagged", "draw_id"),
    sqlite_with_rowid=False,
)

candidates = Table(
    "core_candidates",
    metadata,
    *key("candidate_id"),
    version_reference(),
    *required("labels_sha256"),
    UniqueConstraint("labels_sha256"),
)

training_verdicts = Table(
    "core_candidate_verdicts",
    metadata,
    *key("verdict_id"),
    version_reference(primary_key=True),
    part_of(verdicts),
)

# A stratum belongs either to a weekly draw or to a candidate's disagreements with the champion.
strata = Table(
    "core_audit_strata",
    metadata,
    *key("stratum_id"),
    *optional("draw_id", "candidate_id"),
    version_reference(),
    *required("stratum", "is_invented", "population", "n_drawn", "drawn_at"),
    part_of(draws),
    part_of(candidates),
)

# Of a weekly stratum only the drawn texts are here; of a candidate's, all.
members = Table(
    "core_audit_members",
    metadata,
    *key("review_key", "text_version", "stratum_id"),
    *required("is_drawn", "shuffle"),
    part_of(texts),
    part_of(strata),
    Index(None, "stratum_id"),
)
