"""`mien report`."""

from pathlib import Path
from typing import Annotated

import typer

from mien.cli.messages import readable
from mien.pipeline.recording import Recording


def report(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="A table from mien or from OpenFace.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The page: .html.")],
) -> None:
    """Write a page with a summary and timelines for each face."""
    Recording.load(table).report(output)
    typer.echo(readable(f"{output}: the report on {table}"))
