"""Changing the champion. The next `score` then rescores the queue's window."""

from foodwatch.errors import FoodwatchError
from foodwatch.pipeline import versions as model_versions
from foodwatch.pipeline.workspace import Workspace
from foodwatch.store import versions
from foodwatch.store.database import Lock
from foodwatch.store.versions import ModelVersion


def promote(workspace: Workspace, version: ModelVersion, promoted_by: str) -> ModelVersion:
    model_versions.load(workspace, version)  # a damaged version must not stop the daily job
    with workspace.database.write(Lock.MODELS) as connection:
        if versions.standing_promotions(connection)[-1].model_version != version.model_version:
            versions.add_promotion(connection, version.model_version, promoted_by)
        return model_versions.settle_champion(connection, workspace.settings.threshold)


def roll_back(workspace: Workspace) -> ModelVersion:
    """Undoes the last promotion, and returns the champion from before it."""
    with workspace.database.write(Lock.MODELS) as connection:
        promotions = versions.standing_promotions(connection)
        if len(promotions) < 2:
            raise FoodwatchError("There is no promotion to undo: this is the first champion.")
        versions.undo_promotion(connection, promotions[-1].promotion_id)
        return model_versions.settle_champion(connection, workspace.settings.threshold)
