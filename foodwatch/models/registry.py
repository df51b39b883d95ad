"""Models by name. A model's libraries are imported only when it is used."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from foodwatch.errors import FoodwatchError
from foodwatch.models.bundle import ModelBundle
from foodwatch.models.interface import Classifier, TrainingOptions
from foodwatch.records import LabelledReview

if TYPE_CHECKING:
    from foodwatch.models.base import Model

_CLASSES = {
    "kwrd1": "keywords:KeywordRule",
    "kwrd2": "keywords:KeywordRule",
    "lr-bow": "bag_of_words:BagOfWords",
    "lr-emb": "mean_vector:MeanVector",
    "rev-cnn": "whole_review:WholeReviewModel",
    "rev-rnn": "whole_review:WholeReviewModel",
    "apweights": "weighted_regression:WeightedRegression",
    "mil-avg": "mil:MilModel",
    "mil-softmax": "mil:MilModel",
    "mil-sigmoid": "mil:MilModel",
    "mil-cascade": "cascade.model:Cascade",
}
MODEL_NAMES = tuple(_CLASSES)
STARTER_CHAMPION = "mil-cascade"


def check_name(name: str) -> None:
    if name not in _CLASSES:
        raise FoodwatchError(f"There is no model {name!r}: choose from {', '.join(MODEL_NAMES)}.")


def load(bundle: ModelBundle) -> Classifier:
    bundle = bundle.verified()
    return _model_class(bundle.model)(bundle)


def train(name: str, reviews: Sequence[LabelledReview], options: TrainingOptions) -> ModelBundle:
    """A new version, calibrated and given its threshold on a held-out part of the reviews."""
    if name == "mil-cascade" and options.preset == "paper":
        raise FoodwatchError(f"{name} has no paper preset: train mil-sigmoid with it instead.")
    return _model_class(name).train(name, reviews, options)


def adapt(bundle: ModelBundle, reviews: Sequence[LabelledReview], seed: int = 0) -> ModelBundle:
    """A new version that keeps what the bundle knows and leans towards these verdicts."""
    bundle = bundle.verified()
    return _model_class(bundle.model)(bundle).adapt(reviews, seed)


def _model_class(name: str) -> "type[Model]":
    check_name(name)
    model_class: type[Model] = resolve_name(f"foodwatch.models.{_CLASSES[name]}")
    return model_class
