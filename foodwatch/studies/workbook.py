"""Finished parts of a study, kept on disk so that an interrupted one goes on where it stopped."""

import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from foodwatch.errors import FoodwatchError
from foodwatch.models.interface import TrainingOptions

logger = logging.getLogger(__name__)

Row = dict[str, Any]
"""A line of a study's table."""


@dataclass(frozen=True)
class Workbook:
    folder: Path

    def _file(self, name: str, inputs: object, suffix: str) -> Path:
        """A place for something that is decided by `inputs`, as their `repr` shows them."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FoodwatchError(
                f"Cannot keep results in {self.folder} ({error.strerror}): give another --work."
            ) from error
        digest = hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
        return self.folder / f"{name.replace(' ', '-')}-{digest}{suffix}"

    def remember(self, name: str, inputs: object, compute: Callable[[], Any]) -> Any:
        """The result of `compute` as JSON gives it back, worked out once for these inputs."""
        path = self._file(name, inputs, ".json")
        if path.exists():
            logger.info("%s: done before", name)
        else:
            logger.info("%s: starting", name)
            started = time.process_time()
            result = compute()
            seconds = round(time.process_time() - started, 1)
            unfinished = path.with_suffix(".part")
            unfinished.write_text(json.dumps({"cpu_seconds": seconds, "result": result}))
            unfinished.replace(path)
            logger.info("%s: done in %.0f s of CPU time", name, seconds)
        return json.loads(path.read_bytes())["result"]

    def remember_training(
        self,
        name: str,
        inputs: object,
        options: TrainingOptions,
        compute: Callable[[TrainingOptions], Any],
    ) -> Any:
        """As `remember`, and until it has the result it also keeps each finished epoch."""
        vectors = Path(options.vectors or "")
        settings = (
            (options.seed, options.epochs, options.preset, options.freeze_vectors),
            fingerprint(vectors) if vectors.is_file() else options.vectors,
        )
        checkpoints = self._file(name, (inputs, settings), ".epochs")
        resumable = replace(options, checkpoints=checkpoints)
        result = self.remember(name, (inputs, settings), lambda: compute(resumable))
        shutil.rmtree(checkpoints, ignore_errors=True)
        return result


def find_data(folder: Path, study: str, name: str) -> Path | None:
    """A data file in the study's own subfolder, or else in the folder itself."""
    return next((path for path in (folder / study / name, folder / name) if path.is_file()), None)


def require_data(folder: Path, study: str, name: str) -> Path:
    path = find_data(folder, study, name)
    if path is None:
        raise FoodwatchError(
            f"There is no {study}/{name} in {folder}: docs/studies.md says what --data must hold."
        )
    return path


def fingerprint(*paths: Path) -> list[str]:
    digests = []
    for path in paths:
        with path.open("rb") as stream:
            digests.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return digests


def choose(wanted: Sequence[str], known: Collection[str], what: str) -> list[str]:
    """Those wanted, in the table's order; all of them if none is named."""
    for name in wanted:
        if name not in known:
            raise FoodwatchError(f"This study has no {what} {name!r}: try {', '.join(known)}.")
    return [name for name in known if name in wanted or not wanted]
