"""The few sentences of a review that are worth a transformer's time."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from foodwatch.models.base import FloatArray
from foodwatch.models.neural.bags import Bags
from foodwatch.text.encoding import IntArray, Sequences

CANDIDATE_CONFIDENCE = 0.03
TOKENS_WITH_CANDIDATES = 160
TOKENS_WITH_CONTEXT = 64

DigestTokens = tuple[tuple[int, ...], ...]


class Digest(NamedTuple):
    positions: IntArray
    """Which of the review's sentences, in order."""
    tokens: DigestTokens


def make_digest(sentences: list[str], confidences: FloatArray, tokenizer: Tokenizer) -> Digest:
    """The likeliest sentences, then as many of the nearest others as fit.

    The others say who fell ill, and whether after this meal.
    """
    ranked = np.argsort(-confidences, kind="stable")
    candidates = ranked[: max(int((confidences >= CANDIDATE_CONFIDENCE).sum()), 1)]
    chosen: dict[int, tuple[int, ...]] = {}

    def add(position: int, budget: int) -> None:
        if position in chosen or not 0 <= position < len(sentences):
            return
        encoding = tokenizer.encode(sentences[position], add_special_tokens=False)
        tokens = tuple(encoding.ids[:TOKENS_WITH_CANDIDATES])
        if sum(map(len, chosen.values())) + len(tokens) <= budget:
            chosen[position] = tokens

    for position in candidates.tolist():
        add(position, TOKENS_WITH_CANDIDATES)
    anchors = list(chosen)
    for distance in (-1, 1, -2, 2, -3, 3):
        for position in anchors:
            add(position + distance, TOKENS_WITH_CONTEXT)
    positions = sorted(chosen)
    return Digest(np.array(positions), tuple(chosen[position] for position in positions))


def as_bags(digests: Sequence[DigestTokens]) -> Bags:
    sentences = Sequences.of(list(chain.from_iterable(digests)))
    offsets = np.cumsum([0, *map(len, digests)])
    return Bags(sentences, Sequences(np.arange(len(sentences)), offsets))
