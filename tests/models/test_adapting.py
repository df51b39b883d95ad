from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from foodwatch.errors import FoodwatchError
from foodwatch.models import registry
from foodwatch.models.examples import texts_of
from foodwatch.records import LabelledReview, SentenceLabel

NAMED = ["I vomited for hours", "we had diarrhea all night", "I had cramps and threw up"]
UNNAMED = ["I got food poisoning", "we got sick", "my son fell ill"]
ORDINARY = ["Lovely patio and kind staff.", "I am sick of the slow service.", "Cold fries again."]


def strict_verdicts(dishes):
    """A department that counts a report only where it names a symptom."""
    return [
        LabelledReview(f"After the {dish} here {illness}.", illness in NAMED)
        for dish, illness in product(dishes, NAMED + UNNAMED)
    ]


VERDICTS = strict_verdicts(["clams", "ramen", "wings", "burrito", "steak", "pho", "pie", "tuna"])
HELD_OUT = strict_verdicts(["gumbo", "omelette"])


def test_the_champion_learns_a_stricter_definition_and_keeps_the_rest(starters, starter):
    candidate = registry.load(registry.adapt(starters["mil-cascade"], VERDICTS))
    assert all(each.is_sick for each in starter("mil-cascade").predict(texts_of(HELD_OUT)))
    flags = [each.is_sick for each in candidate.predict(texts_of(HELD_OUT) + ORDINARY)]
    assert flags == [review.is_sick for review in HELD_OUT] + [False] * len(ORDINARY)


def test_the_champion_learns_from_corrected_sentences(starters, starter):
    def corrected(review):
        text = f"We ate here on Friday at midday. {review.text} Parking was easy."
        sentences = (SentenceLabel(0, 32, True), SentenceLabel(33, 33 + len(review.text), True))
        return replace(review, text=text, sentences=sentences if review.is_sick else None)

    candidate = registry.load(registry.adapt(starters["mil-cascade"], [*map(corrected, VERDICTS)]))
    text = corrected(HELD_OUT[0]).text
    assert len(starter("mil-cascade").explain([text])[0].highlights) == 1
    assert len(candidate.explain([text])[0].highlights) == 2


@pytest.mark.parametrize("name", ["lr-bow", "mil-sigmoid"])
def test_other_models_are_recalibrated(name, starters, starter):
    bundle = registry.adapt(starters[name], VERDICTS)
    assert bundle.file_hashes == starters[name].file_hashes
    assert np.mean(starter(name).score(texts_of(VERDICTS))) > 0.7
    assert np.mean(registry.load(bundle).score(texts_of(VERDICTS))) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("name", "verdicts", "message"),
    [
        ("kwrd2", VERDICTS, "fixed rule"),
        ("lr-bow", VERDICTS[:4], "3 Sick and 1 Not Sick"),
        ("mil-cascade", [LabelledReview(ORDINARY[0], i < 6) for i in range(12)], "flagged reviews"),
    ],
)
def test_verdicts_that_cannot_teach_are_refused(starters, name, verdicts, message):
    with pytest.raises(FoodwatchError, match=message):
        registry.adapt(starters[name], verdicts)
