"""Ending a training once it no longer helps on held-out examples."""

import math
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import torch
from torch import nn


class EarlyStopping:
    def __init__(
        self, network: nn.Module, validation_loss: Callable[[], float], patience: int
    ) -> None:
        self._network = network
        self._validation_loss = validation_loss
        self._patience = patience
        self.state: dict[str, Any] = {"loss": math.inf, "weights": None, "epochs_since": 0}
        """The best epoch so far. A checkpoint holds it."""

    @property
    def is_due(self) -> bool:
        return bool(self.state["epochs_since"] >= self._patience)

    def end_epoch(self) -> None:
        self._network.eval()
        with torch.no_grad():
            loss = self._validation_loss()
        self._network.train()
        self.state["epochs_since"] += 1
        if loss < self.state["loss"]:
            weights = deepcopy(self._network.state_dict())
            self.state = {"loss": loss, "weights": weights, "epochs_since": 0}

    def restore_best(self) -> None:
        self._network.load_state_dict(self.state["weights"])
