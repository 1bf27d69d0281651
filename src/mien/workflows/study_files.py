"""Write a study as a page, and its numbers as CSV files beside it."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from mien.core.atomic import atomic_path
from mien.drawing.study_plots import COLOURS, Line, plot_confusion, plot_curves
from mien.learning.studies import Curve
from mien.learning.study_designs import Design
from mien.outputs.formulas import guarded
from mien.outputs.page import write_page


def tables_beside(page: Path) -> tuple[Path, Path]:
    """Where the curves' numbers go, and the confusion matrices'."""
    return page.with_suffix(".csv"), page.with_suffix(".confusion.csv")


def write_study_tables(page: Path, curves: list[Curve]) -> None:
    """A row for each draw, and a row for each cell of each confusion matrix."""
    draws: list[dict[str, Any]] = [
        {
            "curve": curve.condition.name,
            curve.condition.grows: point.size,
            "draw": draw,
            "accuracy": accuracy,
            "chance": point.chance,
            "kept_apart": curve.condition.apart.value,
            "optimistic": curve.condition.apart.optimistic,
        }
        for curve in curves
        for point in curve.points
        for draw, accuracy in enumerate(point.accuracies)
    ]
    cells: list[dict[str, Any]] = [
        {
            "curve": curve.condition.name,
            "truth": curve.scores.labels[row],
            "answer": curve.scores.labels[column],
            "count": int(count),
        }
        for curve in curves
        for (row, column), count in np.ndenumerate(curve.scores.confusion)
    ]
    for path, rows in zip(tables_beside(page), (draws, cells), strict=True):
        table = pa.table({name: _column(name, [row[name] for row in rows]) for name in rows[0]})
        with atomic_path(path) as draft, draft.open("wb") as file:
            pyarrow.csv.write_csv(table, file)


def _column(name: str, values: list[Any]) -> pa.Array:
    if not isinstance(values[0], str):
        return pa.array(values)
    # A label comes from a folder's name, which need not be UTF-8.
    return guarded(name, pa.array(v.encode(errors="backslashreplace").decode() for v in values))


def write_study_page(
    page: Path, study: str, design: Design, curves: list[Curve], *, method: str, data: str
) -> None:
    """The curves, their table, the confusion matrices, and the published figures."""
    lines = [
        Line(
            curve.condition.name + (" (optimistic)" if curve.condition.apart.optimistic else ""),
            [point.size for point in curve.points],
            [point.mean for point in curve.points],
            [point.spread for point in curve.points],
        )
        for curve in curves
    ]
    chance = {point.size: point.chance for curve in curves for point in curve.points}
    across = "expressions" if curves[0].condition.grows == "labels" else "people"
    write_page(
        page,
        "study.html",
        study=study,
        method=method,
        data="/".join(Path(data).resolve().parts[-2 if Path(data).is_file() else -1 :]),
        samples=design.samples,
        people=len(set(design.samples.people)),
        notes=design.notes,
        curves=curves,
        across=across,
        chance=chance,
        chart=plot_curves(lines, chance, across),
        matrices=[
            plot_confusion(curve.scores.labels, curve.scores.confusion, colour)
            for curve, colour in zip(curves, COLOURS, strict=False)
        ],
        colours=COLOURS,
        labels=sorted({label for curve in curves for label in curve.scores.labels}),
        tables=[path.name for path in tables_beside(page)],
    )
