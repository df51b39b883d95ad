"""Invented training reviews in which only the context says whether this place made anyone ill.

Real reviews hold too few cases of hearsay, of illness from elsewhere and of misspelt symptoms for a
model to learn them. These are for training only, never for a figure.
"""

import random
import re
import tomllib
from pathlib import Path

from foodwatch.records import LabelledReview, SentenceLabel

PATTERNS = Path(__file__).with_name("contrasts.toml")
REVIEWS_PER_PATTERN = 16
MISSPELT_SHARE = 0.2

_SLOT = re.compile(r"\{(\w+)\}")
_SENTENCE_START = re.compile(r"(?:^|(?<=[.!] )|(?<=> )|(?<=<))[a-z]")
_SICK_SENTENCE = re.compile(r"<(.*?)>")
_OFTEN_MISSPELT = re.compile(r"poisoning|diarrhea|stomach|vomited|nauseous|throwing|salmonella")


def contrast_reviews(seed: int = 0) -> list[LabelledReview]:
    patterns = tomllib.loads(PATTERNS.read_text(encoding="utf-8"))
    chance = random.Random(seed)
    reviews = []
    for pattern in (patterns["sick"] + patterns["not_sick"]) * REVIEWS_PER_PATTERN:
        parts = chance.sample(patterns["filler"], chance.choice([0, 0, 1, 2]))
        parts.insert(chance.randint(0, len(parts)), pattern)
        text = _SLOT.sub(lambda slot: chance.choice(patterns["words"][slot[1]]), " ".join(parts))
        if chance.random() < MISSPELT_SHARE:
            text = _OFTEN_MISSPELT.sub(lambda word: _misspell(word[0], chance), text)
        reviews.append(_labelled(_SENTENCE_START.sub(lambda letter: letter[0].upper(), text)))
    return reviews


def _misspell(word: str, chance: random.Random) -> str:
    at = chance.randrange(2, len(word) - 1)
    first, second = word[at], word[at + 1]
    return word[:at] + chance.choice([second, second + first, first * 2 + second]) + word[at + 2 :]


def _labelled(marked: str) -> LabelledReview:
    text, sentences = "", []
    for number, part in enumerate(_SICK_SENTENCE.split(marked)):
        if number % 2:
            sentences.append(SentenceLabel(len(text), len(text) + len(part), True))
        text += part
    return LabelledReview(text, bool(sentences), weight=None, sentences=tuple(sentences) or None)
