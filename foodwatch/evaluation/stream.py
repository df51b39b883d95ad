"""Precision and recall on a department's own stream, from partly judged strata.

A bootstrap cannot resample a miss that the audit did not find. So each stratum's share of Sick
reviews gets its exact (Clopper-Pearson) lower and upper distributions, and the bounds of a metric
are quantiles of what these give together (Fay, Proschan and Brittain's melded intervals).
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from foodwatch.evaluation.bootstrap import PERCENTILES
from foodwatch.evaluation.metrics import Floats, ratio
from foodwatch.records import Metric

DRAWS = 10_000
_DIGITS = 4


class Judged(NamedTuple):
    item: Hashable
    is_sick: bool
    inclusion_probability: float = 1.0


@dataclass
class Stratum:
    """Those judged are taken to be like those that wait. Strata may share a name."""

    name: str
    population: int = 0
    judged: list[Judged] = field(default_factory=list)

    def weights(self) -> Floats:
        """How many of the population each judged review stands for."""
        inverse: Floats = np.array([1 / each.inclusion_probability for each in self.judged])
        return inverse * self.population / float(inverse.sum() or 1)

    def sick(self) -> float:
        """The estimated number of Sick reviews; 0 where none was judged."""
        return float(self.weights() @ [each.is_sick for each in self.judged])

    def sick_bounds(self, random: np.random.Generator) -> tuple[Floats, Floats]:
        """Draws of the least and the most that it could hold. Unjudged, that is none and all."""
        # Kish's effective size: unequal weights tell less than their number suggests.
        size = self.population**2 / (self.weights() ** 2).sum() if self.judged else 0.0
        sick = size * self.sick() / self.population
        fine = size - sick if not all(each.is_sick for each in self.judged) else 0.0
        least = random.beta(sick, fine + 1, DRAWS) if sick else np.zeros(DRAWS)
        most = random.beta(sick + 1, fine, DRAWS) if fine else np.ones(DRAWS)
        return self.population * least, self.population * most


class _Count(NamedTuple):
    """The Sick reviews in some strata."""

    estimate: float
    least: Floats
    most: Floats


def measure_stream(
    flags: Sequence[Stratum], audited_flags: Sequence[Stratum], unflagged: Sequence[Stratum]
) -> list[Metric]:
    """`audited_flags` are those that arrived with the `unflagged` reviews of the audit."""
    random = np.random.default_rng(0)
    return [_precision(flags, random), *_recall_and_f1(audited_flags, unflagged, random)]


def _precision(flags: Sequence[Stratum], random: np.random.Generator) -> Metric:
    n, total = _n_judged(flags), _population(flags)
    if not n:
        return _undefined(
            "precision", n, "no flag has a verdict" if total else "nothing was flagged"
        )
    hits = _count(flags, random)
    note = f"Flags judged: {_progress(flags)}. Each priority counts by its number of flags."
    if unjudged := _population([each for each in flags if not each.judged]):
        note += (
            f" No verdict speaks for {unjudged:,} of the flags: the figure leaves them out, and "
            "the interval allows that all are right or all wrong."
        )
    bounds = hits.least / total, hits.most / total
    return _metric("precision", _share_sick(flags), *bounds, n, note)


def _recall_and_f1(
    flags: Sequence[Stratum], unflagged: Sequence[Stratum], random: np.random.Generator
) -> list[Metric]:
    n, n_flags = _n_judged([*flags, *unflagged]), _population(flags)
    reason = None
    if not _n_judged(unflagged):
        reason = "no audited review has a verdict, so any number of reports may have been missed"
    elif flags and not _n_judged(flags):
        reason = "no flag of the audited weeks has a verdict"
    elif not any(each.sick() for each in (*flags, *unflagged)):
        reason = "no review of the audited weeks was judged Sick"
    if reason:
        return [_undefined(name, n, reason) for name in ("recall", "f1")]

    hits, misses = _count(flags, random), _count(unflagged, random)
    found = n_flags * _share_sick(flags) if flags else 0.0
    # The estimate, the worst case and the best.
    cases = (found, misses.estimate), (hits.least, misses.most), (hits.most, misses.least)
    recall = [ratio(np.asarray(hit), np.asarray(hit + miss)) for hit, miss in cases]
    f1 = [ratio(np.asarray(2 * hit), np.asarray(n_flags + hit + miss)) for hit, miss in cases]
    note = _audit_note(unflagged, misses, found)
    f1_note = "On the audited weeks; see the notes on precision and recall."
    return [
        _metric("recall", float(recall[0]), recall[1], recall[2], n, note),
        _metric("f1", float(f1[0]), f1[1], f1[2], n, f1_note),
    ]


def _audit_note(unflagged: Sequence[Stratum], misses: _Count, found: float) -> str:
    bands = "; ".join(
        f"{band.name}: {sum(each.is_sick for each in band.judged):,} Sick in "
        f"{len(band.judged):,} judged of {band.population:,}"
        for band in unflagged
    )
    cleared = sum(not each.is_sick for band in unflagged for each in band.judged)
    most = min(np.percentile(misses.most, PERCENTILES[1]), _population(unflagged) - cleared)
    note = (
        f"Unflagged reviews by score ({bands}). The audit cannot rule out up to {most:,.0f} missed "
        f"reports, beside about {found:,.0f} that were flagged; it makes more than that unlikely."
    )
    if not all(band.judged for band in unflagged):
        note += " A band with no verdict adds no miss to the figure, but could be all misses."
    return note


def _count(strata: Sequence[Stratum], random: np.random.Generator) -> _Count:
    least, most = sum((np.array(each.sick_bounds(random)) for each in strata), np.zeros((2, DRAWS)))
    return _Count(sum(each.sick() for each in strata), least, most)


def _share_sick(strata: Sequence[Stratum]) -> float:
    judged = [each for each in strata if each.judged]
    return sum(each.sick() for each in judged) / _population(judged)


def _population(strata: Sequence[Stratum]) -> int:
    return sum(each.population for each in strata)


def _n_judged(strata: Sequence[Stratum]) -> int:
    return sum(len(each.judged) for each in strata)


def _progress(flags: Sequence[Stratum]) -> str:
    by_name = {name: list(group) for name, group in groupby(flags, key=lambda each: each.name)}
    return "; ".join(
        f"{name}, {_n_judged(strata):,} of {_population(strata):,}"
        for name, strata in by_name.items()
    )


def _metric(name: str, value: float, worst: Floats, best: Floats, n: int, note: str) -> Metric:
    low = min(value, float(np.percentile(worst, PERCENTILES[0])))
    high = max(value, float(np.percentile(best, PERCENTILES[1])))
    value, low, high = (round(each, _DIGITS) for each in (value, low, high))
    return Metric("review", name, value, low, high, n, note)


def _undefined(name: str, n: int, reason: str) -> Metric:
    return Metric("review", name, None, None, None, n, f"Undefined: {reason}.")
