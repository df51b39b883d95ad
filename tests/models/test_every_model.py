"""The interface, checked on every registered model: as it ships, and as a user trains it."""

import pytest

from foodwatch.models import registry
from foodwatch.models.bundle import ModelBundle
from foodwatch.models.starter import STARTER_MODELS
from foodwatch.text.sentences import split_sentences

SICK_SENTENCE = "I got food poisoning from the oysters."
SICK = f"The room was loud 😀. {SICK_SENTENCE} Parking was easy."
FINE = "We liked the curry a lot. Parking was easy."
ODD = [
    "",
    " \n",
    "!!!",
    "🤮",
    "\u200b",
    "料理は冷たかった。",
    "x" * 5000,
    "Parking was easy. " * 3000,
]

MODELS = [f"starter {name}" for name in STARTER_MODELS] + [
    f"trained {name}" for name in registry.MODEL_NAMES
]


@pytest.fixture(params=MODELS)
def model(request, starter, trained):
    origin, name = request.param.split()
    return starter(name) if origin == "starter" else registry.load(trained(name))


def test_it_flags_illness_and_highlights_the_sentence(model):
    sick, fine = model.predict([SICK, FINE])
    assert sick.is_sick
    assert [SICK[start:end] for start, end in sick.highlight_spans] == [SICK_SENTENCE]
    assert not fine.is_sick
    assert fine.sentences == ()


def test_explain_gives_the_same_scores_and_every_sentence(model):
    texts = [SICK, FINE, *ODD]
    for text, brief, full in zip(texts, model.predict(texts), model.explain(texts), strict=True):
        assert 0 <= full.score == brief.score <= 1
        assert full.is_sick == brief.is_sick == (full.score >= model.threshold)
        assert [(each.start, each.end) for each in full.sentences] == split_sentences(text)
        assert all(0 <= each.score <= 1 for each in full.sentences)
        assert bool(full.highlights) == bool(text.strip())


def test_a_review_scores_the_same_alone_and_in_any_batch(model):
    texts = ["good food", "poisoning", SICK, "", FINE * 9, "sick", SICK + " We vomited.", "\u200b"]
    for text, in_batch in zip(texts, model.explain(texts), strict=True):
        (alone,) = model.explain([text])
        assert alone.score == pytest.approx(in_batch.score, abs=1e-5)
        assert alone.highlight_spans == in_batch.highlight_spans


def test_an_empty_batch(model):
    assert model.predict([]) == model.explain([]) == []


@pytest.mark.parametrize("name", registry.MODEL_NAMES)
def test_a_bundle_is_the_same_model_after_it_has_been_stored(name, trained, tmp_path):
    bundle = trained(name)
    bundle.write(tmp_path)
    stored = ModelBundle.read(tmp_path)
    assert stored.version == bundle.version
    assert registry.load(stored).explain([SICK]) == registry.load(bundle).explain([SICK])
    assert {path.suffix for path in tmp_path.iterdir()} <= {".json", ".safetensors", ".onnx"}
