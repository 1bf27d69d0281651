"""Print evaluations for a person to read."""

from collections.abc import Iterable

import numpy as np
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from mien.cli.messages import readable
from mien.learning.evaluation import Evaluation

_LARGEST_MATRIX = 16
_MOST_MISTAKES = 10
_UNLIMITED = 10_000


def print_evaluations(results: list[Evaluation]) -> None:
    """What was tested, the methods side by side, each label, and what was taken for what."""
    # A line that wraps is better than a number that is cut to fit.
    console = Console(width=_UNLIMITED, markup=False, emoji=False, highlight=False)
    first = results[0]
    who = {0: "", 1: " of one person"}.get(first.people, f" of {first.people:,} people")
    console.print(
        f"{first.n:,} samples{who}, {len(first.labels)} labels, {len(first.skipped):,} skipped; "
        f"{first.split}, {len(first.fold_accuracies)} folds"
    )
    for note in first.notes:
        console.print(readable(note))
    for title, table in [
        ("", _overall(results)),
        ("Each label's accuracy", _classes(results)),
        *(_confusion(result) for result in results),
    ]:
        console.print(f"\n{title}" if title else "")
        console.print(table)


def _overall(results: list[Evaluation]) -> Table:
    rows = (
        [
            result.method,
            _percent(result.accuracy),
            f"{_percent(min(result.fold_accuracies))} to {_percent(max(result.fold_accuracies))}",
            _percent(result.balanced_accuracy),
            f"{result.mcc:.3f}",
            _percent(result.unlabelled),
        ]
        for result in results
    )
    return _table(["method", "accuracy", "folds", "balanced", "MCC", "no label in use"], rows)


def _classes(results: list[Evaluation]) -> Table:
    rows = (
        [label, f"{scores.n:,}", *(_percent(result.classes[label].recall) for result in results)]
        for label, scores in results[0].classes.items()
    )
    return _table(["label", "samples", *(result.method for result in results)], rows)


def _confusion(result: Evaluation) -> tuple[str, Table]:
    labels, counts = result.labels, result.confusion
    if len(labels) <= _LARGEST_MATRIX:
        rows = ([label, *map(str, row)] for label, row in zip(labels, counts, strict=True))
        title = f"{result.method}: true labels down, answers across"
        return title, _table(["", *labels], rows)
    mistakes = [(true, answer) for true, answer in np.argwhere(counts) if true != answer]
    worst = sorted(mistakes, key=lambda cell: -counts[cell])[:_MOST_MISTAKES]
    rows = ([labels[true], labels[answer], str(counts[true, answer])] for true, answer in worst)
    title = f"{result.method}: the commonest mistakes (--json has the whole matrix)"
    return title, _table(["label", "taken for", "samples"], rows)


def _table(header: list[str], rows: Iterable[list[str]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for place, name in enumerate(header):
        table.add_column(Text(readable(name)), justify="right" if place else "left")
    for row in rows:
        table.add_row(*(Text(readable(cell)) for cell in row))
    return table


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.1%}"
