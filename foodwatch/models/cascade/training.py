"""Trains the cascade's three networks. The transformer learns from what the other two find hard."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from foodwatch.models.base import BoolArray, FloatArray, SplitReviews
from foodwatch.models.calibration import Calibration, log_odds
from foodwatch.models.cascade import readers
from foodwatch.models.cascade.digest import Digest, as_bags, make_digest
from foodwatch.models.cascade.encoder import DigestNetwork
from foodwatch.models.cascade.export import export_quantised
from foodwatch.models.cascade.screen import Screen
from foodwatch.models.examples import texts_of
from foodwatch.models.interface import TrainingOptions
from foodwatch.models.neural.bags import Bags, Targets, read_bags
from foodwatch.models.neural.fitting import Schedule, fit
from foodwatch.models.neural.layers import MilNetwork, WordConvolution
from foodwatch.models.neural.pretrained import Pretrained, principal_components
from foodwatch.models.neural.weights import dump_weights
from foodwatch.records import LabelledReview
from foodwatch.text.encoding import IntArray

DEFAULT_BASE = "intfloat/e5-small-v2"
SCREEN_SHAPE = {"dimensions": 96, "width": 7, "maps": 64}
CNN_SHAPE = {"dimensions": 160, "attention": "sigmoid", "dropout": 0.4}
CNN_SCHEDULE = Schedule(epochs=5, batch_size=64, learning_rate=2e-3)
ENCODER_SCHEDULE = Schedule(epochs=2, batch_size=16, learning_rate=1e-4, fewest_steps=60)
HEAD_LEARNING_RATE = 1e-3
NOT_SICK_PER_SICK = 1.3
"""How many of the hardest Not Sick reviews the transformer reads for each Sick one."""
# Of the CNN's and the transformer's log-odds for a sentence. From review labels alone the
# transformer cannot learn which sentence is Sick, since each of its vectors knows of the others.
SENTENCE_BLEND = Calibration(slopes=(0.4, 0.6))
CNN_ALONE = Calibration(slopes=(1.0, 0.0))


def train_readers(
    reviews: Sequence[LabelledReview], options: TrainingOptions
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The config and files that `Readers` opens."""
    base = options.base or DEFAULT_BASE
    pretrained = Pretrained.open(base)
    encode = readers.piece_encoder(pretrained.tokenizer)
    words, dimensions = pretrained.token_table.shape
    start_token, end_token = pretrained.boundary_tokens
    config: dict[str, Any] = {
        "base": base,
        "screen": {"words": words, **SCREEN_SHAPE},
        "cnn": {"words": words, **CNN_SHAPE},
        "encoder": {"dimensions": dimensions, "start_token": start_token, "end_token": end_token},
    }

    torch.manual_seed(options.seed)
    screen = Screen(**config["screen"])
    cnn = MilNetwork(**config["cnn"])
    transformer = Transformer(pretrained)
    encoder = DigestNetwork(transformer, **config["encoder"])
    for convolution in (screen.convolution, cnn.convolution):
        _start_from(pretrained.token_table, convolution)

    whole_texts = encode(texts_of(reviews))
    screen.learn(whole_texts, reviews, options)

    split = SplitReviews(texts_of(reviews))
    bags = Bags.of(split, encode(split.sentences))
    targets = Targets.of(reviews, split, options.use_sentence_labels)
    loss, data = partial(targets.loss, cnn, bags), targets.fingerprint(bags)
    fit("mil-cascade CNN", cnn, loss, bags.members.lengths, data, CNN_SCHEDULE, options)

    confidences = [reading.confidences for reading in read_bags(cnn, bags)]
    best_sentences = log_odds(np.array([each.max() for each in confidences]))
    rows = _hard_rows(screen.logits(whole_texts) + best_sentences, targets.labels)
    digests = [make_digest(split.bags[i], confidences[i], pretrained.tokenizer) for i in rows]
    sentences = np.concatenate(
        [split.offsets[row] + digest.positions for row, digest in zip(rows, digests, strict=True)]
    )
    digest_targets = Targets(
        targets.labels[rows], targets.weights[rows], targets.sentence_labels[sentences]
    )
    _fine_tune(encoder, transformer, digests, digest_targets, options)

    has_sentence_labels = (targets.sentence_labels == 1).any()
    config["sentence_blend"] = asdict(SENTENCE_BLEND if has_sentence_labels else CNN_ALONE)
    return config, {
        readers.TOKENIZER_FILE: pretrained.tokenizer.to_str().encode(),
        readers.SCREEN_FILE: dump_weights(screen),
        readers.CNN_FILE: dump_weights(cnn),
        readers.TRANSFORMER_FILE: export_quantised(transformer),
        readers.HEAD_FILE: dump_weights(encoder.head),
    }


class Transformer(nn.Module):
    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__()
        self.encoder = pretrained.encoder
        # Both save time on a CPU, and frozen embeddings keep unseen words where they belong.
        self.encoder.get_input_embeddings().requires_grad_(False)
        for module in self.encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        states: Tensor = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
        return states


def _start_from(token_table: Tensor, convolution: WordConvolution) -> None:
    vectors = convolution.vectors.weight.data
    vectors[1:] = principal_components(token_table, vectors.shape[1])[1:]


def _hard_rows(suspicion: FloatArray, is_sick: BoolArray) -> IntArray:
    ranked = np.argsort(-suspicion, kind="stable")
    not_sick = ranked[~is_sick[ranked]][: round(NOT_SICK_PER_SICK * is_sick.sum())]
    return np.sort(np.concatenate([np.flatnonzero(is_sick), not_sick]))


def _fine_tune(
    encoder: DigestNetwork,
    transformer: Transformer,
    digests: Sequence[Digest],
    targets: Targets,
    options: TrainingOptions,
) -> None:
    bags = as_bags([digest.tokens for digest in digests])
    sizes = np.array([sum(map(len, digest.tokens)) for digest in digests])
    groups: list[dict[str, Any]] = [
        {"params": transformer.parameters()},
        {"params": encoder.head.parameters(), "lr": HEAD_LEARNING_RATE},
    ]
    loss, data = partial(targets.loss, encoder, bags), targets.fingerprint(bags)
    fit("mil-cascade transformer", encoder, loss, sizes, data, ENCODER_SCHEDULE, options, groups)
