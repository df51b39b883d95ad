"""How the `paper` preset holds reviews out, and what it tunes on them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from foodwatch.errors import FoodwatchError
from foodwatch.evaluation.curves import best_threshold
from foodwatch.models.base import FloatArray
from foodwatch.models.examples import Split, labels_of, require_both_classes, stream_weights
from foodwatch.records import LabelledReview

VALIDATION_SHARE = 0.1


def stratified_split(reviews: Sequence[LabelledReview], seed: int) -> Split:
    """A tenth of each label and weight. Rows without a weight, among rows with one, only train."""
    require_both_classes(reviews)
    has_weights = any(review.weight is not None for review in reviews)
    cells = defaultdict(list)
    for row in np.random.default_rng(seed).permutation(len(reviews)).tolist():
        if reviews[row].weight is not None or not has_weights:
            cells[reviews[row].is_sick, reviews[row].weight or 0].append(row)
    # Every tenth in the order of the cells, so that small cells get their share between them.
    ordered = [row for cell in sorted(cells) for row in cells[cell]]
    held_out = set(ordered[:: round(1 / VALIDATION_SHARE)])
    if len({reviews[row].is_sick for row in held_out}) < 2:
        raise FoodwatchError(
            "The paper preset needs at least 10 weighted reviews of each class: label more."
        )
    return Split(
        [review for row, review in enumerate(reviews) if row not in held_out],
        [reviews[row] for row in sorted(held_out)],
    )


def threshold_by_f1(scores: FloatArray, reviews: Sequence[LabelledReview]) -> float:
    return best_threshold(labels_of(reviews), scores, stream_weights(reviews))
