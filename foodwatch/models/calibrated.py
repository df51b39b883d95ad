"""Models with one raw output, which a calibration turns into the score."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from foodwatch.models.base import FloatArray, Model
from foodwatch.models.bundle import ModelBundle
from foodwatch.models.calibration import Calibration, choose_threshold
from foodwatch.models.examples import (
    labels_of,
    require_both_classes,
    split_reviews,
    stream_weights,
    texts_of,
)
from foodwatch.models.interface import TrainingOptions
from foodwatch.models.paper_protocol import stratified_split, threshold_by_f1
from foodwatch.records import LabelledReview


class CalibratedModel(Model):
    def __init__(self, bundle: ModelBundle) -> None:
        super().__init__(bundle)
        self._calibration = Calibration.from_config(bundle.config["calibration"])

    @classmethod
    @abstractmethod
    def fit(
        cls,
        name: str,
        reviews: Sequence[LabelledReview],
        options: TrainingOptions,
        validation: Sequence[LabelledReview],
    ) -> tuple[Mapping[str, Any], Mapping[str, bytes]]:
        """The config and files of a model that has learned from all of these reviews.

        `validation` may only tell it when to stop.
        """

    @abstractmethod
    def logits(self, texts: Sequence[str]) -> FloatArray:
        """Each text's log-odds before calibration."""

    @classmethod
    def train(
        cls, name: str, reviews: Sequence[LabelledReview], options: TrainingOptions
    ) -> ModelBundle:
        is_paper = options.preset == "paper"
        split = stratified_split if is_paper else split_reviews
        choose = threshold_by_f1 if is_paper else choose_threshold
        training, validation = split(reviews, options.seed)
        config, files = cls.fit(name, training, options, validation)
        config = {**config, "calibration": asdict(Calibration((1.0,)))}
        raw = ModelBundle.create(name, 0.5, config, files)
        logits = cls(raw).logits(texts_of(validation))[:, None]
        calibration = Calibration.fit(logits, validation)
        threshold = choose(calibration(logits), validation)
        return raw.with_config(calibration=asdict(calibration)).with_threshold(threshold)

    def adapt(self, reviews: Sequence[LabelledReview], seed: int) -> ModelBundle:
        require_both_classes(reviews, "verdicts")
        logits = self.logits(texts_of(reviews))[:, None]
        calibration = self._calibration.refit(logits, labels_of(reviews), stream_weights(reviews))
        return self.bundle.with_config(calibration=asdict(calibration))

    def score(self, texts: Sequence[str]) -> FloatArray:
        return self._calibration(self.logits(texts)[:, None])
