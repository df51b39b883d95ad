"""Model versions, and which one is the champion."""

from typing import Annotated

import typer

from foodwatch.cli.common import Db, OutputFormat, current_user, workspace_at
from foodwatch.cli.output import Format, print_table

models_app = typer.Typer(
    help="List model versions, and choose the champion, whose flags go to the queue.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Reference = Annotated[str, typer.Argument(help="NAME for its newest version, or NAME@VERSION.")]


@models_app.command("list")
def list_versions(output: OutputFormat = Format.TABLE, db: Db = None) -> None:
    """Show every version."""
    from foodwatch.pipeline.versions import register_starters
    from foodwatch.store import tables

    with workspace_at(db) as workspace:
        register_starters(workspace)
        with workspace.database.read() as connection:
            query = tables.query(connection, "models", ["model", "registered_at", "trained_at"])
            versions = tables.frame(connection, query)
    brief = ("model", "model_version", "threshold", "is_champion", "origin", "trained_at")
    print_table(versions, output, brief)


@models_app.command()
def promote(model: Reference, db: Db = None) -> None:
    """Make a version the champion."""
    from foodwatch.pipeline import promotion
    from foodwatch.pipeline.versions import choose

    with workspace_at(db) as workspace:
        [version] = choose(workspace, [model])
        _announce(promotion.promote(workspace, version, current_user()))


@models_app.command()
def rollback(db: Db = None) -> None:
    """Undo the last promotion."""
    from foodwatch.pipeline import promotion

    with workspace_at(db, create=False) as workspace:
        _announce(promotion.roll_back(workspace))


def _announce(champion: object) -> None:
    print(f"The champion is {champion}. The next run rescores the queue's window with it.")
