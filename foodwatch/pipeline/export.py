"""Writing a view to a file for a spreadsheet."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from foodwatch.export import write_table
from foodwatch.pipeline.workspace import Workspace
from foodwatch.records import Span
from foodwatch.store import tables

_VIEWS_OF_CURRENT_TEXT = ("reviews", "flagged_reviews", "triage_queue", "illness_reports")
_ORDER = ("queue_position", "evaluation_id", "verdict_id", "file_id", "week_start", "cluster_id")


def export_view(workspace: Workspace, name: str, path: Path) -> int:
    """Returns the number of rows written."""
    with workspace.database.read() as connection:
        query = tables.query(connection, name)
        order = [query.selected_columns[each] for each in _ORDER if each in query.selected_columns]
        spans = sick_spans(connection) if name in _VIEWS_OF_CURRENT_TEXT else {}

        def bold(row: Mapping[str, Any]) -> Sequence[Span]:
            return spans.get((row["source"], row["review_id"]), ())

        frames = tables.frames(connection, query.order_by(*order))
        return write_table(frames, path, bold if spans else None)


def sick_spans(connection: Connection) -> dict[tuple[str, str], list[Span]]:
    """The highlights of every flagged review, by source and review id."""
    spans = defaultdict(list)
    for row in tables.rows(connection, "sick_sentences", order_by=["position"]):
        spans[row.source, row.review_id].append(Span(row.start_char, row.end_char))
    return spans
