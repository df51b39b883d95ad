"""Reading JSON Lines, the form in which rated reviews come."""

import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from foodwatch.errors import FileRefusedError

Record = TypeVar("Record")


def read_json_lines(path: Path, parse: Callable[[dict[str, Any]], Record]) -> list[Record]:
    """Each line's object, through `parse`, which raises ValueError or KeyError at a bad one."""
    try:
        content = path.read_bytes()
        lines = (gzip.decompress(content) if path.suffix == ".gz" else content).splitlines()
    except (OSError, EOFError, zlib.error) as error:
        raise FileRefusedError(f"{path}: cannot be read ({error}). Check the file.") from error
    records = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
            if not isinstance(fields, dict):
                raise ValueError("it is not a JSON object")
            records.append(parse(fields))
        except (KeyError, TypeError, ValueError) as error:
            reason = {
                KeyError: f"it has no {error}",
                json.JSONDecodeError: "it is not JSON, and each line must be one JSON object",
            }.get(type(error), error)
            raise FileRefusedError(f"{path}, line {number}: {reason}. Mend that line.") from error
    if not records:
        raise FileRefusedError(f"{path}: it is empty. Give one JSON object on each line.")
    return records
