"""Brings a database to this release's schema. Revisions are `versions/NNNN_what.py`."""

import logging
from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

from foodwatch.errors import FoodwatchError
from foodwatch.store import views
from foodwatch.store.database import Database, Lock

logger = logging.getLogger(__name__)

# Not Alembic's default name, which Airflow uses and may keep in the same database.
VERSION_TABLE = "core_schema_version"
_FOLDER = Path(__file__).parent


def open_database(location: str, *, create: bool = True) -> Database:
    """The database at `location`, migrated if it is new or from an earlier release."""
    database = Database(location)
    revision = None
    if database.exists():
        with database.read() as connection:
            revision = _stored_revision(connection)
    if revision is None and not create:
        raise FoodwatchError(
            f"There is no foodwatch database at {database}. "
            "Give the right one with --db, or load reviews first with `foodwatch run PATH`."
        )
    known = sorted(file.name[:4] for file in (_FOLDER / "versions").glob("[0-9]*.py"))
    if revision is not None and revision not in known:
        raise FoodwatchError(
            f"The database {database} was written by a newer foodwatch (schema {revision}). "
            "Upgrade foodwatch to open it."
        )
    if revision != known[-1]:
        if revision is not None:
            logger.info("Upgrading the database from schema %s to %s", revision, known[-1])
        with database.write(Lock.SCHEMA) as connection:
            _upgrade(connection)
    return database


def _stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(select(table(VERSION_TABLE, column("version_num"))))


def _upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    views.drop_where_unreplaceable(connection)
    command.upgrade(config, "head")
    views.create_all(connection)
