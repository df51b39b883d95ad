"""Training a model on labelled reviews, and registering the new version."""

from collections.abc import Sequence

from foodwatch.models import registry
from foodwatch.models.interface import TrainingOptions
from foodwatch.pipeline import labels, versions
from foodwatch.pipeline.workspace import Workspace
from foodwatch.records import LabelledReview
from foodwatch.store.database import Lock
from foodwatch.store.versions import ModelVersion, Origin


def train(
    workspace: Workspace, name: str, reviews: Sequence[LabelledReview], options: TrainingOptions
) -> ModelVersion:
    """The champion stays as it is until a person promotes the new version."""
    versions.register_starters(workspace)
    bundle = registry.train(name, reviews, options)
    with workspace.database.write(Lock.MODELS, Lock.TRIAGE) as connection:
        version = versions.register(connection, bundle, Origin.TRAINED)
        labels.note_training(connection, version, reviews)
    return version
