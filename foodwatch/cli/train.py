"""Training a model on labelled files."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from foodwatch.cli.common import ColumnMap, Db, Seed, StratumSizes, labelled_reviews, workspace_at


class Preset(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


TrainingPreset = Annotated[
    Preset, typer.Option("--preset", help="`paper`: split, train and tune as the paper does.")
]
Vectors = Annotated[
    str | None,
    typer.Option(
        metavar="SOURCE",
        help="Word vectors: a word2vec file, a huggingface.co model, or `reviews` to train them.",
    ),
]
FreezeVectors = Annotated[bool, typer.Option(help="Quicker: leave word vectors as they start.")]
Device = Annotated[str, typer.Option(help="auto, cpu or cuda.")]


def train(
    model: Annotated[str, typer.Argument(help="Such as lr-bow, mil-sigmoid or mil-cascade.")],
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Labelled reviews.")],
    seed: Seed = 0,
    device: Device = "auto",
    epochs: Annotated[int | None, typer.Option(min=1, help="Default: the model's own.")] = None,
    base: Annotated[
        str | None, typer.Option(help="A pretrained encoder: its huggingface.co name or folder.")
    ] = None,
    sentence_labels: Annotated[
        bool, typer.Option(help="Also learn from labelled sentences (mil-cascade).")
    ] = True,
    checkpoints: Annotated[
        Path | None, typer.Option(help="A folder from which an interrupted training resumes.")
    ] = None,
    preset: TrainingPreset = Preset.DEFAULT,
    vectors: Vectors = None,
    freeze_vectors: FreezeVectors = False,
    column_map: ColumnMap = None,
    strata: StratumSizes = None,
    db: Db = None,
) -> None:
    """Train a model and register the new version."""
    from foodwatch.models.interface import TrainingOptions
    from foodwatch.models.registry import check_name
    from foodwatch.pipeline.train import train as train_step

    check_name(model)
    options = TrainingOptions(
        seed=seed,
        device=device,
        epochs=epochs,
        base=base,
        use_sentence_labels=sentence_labels,
        checkpoints=checkpoints,
        preset=preset.value,
        vectors=vectors,
        freeze_vectors=freeze_vectors,
    )
    reviews = labelled_reviews(files, column_map, strata)
    with workspace_at(db) as workspace:
        version = train_step(workspace, model, reviews, options)
    print(
        f"Registered {version}, with threshold {version.threshold:.3f}.\n"
        f"Measure it:           foodwatch evaluate FILE --model {version} --model champion\n"
        f"Make it the champion: foodwatch models promote {version}"
    )
