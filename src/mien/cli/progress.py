"""Show how a batch is going, and how it went."""

import sys
import time
from pathlib import Path
from typing import Self

import typer

from mien.cli.messages import print_error, readable
from mien.core.errors import FileError
from mien.workflows.batch.job import Observer, Summary


class TerminalObserver(Observer):
    """Prints problems as they come, and shows a progress bar if someone is watching."""

    def __init__(self) -> None:
        self._began = time.monotonic()
        self._bar = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn

            self._bar = Progress(
                TextColumn("{task.description}", markup=False),
                BarColumn(),
                *Progress.get_default_columns()[2:],
                console=Console(stderr=True),
                transient=True,
                refresh_per_second=4,
                speed_estimate_period=600,
            )
            self._task = self._bar.add_task("", total=None)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def advanced(self, source: str, share: float) -> None:
        if self._bar:
            name = readable(Path(source).name)[-40:]
            self._bar.update(self._task, description=name, completed=share, total=1)

    def failed(self, problem: FileError) -> None:
        print_error(problem)

    def conclude(self, summary: Summary, table: Path | str) -> None:
        """Print one line, and end with status 1 if any input was bad."""
        if summary.files:
            reused = f" ({summary.reused} from an earlier run)" if summary.reused else ""
            events = "" if summary.events is None else f"{_count(summary.events, 'event')}, "
            bad = f"; {_count(len(summary.problems), 'problem')}" if summary.problems else ""
            typer.echo(
                f"{readable(table)}: {_count(summary.rows, 'row')} "
                f"from {_count(summary.files, 'file')}{reused}, {_count(summary.faces, 'face')} "
                f"in {_count(summary.frames, 'frame')} "
                f"({summary.frames_without_face:,} with none), {events}"
                f"in {time.monotonic() - self._began:.1f} s{bad}"
            )
            if summary.parts_kept_in:
                kept = (
                    f"{summary.parts_kept_in} is kept, so the same command redoes only the bad ones"
                )
                typer.echo(readable(kept))
        else:
            print_error(f"nothing could be read, so {table} was not written")
        if summary.problems or not summary.files:
            raise typer.Exit(1)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
