"""What each threshold gives and costs. A review is flagged at or above the threshold."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from foodwatch.evaluation.metrics import Flags, Floats, Outcomes, Ranking, defined
from foodwatch.evaluation.sample import require_both_classes

THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


class TradeOff(NamedTuple):
    threshold: float
    precision: float | None
    """None where nothing is flagged."""
    recall: float
    f1: float
    flags_per_1000: float


def best_threshold(is_sick: ArrayLike, scores: ArrayLike, weights: ArrayLike) -> float:
    """The threshold with the highest weighted F1."""
    is_sick, scores, weights = _weighted_rows(is_sick, scores, weights)
    ranking = Ranking(is_sick, scores)
    best = int(np.argmax(ranking.outcomes(weights).rates()["f1"]))
    # Halfway to the next score down, so that rounding cannot move a review across it.
    return float(ranking.scores[best : best + 2].mean())


def trade_off(
    is_sick: ArrayLike,
    scores: ArrayLike,
    weights: ArrayLike,
    thresholds: Iterable[float] | None = None,
) -> list[TradeOff]:
    is_sick, scores, weights = _weighted_rows(is_sick, scores, weights)
    table = []
    for threshold in THRESHOLDS if thresholds is None else thresholds:
        is_flagged = scores >= threshold
        rates = Outcomes.of_flags(is_sick, is_flagged).weighted(weights).rates()
        table.append(
            TradeOff(
                threshold=float(threshold),
                precision=defined(float(rates["precision"])),
                recall=float(rates["recall"]),
                f1=float(rates["f1"]),
                flags_per_1000=1000 * float(np.average(is_flagged, weights=weights)),
            )
        )
    return table


def _weighted_rows(
    is_sick: ArrayLike, scores: ArrayLike, weights: ArrayLike
) -> tuple[Flags, Floats, Floats]:
    """The arrays without the rows whose weight is None or NaN, unless that is all of them."""
    weights = np.asarray(weights, dtype=np.float64)
    if np.isnan(weights).all():
        weights = np.ones_like(weights)
    kept = ~np.isnan(weights)
    labels = np.asarray(is_sick, dtype=np.bool_)[kept]
    require_both_classes(labels, weights[kept])
    return labels, np.asarray(scores, dtype=np.float64)[kept], weights[kept]
