"""`mien analyze` and `mien demo`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mien.cli.messages import readable
from mien.cli.options import End, Start, with_settings
from mien.pipeline.analyzer import Analyzer


@with_settings
def analyze(
    *,
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Photos, videos and folders.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The table: .csv, .parquet or .jsonl.")
    ],
    render: Annotated[
        Path | None, typer.Option(help="A marked-up copy: a file for one input, or a folder.")
    ] = None,
    events: Annotated[
        Path | None, typer.Option(help="A second table, of blinks, smiles, nods and so on.")
    ] = None,
    start: Start = None,
    end: End = None,
    settings: dict[str, Any],
) -> None:
    """Write a table with a row for each face in each frame."""
    from mien.cli.progress import TerminalObserver
    from mien.workflows.batch import BatchJob

    observer = TerminalObserver()
    job = BatchJob(Analyzer(**settings), start, end, observer)
    with observer:
        summary = job.run(inputs, output, render, events)
    observer.conclude(summary, output)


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
