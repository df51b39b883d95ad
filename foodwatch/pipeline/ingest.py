"""The first step: load every file that has not been read yet."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection

from foodwatch import clock
from foodwatch.errors import FileRefusedError, FoodwatchError, IncompleteFileError
from foodwatch.ingest.files import InputFile, find_files, shown_location
from foodwatch.ingest.options import ReadOptions
from foodwatch.ingest.reader import open_reviews
from foodwatch.pipeline import arrivals
from foodwatch.pipeline.merging import Merger
from foodwatch.pipeline.workspace import Workspace
from foodwatch.settings import Source
from foodwatch.store import files, state
from foodwatch.store.database import Lock
from foodwatch.store.files import FileIdentity, RowCounts, Status
from foodwatch.store.statements import chunks

logger = logging.getLogger(__name__)

_PROGRESS_ROWS = 100_000


class NoSourcesError(FoodwatchError):
    def __init__(self) -> None:
        super().__init__("No reviews to load: name a file or folder, or set FOODWATCH_SOURCES.")


@dataclass(frozen=True)
class FileOutcome:
    path: str
    status: Status
    counts: RowCounts = field(default_factory=RowCounts)
    error: str | None = None

    def __str__(self) -> str:
        if self.status is Status.DUPLICATE:
            return f"{self.path}: already read under another name."
        counts = self.counts
        return self.error or (
            f"{self.path}: {counts.read:,} rows; {counts.new:,} new, {counts.changed:,} changed, "
            f"{counts.unchanged:,} unchanged, {counts.rejected:,} rejected."
        )


def read_options(source: Source) -> ReadOptions:
    return ReadOptions(source=source.name, column_map=source.map, date_order=source.date_order)


def ingest(workspace: Workspace, sources: Sequence[Source], as_of: datetime) -> list[FileOutcome]:
    """Each file is stored whole or not at all, and one that fails does not stop the others."""
    if not any(source.location for source in sources):
        raise NoSourcesError
    outcomes = [
        outcome
        for source in sources
        if source.location
        for outcome in _ingest_location(workspace, source.location, read_options(source), as_of)
    ]
    with workspace.database.write(Lock.INGEST) as connection:
        arrivals.close_load(connection, workspace.settings)
        state.set_as_of_day(connection, as_of.date())
        files.expire_raw_rows(
            connection, clock.now() - timedelta(workspace.settings.rejected_raw_days)
        )
    return outcomes


def _ingest_location(
    workspace: Workspace, location: str, options: ReadOptions, as_of: datetime
) -> list[FileOutcome]:
    options_text = json.dumps(
        [options.source, dict(options.column_map), options.date_order], sort_keys=True
    )
    shown = shown_location(location)
    try:
        found = find_files(location)
    except FoodwatchError as error:
        if all(source.location != location for source in workspace.settings.sources):
            # A path mistyped on the command line says nothing about a feed's health.
            return [FileOutcome(shown, Status.UNREACHABLE, error=str(error))]
        identity = FileIdentity(shown, options_text)
        return [_fail(workspace, identity, Status.UNREACHABLE, error, options, as_of)]
    if not found:
        logger.warning("There are no files at %s", shown)
    outcomes = (
        _ingest_file(
            workspace, file, FileIdentity(file.path, options_text, file.stamp), options, as_of
        )
        for file in found
    )
    return [outcome for outcome in outcomes if outcome]


def _ingest_file(
    workspace: Workspace,
    file: InputFile,
    identity: FileIdentity,
    options: ReadOptions,
    as_of: datetime,
) -> FileOutcome | None:
    """None for a file that was read before and has not changed."""
    with workspace.database.read() as connection:
        if file.stamp and files.was_read(connection, identity, "path", "stamp"):
            return None
    try:
        identity = replace(identity, sha256=file.sha256())
        with workspace.database.write(Lock.INGEST) as connection:
            if files.was_read(connection, identity, "path", "sha256"):
                return None
            if files.was_read(connection, identity, "sha256"):
                source = arrivals.likely_source(connection, file.path, options.source)
                files.log(connection, identity, Status.DUPLICATE, as_of, source)
                return FileOutcome(file.path, Status.DUPLICATE)
            counts = _load(connection, file, identity, options, as_of)
    except FileRefusedError as error:
        status = Status.INCOMPLETE if isinstance(error, IncompleteFileError) else Status.REFUSED
        return _fail(workspace, identity, status, error, options, as_of)
    if counts.rejected:
        logger.warning(
            "%s: %s of %s rows set aside; the view rejected_rows says why",
            file.path,
            f"{counts.rejected:,}",
            f"{counts.read:,}",
        )
    return FileOutcome(file.path, Status.LOADED, counts)


def _load(
    connection: Connection,
    file: InputFile,
    identity: FileIdentity,
    options: ReadOptions,
    as_of: datetime,
) -> RowCounts:
    known_source = arrivals.likely_source(connection, file.path, options.source)
    file_id = files.log(connection, identity, Status.LOADED, as_of, known_source)
    merger = Merger(connection, file_id, as_of)
    counts = merger.counts
    with open_reviews(file, options) as reader:
        logger.info("Reading %s (%s, %s)", file.path, reader.format, reader.layout)
        for rows in chunks(reader):
            merger.merge(rows)
            if counts.read % _PROGRESS_ROWS == 0:
                logger.info("Read %s rows", f"{counts.read:,}")
        if not counts.by_source:
            counts.by_source[known_source or reader.source] = 0
    merger.refuse_if_mostly_clashing(file.path)
    files.set_counts(connection, file_id, counts)
    for source in counts.by_source:
        arrivals.record(connection, source, counts.by_source[source], as_of)
    return counts


def _fail(
    workspace: Workspace,
    identity: FileIdentity,
    status: Status,
    error: FoodwatchError,
    options: ReadOptions,
    as_of: datetime,
) -> FileOutcome:
    with workspace.database.write(Lock.INGEST) as connection:
        source = arrivals.likely_source(connection, identity.path, options.source)
        files.log(connection, identity, status, as_of, source, str(error))
    return FileOutcome(identity.path, status, error=str(error))
