"""`mien experiment`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from mien.cli.learning_output import Data, Network, print_skipped, progress_bar
from mien.cli.messages import readable
from mien.cli.options import with_settings
from mien.learning.methods import METHODS


class Study(StrEnum):
    IDENTITY = "identity"
    EXPRESSION = "expression"
    CLASSES = "classes"


@with_settings
def experiment(
    *,
    study: Annotated[
        Study,
        typer.Argument(
            case_sensitive=False,
            help="Tell people apart; tell expressions apart on known and unseen people; "
            "or tell more and more expressions apart.",
        ),
    ],
    data: Data,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The page: .html. CSV files go beside it.")
    ],
    method: Annotated[
        str, typer.Option(metavar="M", help=f"One of {', '.join(METHODS)}.")
    ] = "signature-svm",
    within_bursts: Annotated[
        bool,
        typer.Option(
            "--within-bursts",
            help="Teach and test on one sitting's or clip's frames, as the paper does. Optimistic.",
        ),
    ] = False,
    draws: Annotated[int, typer.Option(metavar="N", help="Random draws for each point.")] = 10,
    network: Network = None,
    settings: dict[str, Any],
) -> None:
    """Repeat a published study on your data, as a page of curves and confusion matrices."""
    from mien.workflows.experiment import run_experiment

    settings.update(within_bursts=within_bursts, draws=draws, network=network)
    with progress_bar("Experimenting") as progress:
        result = run_experiment(study.value, data, output, method, progress=progress, **settings)
    print_skipped(result.skipped)
    for note in result.notes:
        typer.echo(readable(note))
    for curve in result.curves:
        last, condition = curve.points[-1], curve.condition
        caution = " (optimistic)" if condition.apart.optimistic else ""
        score = f"{last.mean:.1%} with {last.size} {condition.grows}"
        typer.echo(readable(f"{condition.name}: {score}{caution}"))
    typer.echo(readable(f"Wrote {', '.join(map(str, result.files))}"))
