"""Whether one model is better than another, or only luckier."""

from collections.abc import Sequence

import numpy as np

from foodwatch.evaluation.bootstrap import Bootstrap
from foodwatch.evaluation.metrics import Floats
from foodwatch.evaluation.sample import Sample
from foodwatch.records import LabelledReview, Metric, Prediction


def compare(
    reviews: Sequence[LabelledReview],
    first: Sequence[Prediction],
    second: Sequence[Prediction],
    *,
    seed: int = 0,
) -> list[Metric]:
    """The first model's review metrics minus the second's, both read on the same resamples."""
    sample = Sample(reviews)
    of_first, of_second = sample.statistic(first), sample.statistic(second)

    def difference(counts: Floats) -> dict[str, Floats]:
        subtracted = of_second(counts)
        return {name: values - subtracted[name] for name, values in of_first(counts).items()}

    metrics = []
    for name, estimate in Bootstrap(seed).estimate(difference, sample.cells).items():
        ahead, behind = np.mean(estimate.resampled > 0), np.mean(estimate.resampled < 0)
        notes = [f"The first model is ahead in {ahead:.1%} of resamples, behind in {behind:.1%}."]
        metrics.append(
            estimate.as_metric("review", name, len(sample.rows), "a model flagged nothing", notes)
        )
    return metrics
