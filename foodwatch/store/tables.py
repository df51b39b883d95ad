"""Views as pandas tables, for reports and exports."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from sqlalchemy import BigInteger, Boolean, Connection, Double, Integer, Row, Select, select

from foodwatch.store.views import view

if TYPE_CHECKING:
    import pandas as pd

_CHUNK_ROWS = 20_000
# Nullable types, so that one NULL does not turn a column of whole numbers into floats.
_DTYPES = {Boolean: "boolean", Integer: "Int64", BigInteger: "Int64", Double: "Float64"}


def query(
    connection: Connection, name: str, order_by: Sequence[str] = (), **equal_to: Any
) -> Select[Any]:
    source = view(connection, name)
    return select(source).filter_by(**equal_to).order_by(*(source.c[each] for each in order_by))


def rows(
    connection: Connection, name: str, order_by: Sequence[str] = (), **equal_to: Any
) -> Sequence[Row[Any]]:
    return connection.execute(query(connection, name, order_by, **equal_to)).all()


def frame(connection: Connection, statement: Select[Any]) -> "pd.DataFrame":
    return _as_frame(statement, connection.execute(statement).all())


def frames(connection: Connection, statement: Select[Any]) -> Iterator["pd.DataFrame"]:
    """The result in pieces of bounded size. An empty result is one empty piece."""
    result = connection.execute(statement, execution_options={"yield_per": _CHUNK_ROWS})
    yield _as_frame(statement, result.fetchmany(_CHUNK_ROWS))
    for piece in result.partitions():
        yield _as_frame(statement, piece)


def _as_frame(statement: Select[Any], result: Sequence[Row[Any]]) -> "pd.DataFrame":
    import pandas as pd

    columns = statement.selected_columns
    table = pd.DataFrame([tuple(row) for row in result], columns=columns.keys(), dtype=object)
    dtypes = {c.name: _DTYPES[type(c.type)] for c in columns if type(c.type) in _DTYPES}
    return table.astype(dtypes)
