"""The audit and retrained candidates."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "core_audit_draws",
        sa.Column("draw_id", KEY, nullable=False),
        sa.Column("week_start", sa.Date(), nullable=False),
        sa.PrimaryKeyConstraint("draw_id", name="pk_core_audit_draws"),
        sa.UniqueConstraint("week_start", name="uq_core_audit_draws_week_start"),
    )
    op.create_table(
        "core_audit_frame",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("draw_id", KEY, nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("is_flagged", sa.Boolean(), nullable=False),
        sa.Column("is_invented", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("review_key", "text_version", name="pk_core_audit_frame"),
        _part_of("core_audit_frame", "core_texts", "review_key", "text_version"),
        _version_reference("core_audit_frame"),
        sa.Index("ix_core_audit_frame_is_flagged_draw_id", "is_flagged", "draw_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "core_candidates",
        sa.Column("candidate_id", KEY, nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("labels_sha256", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("candidate_id", name="pk_core_candidates"),
        sa.UniqueConstraint("labels_sha256", name="uq_core_candidates_labels_sha256"),
        _version_reference("core_candidates"),
    )
    op.create_table(
        "core_candidate_verdicts",
        sa.Column("verdict_id", KEY, nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("verdict_id", "model_version", name="pk_core_candidate_verdicts"),
        _part_of("core_candidate_verdicts", "core_verdicts", "verdict_id"),
        _version_reference("core_candidate_verdicts"),
    )
    op.create_table(
        "core_audit_strata",
        sa.Column("stratum_id", KEY, nullable=False),
        sa.Column("draw_id", KEY),
        sa.Column("candidate_id", KEY),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("stratum", sa.Text(), nullable=False),
        sa.Column("is_invented", sa.Boolean(), nullable=False),
        sa.Column("population", sa.Integer(), nullable=False),
        sa.Column("n_drawn", sa.Integer(), nullable=False),
        sa.Column("drawn_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("stratum_id", name="pk_core_audit_strata"),
        _part_of("core_audit_strata", "core_audit_draws", "draw_id"),
        _part_of("core_audit_strata", "core_candidates", "candidate_id"),
        _version_reference("core_audit_strata"),
    )
    op.create_table(
        "core_audit_members",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("stratum_id", KEY, nullable=False),
        sa.Column("is_drawn", sa.Boolean(), nullable=False),
        sa.Column("shuffle", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint(
            "review_key", "text_version", "stratum_id", name="pk_core_audit_members"
        ),
        _part_of("core_audit_members", "core_texts", "review_key", "text_version"),
        _part_of("core_audit_members", "core_audit_strata", "stratum_id"),
        sa.Index("ix_core_audit_members_stratum_id", "stratum_id"),
    )


def _part_of(table: str, parent: str, *columns: str) -> sa.ForeignKeyConstraint:
    targets = [f"{parent}.{column}" for column in columns]
    name = f"fk_{table}_{'_'.join(columns)}"
    return sa.ForeignKeyConstraint(columns, targets, name=name, ondelete="CASCADE")


def _version_reference(table: str) -> sa.ForeignKeyConstraint:
    target = "core_model_versions.model_version"
    return sa.ForeignKeyConstraint(["model_version"], [target], name=f"fk_{table}_model_version")
