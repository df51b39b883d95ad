"""The daily job, its steps, and its health."""

import shlex
import shutil
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from foodwatch import clock
from foodwatch.cli.common import AsOf, ColumnMap, DateOrder, Db, OutputFormat, pairs, workspace_at
from foodwatch.cli.output import Format, print_rows, report_error, safe_line
from foodwatch.cli.triage import print_queue
from foodwatch.errors import FoodwatchError

if TYPE_CHECKING:
    from foodwatch.pipeline.ingest import FileOutcome
    from foodwatch.pipeline.workspace import Workspace
    from foodwatch.settings import Settings, Source
    from foodwatch.store.files import RowCounts

Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATH]...", help="Files, folders, globs or URLs. Default: the sources."
    ),
]
SourceName = Annotated[
    str | None, typer.Option("--source", metavar="NAME", help="For rows that name no source.")
]
Order = Annotated[DateOrder | None, typer.Option(help="How to read 01/02/2026, if it is unclear.")]

_DEMO_DB = "foodwatch-demo.db"
_HEALTH_COLUMNS = ("source", "last_arrived_at", "last_rows", "usual_rows", "is_late", "n_reviews")


def demo(db: Db = None) -> None:
    """Run the daily job on an invented feed, in ./foodwatch-demo.db."""
    from foodwatch.demo import DEMO_AS_OF, DEMO_FEED, DEMO_SOURCE
    from foodwatch.pipeline.ingest import ingest as ingest_step
    from foodwatch.settings import Source

    feed = Source(name=DEMO_SOURCE, location=str(DEMO_FEED), late_after_days=0)
    with workspace_at(db or _DEMO_DB, sources=[feed], alert_urls=[]) as workspace:
        _refuse_real_data(workspace, DEMO_SOURCE)
        outcomes = ingest_step(workspace, [feed], DEMO_AS_OF)
        _exit_on_failure(outcomes)
        _score(workspace)
        _publish(workspace, DEMO_AS_OF)
        print()
        print_queue(workspace)
        option = f"--db {shlex.quote(str(workspace.database))}"
    program = _as_typed()
    print(
        "Every review and restaurant above is invented. Where to look next:\n"
        f"  {program} serve {option}\n"
        f"  {program} export flagged_reviews -o flags.xlsx {option}\n"
        f'  {program} explain "We both threw up all night after the oysters."\n'
        f"  {program} run YOUR_REVIEWS.csv"
    )


def run(
    paths: Paths = None,
    source: SourceName = None,
    column_map: ColumnMap = None,
    date_order: Order = None,
    as_of: AsOf = None,
    db: Db = None,
) -> None:
    """Do the daily job: ingest, score and publish."""
    from foodwatch.pipeline import workers
    from foodwatch.pipeline.ingest import ingest as ingest_step

    def prepare_workers(counts: "RowCounts") -> None:
        if counts.new >= workers.WORTH_WORKERS and workspace.settings.workers > 1:
            workers.warm_up()

    as_of = as_of or clock.now()
    with workspace_at(db) as workspace:
        sources = _sources(workspace.settings, paths, source, column_map, date_order)
        outcomes = ingest_step(workspace, sources, as_of, prepare_workers)
        if paths and outcomes and all(outcome.error for outcome in outcomes):
            _exit_on_failure(outcomes)
        _print_outcomes(outcomes)
        _score(workspace)
        _publish(workspace, as_of)
    _exit_on_failure(outcomes)


def ingest(
    paths: Paths = None,
    source: SourceName = None,
    column_map: ColumnMap = None,
    date_order: Order = None,
    as_of: AsOf = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what is recognised, and store nothing.")
    ] = False,
    output: Annotated[Format, typer.Option("--format", help="For --dry-run.")] = Format.TABLE,
    db: Db = None,
) -> None:
    """Load the files that have not been read yet."""
    from foodwatch.cli.preview import preview
    from foodwatch.pipeline.ingest import ingest as ingest_step
    from foodwatch.settings import load_settings

    sources = _sources(load_settings(db=db), paths, source, column_map, date_order)
    if dry_run:
        preview(sources, output)
        return
    with workspace_at(db) as workspace:
        outcomes = ingest_step(workspace, sources, as_of or clock.now())
    _print_outcomes(outcomes)
    _exit_on_failure(outcomes)


def score(
    all_history: Annotated[
        bool, typer.Option("--all", help="Rescore all history, not only the queue's window.")
    ] = False,
    db: Db = None,
) -> None:
    """Score new and changed reviews with the daily models."""
    with workspace_at(db) as workspace:
        _score(workspace, all_history)


def publish(as_of: AsOf = None, db: Db = None) -> None:
    """Publish new flags, update the queue and clusters, and send alerts."""
    with workspace_at(db) as workspace:
        _publish(workspace, as_of or clock.now())


def status(as_of: AsOf = None, output: OutputFormat = Format.TABLE, db: Db = None) -> None:
    """Show feed health and the backlog. Exits 1 if something needs attention."""
    from foodwatch.pipeline.status import check_health

    with workspace_at(db, create=False) as workspace:
        health = check_health(workspace, as_of or clock.now())
    brief = (*_HEALTH_COLUMNS, "n_unscored", "n_not_english")
    is_brief = output is Format.TABLE or not health.sources
    print_rows(health.sources, output, brief if is_brief else list(health.sources[0]))
    stream = sys.stdout if output is Format.TABLE else sys.stderr
    for line in (*health.remarks, *(f"Problem: {each}" for each in health.problems)):
        print(safe_line(line), file=stream)
    if health.problems:
        raise typer.Exit(1)


def _sources(
    settings: "Settings",
    paths: Sequence[str] | None,
    name: str | None,
    column_map: Sequence[str] | None,
    date_order: DateOrder | None,
) -> "list[Source]":
    """Flags override the settings. A path under a configured name is read as that source is."""
    from foodwatch.pipeline.ingest import NoSourcesError
    from foodwatch.settings import Source

    named = [source for source in settings.sources if name and source.name == name]
    if paths:
        like = named[0] if named else Source()
        sources = [like.model_copy(update={"location": path}) for path in paths]
    else:
        sources = [source for source in named or settings.sources if source.location]
    if not sources:
        raise NoSourcesError
    return [
        Source(
            location=source.location,
            name=source.name or name,
            map=source.map | pairs(column_map, "--map"),
            date_order=date_order.value if date_order else source.date_order,
        )
        for source in sources
    ]


def _as_typed() -> str:
    """This program, as it must be typed: `make demo` leaves it off the path."""
    program = sys.argv[0]
    is_off_path = Path(program).name == "foodwatch" and shutil.which("foodwatch") != program
    return shlex.quote(program) if is_off_path else "foodwatch"


def _refuse_real_data(workspace: "Workspace", demo_source: str) -> None:
    from foodwatch.store.files import known_sources

    with workspace.database.read() as connection:
        if set(known_sources(connection)) - {demo_source}:
            raise FoodwatchError(
                f"{workspace.database} holds other reviews, and the demo's are invented. "
                "Give --db a new database."
            )


def _print_outcomes(outcomes: "Sequence[FileOutcome]") -> None:
    for outcome in outcomes:
        if not outcome.error:
            print(safe_line(str(outcome)))
    if not outcomes:
        print("No new files.")


def _exit_on_failure(outcomes: "Sequence[FileOutcome]") -> None:
    errors = [outcome.error for outcome in outcomes if outcome.error]
    for error in errors:
        report_error(error)
    if errors:
        raise typer.Exit(1)


def _score(workspace: "Workspace", all_history: bool = False) -> None:
    from foodwatch.pipeline.workers import score as score_step

    print(score_step(workspace, all_history=all_history))


def _publish(workspace: "Workspace", as_of: datetime) -> None:
    from foodwatch.pipeline.publish import publish as publish_step

    print(publish_step(workspace, as_of))
