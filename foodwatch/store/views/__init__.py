"""The views, which are the public face of the database.

Each `NN_name.sql` holds one SELECT that runs on both databases, under a comment that describes it.
They are created in order after every migration, so a changed view needs a new revision. Columns
may only be added, at the end.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sqlalchemy import Connection, TableClause, Text, column, table, text

from foodwatch.errors import FoodwatchError
from foodwatch.store.columns import COLUMNS

_UTC_NOW = {"sqlite": "CURRENT_TIMESTAMP", "postgresql": "(now() AT TIME ZONE 'UTC')"}


class View(NamedTuple):
    description: str
    query: str


@cache
def definitions() -> dict[str, View]:
    views = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".sql"):
            comment, _, query = file.read_text(encoding="utf-8").partition("\n\n")
            description = " ".join(line.removeprefix("-- ") for line in comment.splitlines())
            views[file.name.removesuffix(".sql").partition("_")[2]] = View(description, query)
    return views


def drop_where_unreplaceable(connection: Connection) -> None:
    """SQLite cannot replace a view. PostgreSQL can, which keeps grants and users' own views."""
    if connection.dialect.name == "sqlite":
        for name in reversed(definitions()):
            connection.execute(text(f"DROP VIEW IF EXISTS {name}"))


def create_all(connection: Connection) -> None:
    dialect = connection.dialect.name
    create = "CREATE VIEW" if dialect == "sqlite" else "CREATE OR REPLACE VIEW"
    for name, definition in definitions().items():
        query = definition.query.format(utc_now=_UTC_NOW[dialect])
        connection.execute(text(f"{create} {name} AS {query}"))
        if dialect == "postgresql":
            # Dashboard tools show it, and the read-only role knows our views by it.
            comment = f"foodwatch: {definition.description}".replace("'", "''")
            connection.execute(text(f"COMMENT ON VIEW {name} IS '{comment}'"))


def view(connection: Connection, name: str) -> TableClause:
    """A view to select from, typed so that both databases give the same Python values."""
    if name not in definitions():
        raise FoodwatchError(f"Unknown view {name!r}. Choose from: {', '.join(definitions())}.")
    names = connection.execute(text(f"SELECT * FROM {name} LIMIT 0")).keys()
    types = {column_name: COLUMNS[column_name].type for column_name in names}
    if name == "review_facts":
        types["value"] = Text()
    return table(name, *(column(*typed) for typed in types.items()))
