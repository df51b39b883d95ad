"""`rev-cnn` and `rev-rnn`: trained and stored as the multiple-instance networks are."""

from dataclasses import replace

from foodwatch.models.base import BoolArray, FloatArray, Model, SplitReviews
from foodwatch.models.mil import MilModel


class WholeReviewModel(MilModel):
    """Its network has no view of sentences, so it reads each as if it were a review."""

    schedule = replace(MilModel.schedule, learning_rate=3e-3)

    def score_sentences(self, reviews: SplitReviews) -> list[FloatArray]:
        return Model.score_sentences(self, reviews)

    def highlight(self, sentence_scores: FloatArray) -> BoolArray:
        return Model.highlight(self, sentence_scores)
