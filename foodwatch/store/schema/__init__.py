"""The tables. They are internal, and all start with `core_`: analysts read the views."""

from foodwatch.store.schema import accounts, audit, models, reviews, triage
from foodwatch.store.schema.base import metadata

__all__ = ["accounts", "audit", "metadata", "models", "reviews", "triage"]
