"""Run one of the published studies, and write its page and its numbers."""

import os
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Any

from mien.core.atomic import InputGuard
from mien.core.errors import OutputError, SettingsError
from mien.learning.datasets import read_dataset
from mien.learning.evaluation import as_method
from mien.learning.extraction import Progress, extract
from mien.learning.method import Method
from mien.learning.samples import Dataset, Skipped
from mien.learning.studies import Curve, measure_curves
from mien.learning.study_designs import DESIGNS
from mien.outputs.page import check_page_path
from mien.workflows.study_files import tables_beside, write_study_page, write_study_tables


@dataclass(frozen=True)
class Experiment:
    """`files` are those written: the page, the curves' numbers and the confusion matrices'."""

    curves: list[Curve]
    notes: list[str]
    skipped: list[Skipped]
    files: list[Path]


def run_experiment(
    study: str,
    data: str | os.PathLike[str],
    output: str | os.PathLike[str],
    method: str | Method = "signature-svm",
    *,
    within_bursts: bool = False,
    draws: int = 10,
    seed: int = 0,
    network: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Experiment:
    """`study` is `identity`, `expression` or `classes`. The other keywords are `Analyzer`'s.

    `within_bursts` lets one sitting's or clip's frames fall on both sides, as the paper does.
    """
    if study not in DESIGNS:
        raise SettingsError(f"no study is called {study!r}; there are: {', '.join(DESIGNS)}")
    if not isinstance(draws, Integral) or draws < 2:
        raise SettingsError(f"draws must be a whole number from 2 up, not {draws!r}")
    page, chosen, dataset = Path(output), as_method(method, network), read_dataset(data)
    check_page_path(page)
    files = [page, *tables_beside(page)]
    _refuse_inputs(files, dataset)

    samples = extract(dataset, [chosen.features], progress, **settings)
    design = DESIGNS[study](samples, within_bursts)
    curves = measure_curves(design, chosen, draws, seed, progress)
    write_study_tables(page, curves)
    write_study_page(page, study, design, curves, method=chosen.name, data=dataset.name)
    return Experiment(curves, design.notes, design.samples.skipped, files)


def _refuse_inputs(outputs: list[Path], dataset: Dataset) -> None:
    for output in outputs:
        if output.is_dir():
            raise OutputError(output, "is a folder")
    InputGuard([dataset.name, *(item.path for item in dataset.items)]).check(*outputs)
