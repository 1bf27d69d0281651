"""What the commands that read labelled files show: progress, and the files that were skipped."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from mien.cli.messages import print_error
from mien.learning.samples import Skipped

Data = Annotated[
    str,
    typer.Argument(
        metavar="DATA",
        help="A folder for each label (LABEL/FILE or LABEL/PERSON/FILE), "
        "or a CSV with path, label and perhaps person.",
    ),
]
Network = Annotated[
    str | None, typer.Option(metavar="ID", help="pretrained-cnn's network: a hub id or a folder.")
]

_MOST_LISTED = 20


@contextmanager
def progress_bar(description: str = "Reading faces") -> Iterator[Callable[[int, int], None]]:
    """A function to call with how many are done, and of how many. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def print_skipped(skipped: Sequence[Skipped]) -> None:
    """Each file with its reason, on standard error. A long list is cut short."""
    for path, reason in skipped[:_MOST_LISTED]:
        print_error(f"skipped {path}: {reason}")
    if len(skipped) > _MOST_LISTED:
        print_error(f"skipped {len(skipped) - _MOST_LISTED:,} more")
