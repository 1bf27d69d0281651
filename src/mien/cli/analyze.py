"""`mien analyze` and `mien demo`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mien.cli.messages import readable
from mien.cli.options import End, Start, with_settings
from mien.core.errors import SettingsError
from mien.core.settings import Settings
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.stages import chosen_measures


@with_settings
def analyze(
    *,
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Photos, videos and folders.")
    ],
    output: Annotated[
        str,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .csv, .parquet or .jsonl; or FOLDER/ for one each.",
        ),
    ],
    format: Annotated[
        str | None,
        typer.Option(metavar="csv|parquet|jsonl|openface", help="If OUT's name does not say it."),
    ] = None,
    render: Annotated[
        Path | None, typer.Option(help="A marked-up copy: a file for one input, or a folder.")
    ] = None,
    events: Annotated[
        Path | None, typer.Option(help="A second table, of blinks, smiles, nods and so on.")
    ] = None,
    start: Start = None,
    end: End = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Processes. If not given, as many as help.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster's workers.")
    ] = None,
    settings: dict[str, Any],
) -> None:
    """Write a table with a row for each face in each frame."""
    from mien.cli.progress import TerminalObserver
    from mien.workflows.batch.job import BatchJob
    from mien.workflows.batch.layout import Layout

    if workers is not None and scheduler is not None:
        raise SettingsError("a cluster has workers of its own; give --workers or --scheduler")
    if Layout(output, format).openface:
        settings = _for_openface(settings)
    observer = TerminalObserver()
    job = BatchJob(Analyzer(**settings), start, end, observer, workers, scheduler)
    with observer:
        summary = job.run(inputs, output, render, events, format)
    observer.conclude(summary, output)


def _for_openface(settings: dict[str, Any]) -> dict[str, Any]:
    """Its table always has the pose and 68 landmarks."""
    if settings["landmarks"] not in (None, 68):
        raise SettingsError(f"OpenFace's table has 68 landmarks, not {settings['landmarks']}")
    return settings | {"landmarks": 68, "measure": ["pose", *chosen_measures(Settings(**settings))]}


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write to.")] = Path(
        "mien-demo"
    ),
) -> None:
    """Analyze the shipped samples: a table, a marked-up picture and a marked-up clip."""
    from mien.cli.progress import TerminalObserver
    from mien.workflows.demo import CLIP, PHOTO, TABLE, run_demo

    observer, analyzer = TerminalObserver(), Analyzer()
    with observer:
        summary = run_demo(analyzer, output, observer)
    observer.conclude(summary, output / TABLE)
    typer.echo(readable(f"Look at {output / PHOTO}.marked.jpg and {output / CLIP}.marked.mp4"))
