"""`mil-sigmoid`: the paper's network, which learns to find Sick sentences from review labels."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from foodwatch.models.base import BoolArray, FloatArray, SplitReviews
from foodwatch.models.bundle import ModelBundle
from foodwatch.models.calibrated import CalibratedModel
from foodwatch.models.calibration import log_odds
from foodwatch.models.examples import texts_of
from foodwatch.models.interface import TrainingOptions
from foodwatch.models.neural.bags import Bags, Reading, Targets, read_bags
from foodwatch.models.neural.fitting import Schedule, fit
from foodwatch.models.neural.layers import MilNetwork
from foodwatch.models.neural.pretrained import VECTOR_SCALE, Pretrained, principal_components
from foodwatch.models.neural.weights import dump_weights, load_weights
from foodwatch.models.vocabulary import VOCABULARY_FILE, Vocabulary
from foodwatch.records import LabelledReview

WEIGHTS_FILE = "network.safetensors"
DIMENSIONS = 300
SCHEDULE = Schedule(epochs=6, batch_size=64, learning_rate=1e-3)
HIGHLIGHT_SHARE = 0.1


class MilModel(CalibratedModel):
    def __init__(self, bundle: ModelBundle) -> None:
        super().__init__(bundle)
        self._vocabulary = Vocabulary.from_bytes(bundle.files[VOCABULARY_FILE])
        self._network = MilNetwork(**bundle.config["network"])
        load_weights(self._network, bundle.files[WEIGHTS_FILE])
        self._highlight_share = float(bundle.config["highlight_share"])

    @classmethod
    def fit(
        cls, name: str, reviews: Sequence[LabelledReview], options: TrainingOptions
    ) -> tuple[Mapping[str, Any], Mapping[str, bytes]]:
        vocabulary = Vocabulary.learn(reviews, options.min_term_businesses)
        shape: dict[str, Any] = {
            "words": vocabulary.size,
            "dimensions": DIMENSIONS,
            "attention": name.removeprefix("mil-"),
        }
        torch.manual_seed(options.seed)
        network = MilNetwork(**shape)
        vectors = network.convolution.vectors.weight.data
        vectors *= VECTOR_SCALE
        if options.base and vocabulary.words:
            table = Pretrained.open(options.base).word_table(vocabulary.words)
            vectors[-len(table) :] = principal_components(table, DIMENSIONS)

        split = SplitReviews(texts_of(reviews))
        bags = Bags.of(split, vocabulary.encode(split.sentences))
        targets = Targets.of(reviews, split, use_sentence_labels=False)
        loss = partial(targets.loss, network, bags)
        fit(name, network, loss, bags.members.lengths, targets.fingerprint(bags), SCHEDULE, options)
        config = {"network": shape, "base": options.base, "highlight_share": HIGHLIGHT_SHARE}
        return config, {VOCABULARY_FILE: vocabulary.to_bytes(), WEIGHTS_FILE: dump_weights(network)}

    def logits(self, texts: Sequence[str]) -> FloatArray:
        readings = self._read_bags(SplitReviews(texts))
        return log_odds(np.array([reading.probability for reading in readings]))

    def score_sentences(self, reviews: SplitReviews) -> list[FloatArray]:
        return [reading.confidences for reading in self._read_bags(reviews)]

    def highlight(self, sentence_scores: FloatArray) -> BoolArray:
        return sentence_scores >= self._highlight_share * float(sentence_scores.max())

    def _read_bags(self, reviews: SplitReviews) -> list[Reading]:
        return read_bags(
            self._network, Bags.of(reviews, self._vocabulary.encode(reviews.sentences))
        )
