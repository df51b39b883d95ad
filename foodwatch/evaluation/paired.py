"""Two models' flags compared on a few weighted verdicts.

`comparison.compare` suits a large labelled set. Here a stratum may hold two verdicts that happen
to agree, from which an ordinary bootstrap would conclude that all its reviews do.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from foodwatch.evaluation.bootstrap import Estimate
from foodwatch.evaluation.metrics import Floats, Outcomes, defined
from foodwatch.evaluation.stream import DRAWS
from foodwatch.records import Metric

_JEFFREYS_COUNT = 0.5


class Pair(NamedTuple):
    """A verdict, and whether each model flags its review."""

    is_sick: bool
    by_first: bool
    by_second: bool
    weight: float


class Difference(NamedTuple):
    first: float | None
    second: float | None
    metric: Metric
    """The first minus the second."""


def compare_flags(pairs: Sequence[Pair]) -> list[Difference]:
    """A Bayesian bootstrap, with Jeffreys' half verdicts each way where the models disagree."""
    observed = Counter(pairs)
    prior: dict[Pair, float] = {}
    for cell in ((True, False), (False, True)):
        weight = fmean([pair.weight for pair in pairs if pair[1:3] == cell] or [1.0])
        prior |= {Pair(is_sick, *cell, weight): _JEFFREYS_COUNT for is_sick in (True, False)}
    is_sick, by_first, by_second, weights = map(np.array, zip(*observed, *prior, strict=True))

    def rates(counts: Floats) -> tuple[dict[str, Floats], ...]:
        outcomes = (Outcomes.of_flags(is_sick, flags) for flags in (by_first, by_second))
        return tuple(each.weighted(counts * weights).rates() for each in outcomes)

    shapes = [*observed.values(), *prior.values()]
    drawn_first, drawn_second = rates(
        np.random.default_rng(0).gamma(shapes, 1, (DRAWS, len(shapes)))
    )
    first, second = rates(np.array([[*observed.values(), *[0.0] * len(prior)]]))
    differences = []
    for name in first:
        value = float(first[name][0] - second[name][0])
        estimate = Estimate(value, drawn_first[name] - drawn_second[name])
        metric = estimate.as_metric("review", name, len(pairs), "a model flagged nothing")
        differences.append(Difference(defined(first[name][0]), defined(second[name][0]), metric))
    return differences
