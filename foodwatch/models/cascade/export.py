"""The fine-tuned transformer as an 8-bit ONNX file, which scoring runs without `transformers`."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn


def export_quantised(transformer: nn.Module) -> bytes:
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder, _quiet():
        full, quantised = Path(folder, "full.onnx"), Path(folder, "quantised.onnx")
        torch.onnx.export(
            transformer,
            (torch.ones((1, 8), dtype=torch.int64),),
            full,
            input_names=["ids"],
            output_names=["states"],
            dynamic_axes={"ids": {1: "tokens"}},
            dynamo=False,
        )
        # Without the reduced range, sums overflow on x86 processors that lack VNNI.
        quantize_dynamic(full, quantised, per_channel=True, reduce_range=True)
        return quantised.read_bytes()


@contextmanager
def _quiet() -> Iterator[None]:
    """Both tools say a great deal that a user can do nothing about, some on the root logger."""
    # Logging to a root logger without handlers gives it one, which then repeats our progress.
    placeholder = logging.NullHandler()
    logging.root.addHandler(placeholder)
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
        logging.root.removeHandler(placeholder)
