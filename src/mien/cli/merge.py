"""`mien merge`."""

from pathlib import Path
from typing import Annotated

import typer

from mien.cli.messages import print_error, readable


def merge(
    table: Annotated[Path, typer.Argument(metavar="TABLE", help="A table from mien analyze.")],
    gaze_file: Annotated[
        Path,
        typer.Argument(
            metavar="GAZE_FILE",
            help="From Pupil Core, Pupil Neon or Tobii Pro Lab, or any CSV or TSV with timestamps.",
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The joined table: .csv, .parquet or .jsonl.")
    ],
    offset: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            help="The video's time at the tracker's first sample; negative if the tracker "
            "started first.",
        ),
    ] = 0.0,
    origin: Annotated[
        float | None,
        typer.Option(
            metavar="TIMESTAMP",
            help="The tracker's timestamp that --offset places, if not its first.",
        ),
    ] = None,
    source: Annotated[
        str | None, typer.Option(help="The video to join to, if the table has several.")
    ] = None,
    recording: Annotated[
        str | None, typer.Option(help="The recording to join, if the export has several.")
    ] = None,
    time_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The tracker's column of timestamps.")
    ] = None,
    time_unit: Annotated[
        str | None, typer.Option(metavar="s|ms|us|ns", help="The unit of its timestamps.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Join this column, not the usual ones. Repeat for more."),
    ] = None,
    max_gap: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="Samples further apart leave a gap. By default, one lost sample does.",
        ),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Pupil Core's samples below this are not data.")
    ] = 0.6,
    prefix: Annotated[str, typer.Option(help="Starts each joined column's name.")] = "tracker_",
) -> None:
    """Join an eye tracker's export to a table, by time."""
    from mien.workflows.merge import merge as join

    merged = join(
        table,
        gaze_file,
        output,
        offset=offset,
        origin=origin,
        source=source,
        recording=recording,
        time_column=time_column,
        time_unit=time_unit,
        columns=column,
        max_gap=max_gap,
        min_confidence=min_confidence,
        prefix=prefix,
    )
    first, last = merged.span
    rows = f"{merged.matched} of {len(merged.table)} rows have a valid sample"
    typer.echo(readable(f"{output}: {len(merged.columns)} columns added; {rows}"))
    typer.echo(f"{merged.tracker}, from {first:.3f} to {last:.3f} s of the video")
    if not merged.matched:
        print_error("no row has a valid sample; check --offset, --time-unit and --max-gap")
