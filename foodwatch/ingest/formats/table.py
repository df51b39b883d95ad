"""What every format comes down to: numbered records."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from foodwatch.ingest.columns import Record, normalise
from foodwatch.records import Rejection

Row = tuple[int, Record]
"""The line (or the sheet's row) where a record starts, and the record."""

_SAMPLE_ROWS = 20


@dataclass(frozen=True)
class Table:
    """A file, an archive's member or a sheet."""

    format: str
    member: str
    """The path within the archive, if it is in one."""
    rows: Callable[[], Iterator[Row | Rejection]]
    """Reads from the start at each call."""
    header: Sequence[str] | None = None
    """None where each record names its own keys."""
    sheet: str | None = None

    @property
    def name(self) -> str:
        member = repr(self.member) if self.member else ""
        return f"{member} sheet {self.sheet!r}".strip() if self.sheet else member

    @cached_property
    def first_keys(self) -> frozenset[str] | None:
        """The normalised keys of the first rows; None if the table is wholly empty."""
        if self.header:
            return frozenset(map(normalise, self.header))
        keys: set[str] | None = None
        for row in islice(self.rows(), _SAMPLE_ROWS):
            keys = keys or set()
            if not isinstance(row, Rejection):
                keys.update(map(normalise, row[1]))
        return None if keys is None else frozenset(keys)
