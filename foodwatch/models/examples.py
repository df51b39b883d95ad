"""Labelled reviews made ready for learning: the validation split, weights and sentence labels."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foodwatch.errors import FoodwatchError
from foodwatch.models.base import BoolArray, FloatArray
from foodwatch.records import LabelledReview, Span
from foodwatch.text.encoding import IntArray

FEWEST_PER_CLASS = 5
VALIDATION_SHARE = 1 / 6
# With full weights the gradient would be all easy negatives, and without any a model would forget
# how common they are. Calibration, which uses the full weights, restores the real prevalence.
WEIGHT_POWER = 0.25


class Split(NamedTuple):
    training: list[LabelledReview]
    validation: list[LabelledReview]


def split_reviews(reviews: Sequence[LabelledReview], seed: int) -> Split:
    """Holds out a sixth of the businesses. Their rows without a weight are used on neither side."""
    require_both_classes(reviews)
    has_weights = any(review.weight is not None for review in reviews)
    weighted = [review for review in reviews if review.weight is not None or not has_weights]
    require_both_classes(weighted, "reviews with a weight")
    # Where a few businesses hold all of one class, only a split by review leaves it on both sides.
    for group_of in (_business, _text):
        held_out: set[str] = set()
        with_sick = {group_of(review) for review in weighted if review.is_sick}
        for groups in (with_sick, set(map(group_of, weighted)) - with_sick):
            held_out |= _draw(groups, seed)
        split = Split(
            [review for review in reviews if group_of(review) not in held_out],
            [review for review in weighted if group_of(review) in held_out],
        )
        has_both_classes = all(len({review.is_sick for review in side}) == 2 for side in split)
        if has_both_classes and len(split.training) >= len(reviews) / 2:
            return split
    raise FoodwatchError("Too few of the labelled texts differ from each other: label more.")


def require_both_classes(reviews: Sequence[LabelledReview], what: str = "reviews") -> None:
    sick = sum(review.is_sick for review in reviews)
    if min(sick, len(reviews) - sick) < FEWEST_PER_CLASS:
        raise FoodwatchError(
            f"Training needs both classes, at least {FEWEST_PER_CLASS} {what} of each, and there "
            f"are {sick} Sick and {len(reviews) - sick} Not Sick: label more."
        )


def texts_of(reviews: Sequence[LabelledReview]) -> list[str]:
    return [review.text for review in reviews]


def labels_of(reviews: Sequence[LabelledReview]) -> BoolArray:
    return np.array([review.is_sick for review in reviews], dtype=np.bool_)


def stream_weights(reviews: Sequence[LabelledReview]) -> FloatArray:
    return np.array([1.0 if review.weight is None else review.weight for review in reviews])


def training_weights(reviews: Sequence[LabelledReview]) -> FloatArray:
    weights = stream_weights(reviews) ** WEIGHT_POWER
    return weights / float(weights.mean())


def business_numbers(reviews: Sequence[LabelledReview]) -> IntArray:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(_business(review), len(numbers)) for review in reviews])


def sentence_labels(review: LabelledReview, spans: Sequence[Span]) -> FloatArray:
    """1 or 0 for each of our own sentences, which the labels may split otherwise. NaN: unknown."""
    labels = np.zeros(len(spans))
    if not review.is_sick:
        return labels
    starts, ends = np.array(spans).T
    for start, end, is_sick in review.sentences or ():
        if is_sick:
            overlaps = np.minimum(ends, end) - np.maximum(starts, start)
            labels[2 * overlaps >= np.minimum(ends - starts, end - start)] = 1
    return labels if labels.any() else np.full(len(spans), np.nan)


def _business(review: LabelledReview) -> str:
    return review.business_id or review.text


def _text(review: LabelledReview) -> str:
    return review.text


def _draw(groups: set[str], seed: int) -> set[str]:
    """Chosen by hash, so that adding or correcting reviews leaves the others where they were."""
    draws = {
        group: int.from_bytes(hashlib.sha256(f"{seed} {group}".encode()).digest()) / 2**256
        for group in groups
    }
    drawn = sum(draw < VALIDATION_SHARE for draw in draws.values())
    # Among few groups, chance alone could hold out none or most.
    count = max(min(drawn, len(groups) // 4), len(groups) // 8, 1)
    return set(sorted(groups, key=draws.__getitem__)[:count])
