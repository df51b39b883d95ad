from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from foodwatch.models import registry
from foodwatch.models.bag_of_words import INVERSE_PENALTY
from foodwatch.models.examples import labels_of, split_reviews, texts_of
from foodwatch.models.interface import TrainingOptions
from foodwatch.models.vocabulary import Vocabulary
from foodwatch.text.tokens import words


@pytest.mark.parametrize(
    ("text", "kwrd1", "kwrd2"),
    [
        ("FOOD POISONING!", True, True),
        ("Their foods poisoned us", True, True),
        ("Great food. Poisoning is unlikely.", False, False),
        ("Vomiting all night", False, True),
        ("I am sick.never again", False, True),
        ("diarrhea", False, True),
        ("It made me homesick for seafood", False, False),
    ],
)
def test_keyword_rules(starter, text, kwrd1, kwrd2):
    assert starter("kwrd1").predict([text])[0].is_sick is kwrd1
    assert starter("kwrd2").predict([text])[0].is_sick is kwrd2


def test_lr_bow_equals_the_plain_scikit_learn_pipeline(invent):
    reviews = invent(90)
    model = registry.load(registry.train("lr-bow", reviews, TrainingOptions(min_term_businesses=1)))
    training = split_reviews(reviews, seed=0).training
    tfidf = TfidfVectorizer(
        tokenizer=words, token_pattern=None, ngram_range=(1, 3), sublinear_tf=True
    )
    regression = LogisticRegression(C=INVERSE_PENALTY, tol=1e-6, max_iter=1000)
    regression.fit(tfidf.fit_transform(texts_of(training)), labels_of(training))

    texts = [*texts_of(invent(20, seed=1)), "", "food unheard poisoning poisoning", "zzz"]
    expected = regression.decision_function(tfidf.transform(texts))
    np.testing.assert_allclose(model.logits(texts), expected, atol=1e-3)


def test_a_word_from_too_few_businesses_is_in_no_vocabulary(invent):
    reviews = [replace(review, business_id=f"b{i % 9}") for i, review in enumerate(invent(90))]
    named = [
        replace(review, text=f"{review.text} Zebulon") if review.business_id < "b4" else review
        for review in reviews
    ]
    assert "zebulon" in Vocabulary.learn(named, 4).words
    assert "zebulon" not in Vocabulary.learn(named, 5).words
