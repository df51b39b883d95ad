"""The precision-recall plot."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from foodwatch.errors import FoodwatchError
from foodwatch.evaluation.metrics import Ranking
from foodwatch.evaluation.sample import Sample
from foodwatch.records import LabelledReview, Prediction

FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, which colour-blind readers can tell apart; the markers differ too.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP"
GREY = "#8a8a8a"
F1_CONTOURS = (0.2, 0.4, 0.6, 0.8, 0.9)


def plot_precision_recall(
    reviews: Sequence[LabelledReview],
    predictions_by_model: Mapping[str, Sequence[Prediction]],
    path: Path,
) -> None:
    """Draw each model's weighted curve, with a marker at its own threshold."""
    if path.suffix.lower() not in FORMATS:
        raise FoodwatchError(f"Cannot draw {path}: end its name with one of {', '.join(FORMATS)}.")
    sample = Sample(reviews)
    figure = Figure(figsize=(7, 6.5), dpi=150, layout="constrained")
    axes = figure.add_subplot()
    _draw_frame(axes, sample)
    styles = zip(cycle(COLOURS), cycle(MARKERS))
    for (model, predictions), style in zip(predictions_by_model.items(), styles, strict=False):
        _draw_model(axes, sample, model, predictions, *style)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    try:
        figure.savefig(path)
    except OSError as error:
        raise FoodwatchError(f"Cannot write {path} ({error.strerror}): choose another.") from error


def _draw_frame(axes: Axes, sample: Sample) -> None:
    for f1 in F1_CONTOURS:
        lowest = f1 / (2 - f1)
        recall = np.linspace(lowest, 1, 200)
        axes.plot(recall, f1 * recall / (2 * recall - f1), ":", color=GREY, linewidth=0.7)
        axes.text(1.025, lowest, f"F1 {f1}", color=GREY, fontsize=8, verticalalignment="center")
    prevalence = np.average(sample.is_sick, weights=sample.weights)
    axes.set_title("Precision and recall", loc="left", fontweight="bold", pad=22)
    axes.text(
        0,
        1.02,
        f"{len(sample.rows):,} labelled reviews, {prevalence:.2%} Sick once weighted. "
        "A marker is a model at its threshold.",
        transform=axes.transAxes,
        fontsize=9,
    )
    axes.set_xlabel("Recall: share of Sick reviews that are flagged")
    axes.set_ylabel("Precision: share of flags that are Sick")
    axes.set(xlim=(0, 1.02), ylim=(0, 1.02))
    axes.spines[["top", "right"]].set_visible(False)


def _draw_model(
    axes: Axes,
    sample: Sample,
    model: str,
    predictions: Sequence[Prediction],
    colour: str,
    marker: str,
) -> None:
    ranking = Ranking(sample.is_sick, sample.scores(predictions))
    # A keyword rule scores 0 or 1: it is one point, with no threshold to move.
    if len(ranking.scores) > 2:
        curve = ranking.outcomes(sample.weights).rates()
        precision = np.append(curve["precision"][0], curve["precision"])
        axes.step(np.append(0, curve["recall"]), precision, color=colour, linewidth=1.6)
    point = sample.statistic(predictions)(np.ones(len(sample.rows)))
    axes.plot(
        point["recall"],
        point["precision"],
        marker,
        color=colour,
        markersize=9,
        markeredgecolor="white",
        zorder=3,
        label=f"{model}: F1 {point['f1']:.2f}, AUPR {point['aupr']:.2f}",
    )
