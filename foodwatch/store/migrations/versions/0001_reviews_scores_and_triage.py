"""Reviews, scores and triage."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    _create_tables()
    _make_verdicts_append_only()
    state = sa.table("core_state", sa.column("hash_key", sa.LargeBinary()))
    op.bulk_insert(state, [{"hash_key": secrets.token_bytes(32)}])


def _make_verdicts_append_only() -> None:
    """A verdict may go only with its review, as in a purge."""
    review_remains = "EXISTS (SELECT 1 FROM core_reviews WHERE review_key = OLD.review_key)"
    if op.get_bind().dialect.name == "sqlite":
        for change in ("update", "delete"):
            op.execute(f"""
                CREATE TRIGGER core_verdicts_no_{change} BEFORE {change} ON core_verdicts
                WHEN {review_remains}
                BEGIN SELECT RAISE(ABORT, 'verdicts are append-only'); END
            """)
        return
    op.execute(f"""
        CREATE FUNCTION core_refuse_verdict_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            IF {review_remains} THEN
                RAISE integrity_constraint_violation USING MESSAGE = 'verdicts are append-only';
            END IF;
            RETURN OLD;
        END $$
    """)
    op.execute("""
        CREATE TRIGGER core_verdicts_append_only BEFORE UPDATE OR DELETE ON core_verdicts
        FOR EACH ROW EXECUTE FUNCTION core_refuse_verdict_change()
    """)


def _create_tables() -> None:
    op.create_table(
        "core_accounts",
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("username", name=op.f("pk_core_accounts")),
    )
    op.create_table(
        "core_alerts",
        sa.Column("alert_id", KEY, nullable=False),
        sa.Column("occasion", sa.Text(), nullable=False),
        sa.Column("destination", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("sending_since", sa.DateTime()),
        sa.Column("sent_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("alert_id", name=op.f("pk_core_alerts")),
    )
    op.create_table(
        "core_calendar",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("week_start", sa.Date(), nullable=False),
        sa.Column("mmwr_year", sa.Integer(), nullable=False),
        sa.Column("mmwr_week", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("day", name=op.f("pk_core_calendar")),
    )
    op.create_table(
        "core_clusters",
        sa.Column("cluster_id", KEY, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("business_id", sa.Text(), nullable=False),
        sa.Column("n_reviews", sa.Integer(), nullable=False),
        sa.Column("n_reviewers", sa.Integer(), nullable=False),
        sa.Column("first_posted_at", sa.DateTime(), nullable=False),
        sa.Column("last_posted_at", sa.DateTime(), nullable=False),
        sa.Column("detected_at", sa.DateTime(), nullable=False),
        sa.Column("business_name", sa.Text()),
        sa.PrimaryKeyConstraint("cluster_id", name=op.f("pk_core_clusters")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "core_evaluations",
        sa.Column("evaluation_id", KEY, nullable=False),
        sa.Column("label_set", sa.Text(), nullable=False),
        sa.Column("evaluated_at", sa.DateTime(), nullable=False),
        sa.Column("labels_sha256", sa.Text()),
        sa.PrimaryKeyConstraint("evaluation_id", name=op.f("pk_core_evaluations")),
    )
    op.create_table(
        "core_files",
        sa.Column("file_id", KEY, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=False),
        sa.Column("as_of", sa.DateTime(), nullable=False),
        sa.Column("source", sa.Text()),
        sa.Column("sha256", sa.Text()),
        sa.Column("stamp", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("rows_read", sa.Integer(), nullable=False),
        sa.Column("rows_new", sa.Integer(), nullable=False),
        sa.Column("rows_changed", sa.Integer(), nullable=False),
        sa.Column("rows_unchanged", sa.Integer(), nullable=False),
        sa.Column("rows_rejected", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("file_id", name=op.f("pk_core_files")),
    )
    op.create_index(op.f("ix_core_files_path"), "core_files", ["path"])
    op.create_index(op.f("ix_core_files_sha256"), "core_files", ["sha256"])
    op.create_table(
        "core_login_failures",
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("client_address", sa.Text(), nullable=False),
        sa.Column("failed_at", sa.DateTime(), nullable=False),
    )
    op.create_table(
        "core_model_files",
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name=op.f("pk_core_model_files")),
    )
    op.create_table(
        "core_model_versions",
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("registered_at", sa.DateTime(), nullable=False),
        sa.Column("manifest", sa.Text(), nullable=False),
        sa.Column("trained_at", sa.DateTime()),
        sa.Column("parent_version", sa.Text()),
        sa.ForeignKeyConstraint(
            ["parent_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_model_versions_parent_version"),
        ),
        sa.PrimaryKeyConstraint("model_version", name=op.f("pk_core_model_versions")),
    )
    op.create_table(
        "core_purged",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_core_purged")),
    )
    op.create_table(
        "core_reviews",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("review_id", sa.Text(), nullable=False),
        sa.Column("business_id", sa.Text()),
        sa.Column("business_name", sa.Text()),
        sa.Column("address", sa.Text()),
        sa.Column("postal_code", sa.Text()),
        sa.Column("latitude", sa.Double()),
        sa.Column("longitude", sa.Double()),
        sa.Column("posted_at", sa.DateTime()),
        sa.Column("rating", sa.Double()),
        sa.Column("reviewer_id", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("active_at", sa.DateTime()),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("is_history", sa.Boolean(), nullable=False),
        sa.Column("observed_at", sa.DateTime(), nullable=False),
        sa.Column("first_seen_at", sa.DateTime(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("review_key", name=op.f("pk_core_reviews")),
        sa.UniqueConstraint("source", "review_id", name=op.f("uq_core_reviews_source_review_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_core_reviews_active_at"), "core_reviews", ["active_at"])
    op.create_index(
        op.f("ix_core_reviews_posted_at_source"), "core_reviews", ["posted_at", "source"]
    )
    op.create_index(
        op.f("ix_core_reviews_source_business_id_posted_at"),
        "core_reviews",
        ["source", "business_id", "posted_at"],
    )
    op.create_table(
        "core_sources",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("has_first_load", sa.Boolean(), nullable=False),
        sa.Column("first_seen_at", sa.DateTime(), nullable=False),
        sa.Column("last_arrived_at", sa.DateTime(), nullable=False),
        sa.Column("last_rows", sa.Integer(), nullable=False),
        sa.Column("is_small", sa.Boolean(), nullable=False),
        sa.Column("usual_rows", sa.Integer()),
        sa.Column("due_at", sa.DateTime()),
        sa.PrimaryKeyConstraint("source", name=op.f("pk_core_sources")),
    )
    op.create_table(
        "core_announced",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("occasion", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["review_key"],
            ["core_reviews.review_key"],
            name=op.f("fk_core_announced_review_key"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", "occasion", name=op.f("pk_core_announced")),
    )
    op.create_table(
        "core_arrivals",
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("file_id", KEY, nullable=False),
        sa.Column("rows_read", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["file_id"],
            ["core_files.file_id"],
            name=op.f("fk_core_arrivals_file_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("source", "file_id", name=op.f("pk_core_arrivals")),
    )
    op.create_table(
        "core_cluster_members",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("cluster_id", KEY, nullable=False),
        sa.ForeignKeyConstraint(
            ["cluster_id"],
            ["core_clusters.cluster_id"],
            name=op.f("fk_core_cluster_members_cluster_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["review_key"],
            ["core_reviews.review_key"],
            name=op.f("fk_core_cluster_members_review_key"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", name=op.f("pk_core_cluster_members")),
    )
    op.create_index(
        op.f("ix_core_cluster_members_cluster_id"), "core_cluster_members", ["cluster_id"]
    )
    op.create_table(
        "core_metrics",
        sa.Column("evaluation_id", KEY, nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("level", sa.Text(), nullable=False),
        sa.Column("metric", sa.Text(), nullable=False),
        sa.Column("value", sa.Double()),
        sa.Column("ci_low", sa.Double()),
        sa.Column("ci_high", sa.Double()),
        sa.Column("note", sa.Text()),
        sa.Column("n", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["evaluation_id"],
            ["core_evaluations.evaluation_id"],
            name=op.f("fk_core_metrics_evaluation_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["model_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_metrics_model_version"),
        ),
        sa.PrimaryKeyConstraint(
            "evaluation_id", "model_version", "level", "metric", name=op.f("pk_core_metrics")
        ),
    )
    op.create_table(
        "core_promotions",
        sa.Column("promotion_id", KEY, nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("promoted_at", sa.DateTime(), nullable=False),
        sa.Column("promoted_by", sa.Text()),
        sa.Column("rolled_back_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["model_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_promotions_model_version"),
        ),
        sa.PrimaryKeyConstraint("promotion_id", name=op.f("pk_core_promotions")),
    )
    op.create_table(
        "core_rejections",
        sa.Column("file_id", KEY, nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("raw", sa.Text()),
        sa.ForeignKeyConstraint(
            ["file_id"],
            ["core_files.file_id"],
            name=op.f("fk_core_rejections_file_id"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(op.f("ix_core_rejections_file_id"), "core_rejections", ["file_id"])
    op.create_table(
        "core_sessions",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["username"],
            ["core_accounts.username"],
            name=op.f("fk_core_sessions_username"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("pk_core_sessions")),
    )
    op.create_table(
        "core_state",
        sa.Column("hash_key", sa.LargeBinary(), nullable=False),
        sa.Column("as_of_day", sa.Date()),
        sa.Column("champion_version", sa.Text()),
        sa.ForeignKeyConstraint(
            ["champion_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_state_champion_version"),
        ),
        sa.PrimaryKeyConstraint("hash_key", name=op.f("pk_core_state")),
    )
    op.create_table(
        "core_texts",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("observed_at", sa.DateTime(), nullable=False),
        sa.Column("language", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.ForeignKeyConstraint(
            ["review_key"],
            ["core_reviews.review_key"],
            name=op.f("fk_core_texts_review_key"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", "text_version", name=op.f("pk_core_texts")),
    )
    op.create_table(
        "core_flags",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("sick_text", sa.Text(), nullable=False),
        sa.Column("multiple_score", sa.Double(), nullable=False),
        sa.Column("is_multiple", sa.Boolean(), nullable=False),
        sa.Column("is_severe", sa.Boolean(), nullable=False),
        sa.Column("is_withdrawn", sa.Boolean(), nullable=False),
        sa.Column("sought_care", sa.Boolean()),
        sa.Column("onset_hours", sa.Double()),
        sa.Column("flagged_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["model_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_flags_model_version"),
        ),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_texts.review_key", "core_texts.text_version"],
            name=op.f("fk_core_flags_review_key_text_version"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", "text_version", name=op.f("pk_core_flags")),
    )
    op.create_table(
        "core_readings",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("score", sa.Double()),
        sa.Column("error", sa.Text()),
        sa.ForeignKeyConstraint(
            ["model_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_readings_model_version"),
        ),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_texts.review_key", "core_texts.text_version"],
            name=op.f("fk_core_readings_review_key_text_version"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", "text_version", name=op.f("pk_core_readings")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "core_scores",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("is_sick", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["model_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_scores_model_version"),
        ),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_texts.review_key", "core_texts.text_version"],
            name=op.f("fk_core_scores_review_key_text_version"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", "text_version", "model", name=op.f("pk_core_scores")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "core_verdicts",
        sa.Column("verdict_id", KEY, nullable=False),
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("is_sick", sa.Boolean(), nullable=False),
        sa.Column("decided_by", sa.Text(), nullable=False),
        sa.Column("decided_at", sa.DateTime(), nullable=False),
        sa.Column("is_contacted", sa.Boolean(), nullable=False),
        sa.Column("is_interviewed", sa.Boolean(), nullable=False),
        sa.Column("is_inspected", sa.Boolean(), nullable=False),
        sa.Column("is_multiple", sa.Boolean()),
        sa.Column("note", sa.Text()),
        sa.Column("outbreak_id", sa.Text()),
        sa.Column("score", sa.Double()),
        sa.Column("priority", sa.Integer()),
        sa.Column("model_version", sa.Text()),
        sa.ForeignKeyConstraint(
            ["model_version"],
            ["core_model_versions.model_version"],
            name=op.f("fk_core_verdicts_model_version"),
        ),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_texts.review_key", "core_texts.text_version"],
            name=op.f("fk_core_verdicts_review_key_text_version"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("verdict_id", name=op.f("pk_core_verdicts")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_core_verdicts_review_key_text_version"),
        "core_verdicts",
        ["review_key", "text_version"],
    )
    op.create_table(
        "core_facts",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_flags.review_key", "core_flags.text_version"],
            name=op.f("fk_core_facts_review_key_text_version"),
            ondelete="CASCADE",
        ),
    )
    op.create_index(
        op.f("ix_core_facts_review_key_text_version"), "core_facts", ["review_key", "text_version"]
    )
    op.create_table(
        "core_highlights",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_flags.review_key", "core_flags.text_version"],
            name=op.f("fk_core_highlights_review_key_text_version"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "review_key", "text_version", "position", name=op.f("pk_core_highlights")
        ),
    )
    op.create_table(
        "core_queue",
        sa.Column("review_key", KEY, nullable=False),
        sa.Column("text_version", sa.Integer(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("urgency", sa.Integer(), nullable=False),
        sa.Column("reasons", sa.Text(), nullable=False),
        sa.Column("queued_at", sa.DateTime(), nullable=False),
        sa.Column("closed_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["review_key", "text_version"],
            ["core_flags.review_key", "core_flags.text_version"],
            name=op.f("fk_core_queue_review_key_text_version"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("review_key", "text_version", name=op.f("pk_core_queue")),
    )
    op.create_index(op.f("ix_core_queue_closed_at"), "core_queue", ["closed_at"])
    op.create_table(
        "core_verdict_sentences",
        sa.Column("verdict_id", KEY, nullable=False),
        sa.Column("start_char", sa.Integer(), nullable=False),
        sa.Column("end_char", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["verdict_id"],
            ["core_verdicts.verdict_id"],
            name=op.f("fk_core_verdict_sentences_verdict_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("verdict_id", "start_char", name=op.f("pk_core_verdict_sentences")),
    )
    op.create_index(
        "ix_core_texts_not_english",
        "core_texts",
        ["review_key", "text_version"],
        sqlite_where=sa.text("language <> 'en'"),
        postgresql_where=sa.text("language <> 'en'"),
    )
