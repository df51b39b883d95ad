"""Word vectors to start from: a word2vec file, a pretrained encoder, or the reviews' own."""

import logging
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from foodwatch.errors import FoodwatchError, missing_extra
from foodwatch.models.neural.pretrained import VECTOR_SCALE, Pretrained, principal_components
from foodwatch.text.tokens import words as split_words

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

logger = logging.getLogger(__name__)

FROM_REVIEWS = "reviews"
DIMENSIONS = 300
_FILE_SUFFIXES = {".bin", ".gz", ".txt", ".vec"}
_WORD2VEC_EPOCHS = 5


def word_vectors(
    source: str, words: Sequence[str], texts: Sequence[str], dimensions: int, seed: int
) -> Tensor:
    """A row for each word, at the scale at which the networks train well.

    `source` is "reviews", to train word2vec on the texts; a word2vec file, text or binary; or a
    pretrained encoder's name or folder. A word that it lacks gets a random vector.
    """
    if source == FROM_REVIEWS:
        known = _train(texts, dimensions, seed)
    elif Path(source).is_file() or Path(source).suffix in _FILE_SUFFIXES:
        known = _read(Path(source))
    else:
        return principal_components(Pretrained.open(source).word_table(list(words)), dimensions)

    # Our words are in lower case, and a file may hold only "Chipotle" or "ER".
    spellings = {
        row: next(filter(known.has_index_for, (word, word.capitalize(), word.upper())), None)
        for row, word in enumerate(words)
    }
    found = {row: spelling for row, spelling in spellings.items() if spelling is not None}
    if len(found) < 2:
        raise FoodwatchError(f"The vectors {source!r} hold next to none of the reviews' words.")
    logger.info("%s: vectors for %d of %d words", source, len(found), len(words))
    table = np.random.default_rng(seed).normal(0, VECTOR_SCALE, (len(words), dimensions))
    vectors = torch.from_numpy(table).float()
    # To unit length first, because word2vec's lengths mostly tell how frequent a word is.
    unit = torch.nn.functional.normalize(torch.from_numpy(known[list(found.values())]))
    vectors[list(found)] = principal_components(unit, dimensions)
    return vectors


def _train(texts: Sequence[str], dimensions: int, seed: int) -> "KeyedVectors":
    logger.info("Training word2vec on %d reviews", len(texts))
    # One worker, because with more the result would depend on their timing.
    model = _gensim_models().Word2Vec(vector_size=dimensions, min_count=2, seed=seed, workers=1)
    sentences = [split_words(text) for text in texts]
    model.build_vocab(sentences)
    if len(model.wv):
        model.train(sentences, total_examples=len(sentences), epochs=_WORD2VEC_EPOCHS)
    return model.wv


def _read(path: Path) -> "KeyedVectors":
    load = _gensim_models().KeyedVectors.load_word2vec_format
    try:
        return load(str(path), binary=".bin" in path.suffixes, unicode_errors="replace")
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise FoodwatchError(
            f"Cannot read word vectors from {path}: give a whole word2vec file, as text with its "
            "header line or as binary with .bin in its name."
        ) from error


def _gensim_models() -> Any:
    try:
        from gensim import models
    except ImportError as error:
        raise missing_extra("word2vec", "train") from error
    # It reports every second of its work at the level that our own progress uses.
    logging.getLogger("gensim").setLevel(logging.ERROR)
    return models
