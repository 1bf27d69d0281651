"""`mien train-tracker`."""

from pathlib import Path
from typing import Annotated

import typer

from mien.cli.learning_output import progress_bar
from mien.cli.messages import print_error, readable
from mien.core.atomic import check_own_kind
from mien.tracking.clm.experts import Experts


def train_tracker(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Photos, each with a .pts file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="For --tracker.")],
) -> None:
    """Train the constrained local model on landmarks of your own."""
    from mien.learning import tracker_training

    check_own_kind(output, Experts.load)
    with progress_bar("Training") as progress:
        trained = tracker_training.train_tracker(folder, progress)
    trained.experts.save(output)
    for problem in trained.skipped:
        print_error(f"skipped {problem}")
    typer.echo(readable(f"{output}: trained on {trained.faces:,} faces; use it with --tracker"))
