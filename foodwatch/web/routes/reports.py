"""The pages that sum up: clusters, trends, model quality and feed health."""

from itertools import groupby
from typing import Annotated

from fastapi import APIRouter, Query, Response

from foodwatch import clock
from foodwatch.pipeline.status import check_health
from foodwatch.store import state, tables
from foodwatch.store.pages import summaries
from foodwatch.web import charts, quality
from foodwatch.web.fields import PageNumber
from foodwatch.web.visit import Visitor

router = APIRouter()


@router.get("/clusters")
def clusters(visit: Visitor, page: PageNumber = 1) -> Response:
    with visit.workspace.database.read() as connection:
        listed, has_next = summaries.clusters(connection, page=page)
    return visit.page("clusters.html", clusters=listed, number=page, has_next=has_next)


@router.get("/trends")
def trends(visit: Visitor, weeks: Annotated[int, Query(ge=1, le=520)] = 26) -> Response:
    with visit.workspace.database.read() as connection:
        rows = summaries.last_weeks(connection, weeks)
        as_of_day = state.as_of_day(connection)
    by_source = {source: list(own) for source, own in groupby(rows, lambda row: row.source)}
    return visit.page(
        "trends.html", by_source=by_source, n_weeks=weeks, as_of_day=as_of_day, charts=charts
    )


@router.get("/quality")
def model_quality(visit: Visitor) -> Response:
    with visit.workspace.database.read() as connection:
        label_sets = quality.label_sets(summaries.latest_metrics(connection))
        champions = tables.rows(connection, "models", is_champion=True)
    return visit.page("quality.html", label_sets=label_sets, champion=next(iter(champions), None))


@router.get("/feeds")
def feeds(visit: Visitor) -> Response:
    with visit.workspace.database.read() as connection:
        files = summaries.latest_files(connection)
    return visit.page("feeds.html", health=check_health(visit.workspace, clock.now()), files=files)
