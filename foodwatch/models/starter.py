"""The models that ship in the package, with the figures measured when they were built."""

import json
from pathlib import Path

from foodwatch.models.bundle import MANIFEST_FILE, ModelBundle
from foodwatch.records import Metric

STARTER_MODELS = ("kwrd1", "kwrd2", "lr-bow", "mil-sigmoid", "mil-cascade")
STARTER_LABEL_SET = "starter (model-labelled)"
STARTER_FOLDER = Path(__file__).with_name("weights")
METRICS_FILE = "metrics.json"


def starter_bundles() -> list[ModelBundle]:
    folders = (STARTER_FOLDER / name for name in STARTER_MODELS)
    return [ModelBundle.read(folder) for folder in folders if (folder / MANIFEST_FILE).exists()]


def starter_metrics(model: str) -> list[Metric]:
    path = STARTER_FOLDER / model / METRICS_FILE
    return [Metric(**row) for row in json.loads(path.read_bytes())] if path.exists() else []
