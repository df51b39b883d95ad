"""The papers' networks by name, for any number of classes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from torch import Tensor, nn

from foodwatch.models.neural.bags import Bags
from foodwatch.models.neural.layers import MilNetwork
from foodwatch.models.neural.pretrained import VECTOR_SCALE
from foodwatch.models.neural.whole_review import ReviewCnn, ReviewRnn
from foodwatch.text.encoding import IntArray

WHOLE_REVIEW: Mapping[str, type[nn.Module]] = {"rev-cnn": ReviewCnn, "rev-rnn": ReviewRnn}


def network_shape(name: str, words: int, dimensions: int) -> dict[str, Any]:
    """What a model stores in order to build its network again."""
    attention = {} if name in WHOLE_REVIEW else {"attention": name.removeprefix("mil-")}
    return {"words": words, "dimensions": dimensions, **attention}


def build_network(name: str, shape: Mapping[str, Any], classes: int = 2) -> nn.Module:
    return WHOLE_REVIEW.get(name, MilNetwork)(**shape, classes=classes)


def batch_sizes(name: str, bags: Bags) -> IntArray:
    """What should be alike within a batch: each review's count of words, or of sentences."""
    if name in WHOLE_REVIEW:
        return np.diff(bags.sentences.offsets[bags.members.offsets])
    return bags.members.lengths


def start_vectors(network: nn.Module, table: Tensor | None, is_frozen: bool) -> None:
    """`table` has a row for each of the vocabulary's words. Without one they start at random."""
    (vectors,) = (layer.weight for layer in network.modules() if isinstance(layer, nn.Embedding))
    vectors.data *= VECTOR_SCALE
    if table is not None:
        vectors.data[-len(table) :] = table
    vectors.requires_grad_(not is_frozen)
