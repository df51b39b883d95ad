"""The templates, and the small functions that they call."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from foodwatch.demo import DEMO_SOURCE
from foodwatch.records import Span
from foodwatch.store.pages.cards import Version
from foodwatch.triage.priority import PRIORITY_NAMES, severe_signs
from foodwatch.web import guards

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)


class Chip(NamedTuple):
    kind: str
    label: str
    is_severe: bool = False


def render(request: Request, template: str, status: int = 200, **context: Any) -> HTMLResponse:
    def here(**changes: object) -> str:
        """This page's address with some parameters changed; None removes one."""
        return link(request.url.path, **{**request.query_params, "decided": None, **changes})

    token = guards.csrf_token(request)
    page = _templates.get_template(template).render(
        path=request.scope["path"], here=here, csrf_token=token, **context
    )
    response = HTMLResponse(page, status, headers=guards.SECURITY_HEADERS)
    # An error page has no form, and may answer a request that was sent without our cookies.
    if token in page and token != request.cookies.get(guards.CSRF_COOKIE):
        guards.set_cookie(request, response, guards.CSRF_COOKIE, token)
    return response


def link(path: str, /, **parameters: object) -> str:
    """Ids go in the query, where any character is safe."""
    given = {name: value for name, value in parameters.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def pieces(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, bool]]:
    """The whole text in order, each piece with whether it is highlighted."""
    reached = 0
    for start, end in spans:
        yield text[reached:start], False
        yield text[start:end], True
        reached = end
    yield text[reached:], False


def chips(version: Version) -> list[Chip]:
    """Each fact once, those that decide the priority first."""
    if version.flag is None:
        return []

    def values(kind: str) -> list[str]:
        return list(dict.fromkeys(fact.value for fact in version.facts if fact.kind == kind))

    found = [Chip("care", words(care), is_severe=True) for care in values("care")]
    found += [
        Chip("symptom", words(symptom), is_severe=bool(severe_signs([symptom], None)))
        for symptom in values("symptom")
    ]
    if version.flag.is_multiple:
        found.append(Chip("ill", "two or more"))
    if version.flag.onset_hours is not None:
        found.append(Chip("onset", _duration(version.flag.onset_hours)))
    found += [Chip("food", food) for food in values("food")]
    return sorted(found, key=lambda chip: not chip.is_severe)


def words(name: str) -> str:
    return name.replace("_", " ")


def day(value: date | None) -> str:
    return f"{value.day} {value:%b} {value.year}" if value else "undated"


def moment(value: datetime) -> str:
    """A run that was given a bare as-of date has no time of day to show."""
    return day(value) if value.time() == datetime.min.time() else f"{day(value)}, {value:%H:%M} UTC"


def counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _duration(hours: float) -> str:
    return f"{round(hours * 60)} min" if hours < 1 else f"{round(hours, 1):g} h"


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    link=link, pieces=pieces, chips=chips, DEMO_SOURCE=DEMO_SOURCE, PRIORITY_NAMES=PRIORITY_NAMES
)
_templates.filters.update(words=words, day=day, moment=moment, counted=counted, n="{:,}".format)
_templates.tests["web_address"] = lambda url: bool(url and _WEB_ADDRESS.fullmatch(url))
