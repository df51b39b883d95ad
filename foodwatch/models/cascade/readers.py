"""The cascade's three networks, opened from a model's files."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from tokenizers import Tokenizer

from foodwatch.models.base import FloatArray, SplitReviews
from foodwatch.models.cascade.digest import DigestTokens, as_bags, make_digest
from foodwatch.models.cascade.encoder import DigestNetwork, QuantisedTransformer
from foodwatch.models.cascade.screen import Screen
from foodwatch.models.neural.bags import Bags, Reading, read_bags
from foodwatch.models.neural.layers import MilNetwork
from foodwatch.models.neural.weights import load_weights
from foodwatch.text.encoding import IntArray, Sequences, WordEncoder

TOKENIZER_FILE = "tokenizer.json"
SCREEN_FILE = "screen.safetensors"
CNN_FILE = "cnn.safetensors"
TRANSFORMER_FILE = "transformer.onnx"
HEAD_FILE = "head.safetensors"

# A flagged review is read once for its score and again for its highlights.
_CACHED_DIGESTS = 2048


class Readers:
    def __init__(self, config: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        self._tokenizer = Tokenizer.from_buffer(files[TOKENIZER_FILE])
        self._encode = piece_encoder(self._tokenizer)
        self._screen = Screen(**config["screen"])
        load_weights(self._screen, files[SCREEN_FILE])
        self._cnn = MilNetwork(**config["cnn"])
        load_weights(self._cnn, files[CNN_FILE])
        network = DigestNetwork(QuantisedTransformer(files[TRANSFORMER_FILE]), **config["encoder"])
        load_weights(network.head, files[HEAD_FILE])

        @lru_cache(maxsize=_CACHED_DIGESTS)
        def read_digest(tokens: DigestTokens) -> Reading:
            return read_bags(network, as_bags([tokens]))[0]

        self._read_digest = read_digest

    def screen(self, texts: Sequence[str]) -> FloatArray:
        """Each review's log-odds."""
        return self._screen.logits(self._encode(texts))

    def skim(self, reviews: SplitReviews) -> list[Reading]:
        """The CNN's reading of every sentence."""
        return read_bags(self._cnn, Bags.of(reviews, self._encode(reviews.sentences)))

    def study(self, sentences: list[str], skimmed: Reading) -> tuple[IntArray, Reading]:
        """The positions of the sentences that the transformer read, and its reading of them."""
        digest = make_digest(sentences, skimmed.confidences, self._tokenizer)
        return digest.positions, self._read_digest(digest.tokens)


def piece_encoder(tokenizer: Tokenizer) -> Callable[[Sequence[str]], Sequences]:
    """Word pieces, so that a misspelt or rare word still means something. Id 0 is for padding."""

    def pieces(word: str) -> tuple[int, ...]:
        return tuple(filter(None, tokenizer.encode(word, add_special_tokens=False).ids))

    return WordEncoder(pieces).encode
