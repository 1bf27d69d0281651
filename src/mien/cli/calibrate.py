"""`mien calibrate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mien.cli.messages import print_error, readable
from mien.cli.options import End, Start, with_settings
from mien.core.atomic import InputGuard, check_own_kind
from mien.core.settings import Settings
from mien.measures.calibration import Calibration
from mien.workflows.calibrate import calibrate as take_calibration


@with_settings
def calibrate(
    *,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT", help="A photo or clip of one person at rest, looking into the lens."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The calibration, as JSON.")],
    start: Start = None,
    end: End = None,
    settings: dict[str, Any],
) -> None:
    """Save a person's resting face and gaze, for --calibration."""
    InputGuard([source]).check(output)
    check_own_kind(output, Calibration.load)
    calibration = take_calibration(source, start, end, **settings)
    calibration.save(output)
    typer.echo(readable(f"{output}: the resting face in {source}"))
    if calibration.gaze is None and Settings(**settings).has_irises:
        print_error("the eyes are not on the lens, so this calibration leaves gaze as it is")
    if calibration.neutral["smile"] > 0.9:
        print_error("this face is smiling, so with this calibration such a smile reads as rest")
