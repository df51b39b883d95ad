"""A labelled set as a weighted sample of the stream of reviews."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from foodwatch.errors import FoodwatchError
from foodwatch.evaluation.bootstrap import Statistic
from foodwatch.evaluation.metrics import Flags, Floats, Indices, Outcomes, Ranking
from foodwatch.records import LabelledReview, Prediction

RISK = 0.05
MOST_STRATA_NAMED = 3

UNDEFINED_BECAUSE = {
    "precision": "no review was flagged",
    "recall": "no review is Sick",
    "f1": "no review is Sick or was flagged",
    "aupr": "no review is Sick",
}


class Sample:
    """The reviews that can be measured on. Rows without a weight, among others, are left out."""

    def __init__(self, reviews: Sequence[LabelledReview]) -> None:
        weighted = [row for row, review in enumerate(reviews) if review.weight is not None]
        self._given = len(reviews)
        self._has_weights = bool(weighted)
        self.rows = weighted or list(range(len(reviews)))
        self.reviews = [reviews[row] for row in self.rows]
        self.is_sick: Flags = np.array([review.is_sick for review in self.reviews], dtype=np.bool_)
        self.weights: Floats = np.array(
            [1.0 if review.weight is None else review.weight for review in self.reviews]
        )
        require_both_classes(self.is_sick, self.weights)
        self.cells = self._find_cells()

    def select(self, predictions: Sequence[Prediction]) -> list[Prediction]:
        """From one prediction for each review given, those of the reviews that were kept."""
        if len(predictions) != self._given:
            raise ValueError(f"{len(predictions)} predictions for {self._given} reviews")
        return [predictions[row] for row in self.rows]

    def scores(self, predictions: Sequence[Prediction]) -> Floats:
        return np.array([prediction.score for prediction in self.select(predictions)])

    def outcomes(self, predictions: Sequence[Prediction]) -> Outcomes:
        is_flagged = np.array([prediction.is_sick for prediction in self.select(predictions)])
        return Outcomes.of_flags(self.is_sick, is_flagged)

    def statistic(self, predictions: Sequence[Prediction]) -> Statistic:
        """Weighted precision, recall, F1 and AUPR."""
        outcomes = self.outcomes(predictions)
        ranking = Ranking(self.is_sick, self.scores(predictions))

        def compute(counts: Floats) -> dict[str, Floats]:
            weights = counts * self.weights
            return outcomes.weighted(weights).rates() | {"aupr": ranking.average_precision(weights)}

        return compute

    def weight_notes(self) -> list[str]:
        if not self._has_weights:
            return ["No row has a weight, so this describes the file, not the stream."]
        if left_out := self._given - len(self.rows):
            return [f"Rows left out for having no weight: {left_out:,}."]
        return []

    def hidden_sick_notes(self) -> list[str]:
        """What the interval cannot show: no resample finds what its stratum lacks."""
        hiding = sorted(
            ((hidden, self._name(cell)) for cell in self.cells if (hidden := self._hidden(cell))),
            reverse=True,
        )
        if not hiding:
            return []
        parts = [f"{hidden:,} in {name}" for hidden, name in hiding[:MOST_STRATA_NAMED]]
        if others := hiding[MOST_STRATA_NAMED:]:
            parts.append(f"{sum(hidden for hidden, _ in others):,} in the others")
        return [
            f"Strata that showed no Sick review could hide up to {', '.join(parts)} "
            f"({1 - RISK:.0%} bound), beside the {self.weights @ self.is_sick:,.0f} counted."
        ]

    def _hidden(self, cell: Indices) -> int:
        if self.is_sick[cell].any():
            return 0
        unread = max(0.0, float(self.weights[cell].sum()) - len(cell))
        # The exact binomial bound for none in n: about 3 / n.
        return math.ceil(unread * (1 - math.pow(RISK, 1 / len(cell))))

    def _name(self, cell: Indices) -> str:
        stratum = self.reviews[cell[0]].stratum
        weight = f"weight {self.weights[cell].mean():,.4g}"
        return f"'{stratum}' ({weight})" if stratum else f"the rows of {weight}"

    def _find_cells(self) -> list[Indices]:
        groups: defaultdict[tuple[str | None, float | None], list[int]] = defaultdict(list)
        for row, review in enumerate(self.reviews):
            groups[review.stratum, review.weight].append(row)
        cells = [rows for rows in groups.values() if len(rows) > 1]
        # A cell of one never varies: were every weight different, the interval would have no width.
        if alone := [rows[0] for rows in groups.values() if len(rows) == 1]:
            cells.append(alone)
        return [np.array(rows, dtype=np.intp) for rows in cells]


def require_both_classes(is_sick: Flags, weights: Floats) -> None:
    for name, label, is_in_class in (("Sick", 1, is_sick), ("Not Sick", 0, ~is_sick)):
        if not weights[is_in_class].sum() > 0:
            raise FoodwatchError(
                f"The labelled set has no {name} review, and measuring needs both classes: "
                f"add some with sick = {label} (and a weight, if other rows have one)."
            )
