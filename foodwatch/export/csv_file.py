"""CSV for Excel. CSV has no types, so text that Excel would run or alter gets an apostrophe."""

import csv
import io
import logging
import re
from datetime import datetime
from typing import IO

from foodwatch.export.cells import EXCEL_ROWS, Cell, Rows

logger = logging.getLogger(__name__)

_RUN_AS_FORMULA = re.compile(r"[\t\r]|\s*[-+=@＝＋－＠]")
_ALTERED_AS_NUMBER = re.compile(
    r"""
    0\d+ | \d{12,}               # loses its leading zeros, or is rounded
    | \d+\.\d*0 | [\d.]+e[-+]?\d+
    | \d{1,4} [-/] \d{1,4}       # becomes a date
    """,
    re.IGNORECASE | re.VERBOSE,
)


def write_csv(rows: Rows, file: IO[bytes]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as Windows-1252.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    try:
        write_csv_text(rows, text)
    finally:
        text.detach()
    if rows.count >= EXCEL_ROWS:
        logger.warning("Excel shows only the first 1,048,576 rows of a CSV file. XLSX holds all.")


def write_csv_text(rows: Rows, file: IO[str]) -> None:
    writer = csv.writer(file)
    if rows.columns:
        writer.writerow(map(_as_csv, rows.columns))
    writer.writerows(map(_as_csv, cells) for _, cells in rows)


def _as_csv(cell: Cell) -> Cell:
    if isinstance(cell, str) and (
        _RUN_AS_FORMULA.match(cell) or _ALTERED_AS_NUMBER.fullmatch(cell)
    ):
        return "'" + cell
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    return cell
