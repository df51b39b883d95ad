"""Finds the header among the rows of a sheet or a CSV file, and names the cells below it."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from foodwatch.errors import FileRefusedError
from foodwatch.ingest.columns import normalise
from foodwatch.ingest.formats.table import Row
from foodwatch.ingest.limits import MAX_COLUMNS, MAX_ROWS_ABOVE_HEADER
from foodwatch.ingest.rejections import reject
from foodwatch.records import Rejection

logger = logging.getLogger(__name__)

Cells = tuple[int, Sequence[Any]]
"""A line number and its cells."""

_FOOTER = re.compile(
    r"\W*((grand |sub)?totals?( rows| records| reviews)?\W*(\d.*)?|end of (report|file|data).*"
    r"|(report )?(generated|exported|printed) (on|by|at|from|\d).*|page \d+( of \d+)?"
    r"|\d+ (rows?|records?)\b.*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Vocabulary:
    """What makes a row look like a header."""

    names: frozenset[str]
    """Every normalised column name that means a field."""
    is_text: Callable[[str], bool]


class Header(NamedTuple):
    line: int
    names: list[str]
    text_positions: list[int]
    likeness: tuple[bool, int, int]
    """Greater is more like a header."""


def find_header(rows: Iterable[Cells], vocabulary: Vocabulary) -> Header | None:
    """The first of the rows that look most like a header. Titles and notes lie above it."""
    filled = (row for row in rows if not is_empty(row[1]))
    candidates = [_as_header(row, vocabulary) for row in islice(filled, MAX_ROWS_ABOVE_HEADER + 1)]
    # Among rows without any known name, a title has one cell and the header has several.
    return max(candidates, key=lambda header: header.likeness, default=None)


def name_cells(rows: Iterable[Cells | Rejection], header: Header) -> Iterator[Row | Rejection]:
    """The records below the header."""
    names, width = header.names, len(header.names)
    first_name = names[0]
    for row in rows:
        if isinstance(row, Rejection):
            if row.line > header.line:
                yield row
            continue
        line, cells = row
        if line <= header.line or is_empty(cells):
            continue
        if isinstance(cells[0], str) and cells[0].lstrip("\ufeff") == first_name and width > 1:
            if _column_names(cells) == names:
                continue  # Files that were joined end to end repeat their header.
        if len(cells) > width and not is_empty(cells[width:]):
            reason = f"the row has {len(cells)} cells, but the header has {width}"
            yield reject(line, reason, list(cells))
        elif not any(cells[at] for at in header.text_positions if at < len(cells)):
            yield from _row_without_text(line, cells, names)
        else:
            yield line, _record(names, cells)


def is_empty(cells: Sequence[Any]) -> bool:
    for cell in cells:
        if cell is not None and (not isinstance(cell, str) or cell.strip(" \t\xa0\r\n\x1a")):
            return False
    return True


def _row_without_text(
    line: int, cells: Sequence[Any], names: list[str]
) -> Iterator[Row | Rejection]:
    if isinstance(cells[0], str) and _FOOTER.fullmatch(cells[0][:200].strip()):
        logger.debug("Line %d is a footer.", line)
    elif len(cells) < len(names) and len(cells) <= max(1, (len(names) - 1) // 2):
        reason = f"the row has only {len(cells)} of the header's {len(names)} cells, and no text"
        yield reject(line, reason, list(cells))
    else:
        yield line, _record(names, cells)


def _record(names: list[str], cells: Sequence[Any]) -> dict[str, Any]:
    if len(cells) < len(names):
        cells = [*cells, *[None] * (len(names) - len(cells))]
    return dict(zip(names, cells, strict=False))


def _as_header(row: Cells, vocabulary: Vocabulary) -> Header:
    line, cells = row
    if len(cells) > MAX_COLUMNS:
        raise FileRefusedError(
            f"line {line} has more than the limit of {MAX_COLUMNS:,} columns. Export fewer."
        )
    names = _column_names(cells)
    known = sum(normalise(name) in vocabulary.names for name in names)
    texts = [at for at, name in enumerate(names) if vocabulary.is_text(name)]
    is_exact = any(normalise(names[at]) in vocabulary.names for at in texts)
    filled = sum(not is_empty([cell]) for cell in cells)
    return Header(line, names, texts, (is_exact, min(known, 3), min(filled, 2)))


def _column_names(cells: Sequence[Any]) -> list[str]:
    """A distinct name for every column, so that none hides another."""
    labels = ["" if cell is None else " ".join(str(cell).split()).strip("\ufeff") for cell in cells]
    while labels and not labels[-1]:
        labels.pop()
    names: dict[str, None] = {}
    for position, label in enumerate(labels or [""], 1):
        name = label or f"column {position}"
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)
