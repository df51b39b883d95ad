"""Who may open the pages."""

from sqlalchemy import Table

from foodwatch.store.schema.base import key, metadata, part_of, required

accounts = Table(
    "core_accounts", metadata, *key("username"), *required("password_hash", "created_at")
)

sessions = Table(
    "core_sessions",
    metadata,
    *key("token_hash"),
    *required("username", "expires_at"),
    part_of(accounts),
)

login_failures = Table(
    "core_login_failures", metadata, *required("username", "client_address", "failed_at")
)
