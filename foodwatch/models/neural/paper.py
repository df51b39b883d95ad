"""The `paper` preset: training as Karamanolakis, Hsu and Gravano (2019) describe it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from foodwatch.models.interface import TrainingOptions
from foodwatch.models.neural.fitting import Schedule, fit
from foodwatch.models.neural.stopping import EarlyStopping
from foodwatch.text.encoding import IntArray

PATIENCE = 10
SENTIMENT_RATE = 0.005


@dataclass(frozen=True)
class PaperSchedule(Schedule):
    """Adadelta at a constant rate."""

    epochs: int = 50
    batch_size: int = 200
    learning_rate: float = 1.0
    """The paper gives a rate for sentiment only. At 1, Adadelta is as its author defined it."""
    fewest_steps: int = 0
    weight_decay: float = 1e-5
    """L2, on the classifier alone. The paper does not give its strength."""
    largest_gradient: ClassVar[float] = math.inf

    def optimizer(self, parameters: Iterable[Any]) -> torch.optim.Optimizer:
        return torch.optim.Adadelta(parameters, lr=self.learning_rate)

    def rate_share(self, progress: float) -> float:
        return 1.0


def fit_as_published(
    name: str,
    network: nn.Module,
    loss_of: Callable[[IntArray], Tensor],
    sizes: IntArray,
    data: Iterable[NDArray[Any]],
    schedule: PaperSchedule,
    options: TrainingOptions,
    held_out: int,
) -> None:
    """As `fit`, but the last `held_out` examples only tell it when to stop."""
    learned_from = len(sizes) - held_out
    rows = learned_from + np.argsort(sizes[learned_from:], kind="stable")
    batches = np.array_split(rows, math.ceil(held_out / schedule.batch_size))

    def validation_loss() -> float:
        return sum(loss_of(batch).item() * len(batch) for batch in batches) / held_out

    groups = [
        {
            "params": [value],
            "weight_decay": schedule.weight_decay * key.endswith("classifier.weight"),
        }
        for key, value in network.named_parameters()
    ]
    stopping = EarlyStopping(network, validation_loss, PATIENCE)
    fit(name, network, loss_of, sizes[:learned_from], data, schedule, options, groups, stopping)
