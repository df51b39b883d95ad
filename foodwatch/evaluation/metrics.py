"""The formulas. Each takes one row of weights per resample, and gives NaN where it is undefined."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


class Outcomes(NamedTuple):
    """How many right flags, wrong flags and misses each row holds."""

    hits: Floats
    false_flags: Floats
    misses: Floats

    @classmethod
    def of_flags(cls, is_true: Flags, is_flagged: Flags) -> Self:
        return cls(
            hits=(is_true & is_flagged).astype(np.float64),
            false_flags=(~is_true & is_flagged).astype(np.float64),
            misses=(is_true & ~is_flagged).astype(np.float64),
        )

    def weighted(self, weights: Floats) -> "Outcomes":
        """The totals under each row of weights."""
        return Outcomes(*(weights @ counts for counts in self))

    def rates(self) -> dict[str, Floats]:
        return {
            "precision": ratio(self.hits, self.hits + self.false_flags),
            "recall": ratio(self.hits, self.hits + self.misses),
            "f1": ratio(2 * self.hits, 2 * self.hits + self.false_flags + self.misses),
        }


class Ranking:
    """Rows in falling order of score: sorted once, then read under any weights."""

    def __init__(self, is_true: Flags, scores: Floats) -> None:
        self._order = np.argsort(-scores, kind="stable")
        self._is_true = is_true[self._order]
        ranked = scores[self._order]
        # No threshold can part equal scores, so a tie is one step of the curve.
        self._step_ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
        self.scores: Floats = ranked[self._step_ends]

    def outcomes(self, weights: Floats) -> Outcomes:
        """The totals with each distinct score as the threshold, along the last axis."""
        ranked = weights[..., self._order]
        hits = np.cumsum(ranked * self._is_true, axis=-1)[..., self._step_ends]
        false_flags = np.cumsum(ranked * ~self._is_true, axis=-1)[..., self._step_ends]
        return Outcomes(hits, false_flags, misses=hits[..., -1:] - hits)

    def average_precision(self, weights: Floats) -> Floats:
        """The step-wise area under the precision-recall curve."""
        hits, false_flags, _ = self.outcomes(weights)
        # Precision is undefined only above the first row that was drawn, where no hit is gained.
        precision = np.nan_to_num(ratio(hits, hits + false_flags))
        gained = np.diff(hits, axis=-1, prepend=0.0)
        return ratio((gained * precision).sum(axis=-1), hits[..., -1])


def ratio(part: Floats, whole: Floats) -> Floats:
    result = np.full(np.shape(part), np.nan)
    np.divide(part, whole, out=result, where=whole > 0)
    return result


def defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
