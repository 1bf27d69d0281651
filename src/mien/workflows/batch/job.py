"""Photos, videos and folders to tables."""

import os
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from mien.core.atomic import InputGuard
from mien.core.errors import FileError, OutputError, SettingsError
from mien.media.inputs import check_span, find_inputs, guess_seconds
from mien.outputs.events import event_table
from mien.outputs.parts import Parts, is_whole, parts_folder, read_part
from mien.outputs.rows import table_schema
from mien.outputs.tables import check_table_path, write_table
from mien.pipeline.analyzer import Analyzer
from mien.workflows.batch.cluster import on_cluster
from mien.workflows.batch.destinations import (
    INPUT_KEY,
    Marked,
    marked_copies,
    seen_from,
    top_folder,
)
from mien.workflows.batch.layout import Layout
from mien.workflows.batch.local import Show, in_workers, usual_workers
from mien.workflows.batch.measuring import Measuring
from mien.workflows.batch.task import Orders, Outcome, Task

MOST_WORKERS = 256
# After a longer run with bad inputs, its parts are kept, so that mending those costs little.
_WORTH_KEEPING_SECONDS = 60


class Observer:
    """Hears how a batch is going. This one does nothing about it."""

    def advanced(self, source: str, share: float) -> None:
        """`share` is how much of this run's work is done, from 0 to 1."""

    def failed(self, problem: FileError) -> None:
        """One input could not be read, or only in part."""


@dataclass
class Summary:
    """What went into the tables. If `files` is 0, none was written."""

    files: int = 0
    reused: int = 0
    frames: int = 0
    frames_without_face: int = 0
    faces: int = 0
    rows: int = 0
    events: int | None = None
    problems: list[FileError] = field(default_factory=list)
    parts_kept_in: Path | None = None


@dataclass
class BatchJob:
    """A bad input is reported, and the others are still done.

    `workers` is a number of processes, or None for as many as help. `scheduler` is the address of
    a Dask cluster to use instead.
    """

    analyzer: Analyzer
    start: float | None = None
    end: float | None = None
    observer: Observer = field(default_factory=Observer)
    workers: int | None = 1
    scheduler: str | None = None

    def __post_init__(self) -> None:
        self._span = check_span(self.start, self.end)
        if self.workers is not None and not 1 <= self.workers <= MOST_WORKERS:
            raise SettingsError(f"workers must be from 1 to {MOST_WORKERS}, not {self.workers}")

    def run(
        self,
        inputs: Iterable[str | os.PathLike[str]],
        output: str | os.PathLike[str],
        render: Path | None = None,
        events: Path | None = None,
        format: str | None = None,
    ) -> Summary:
        """Write the tables, and if they are named, marked-up copies and the table of events."""
        began, layout = time.monotonic(), Layout(output, format)
        summary = self._summary = Summary()
        named = list(inputs)
        sources, top = find_inputs(named, self._report), top_folder(named)
        tables, settings = layout.tables(sources, top), self.analyzer.settings
        _check_events(events, [layout.path, *tables.values()])
        InputGuard([*settings.files, *sources]).check(layout.path, *tables.values(), events)
        InputGuard(settings.files).check(render)
        copies = marked_copies(render, sources, top) if render else [None] * len(sources)
        orders = Orders(settings.anywhere(), self.analyzer.describe(), self._span, layout.openface)
        recipe = orders.described | {"start": self.start, "end": self.end}

        def write(table: Path, paths: list[Path], record: dict[str, Any]) -> None:
            rows = (batch for path in paths for batch in self._counted(path))
            layout.write(table, table_schema(self.analyzer.fields), rows, record)

        with parts_folder(layout.anchor) as folder:
            parts, found = Parts(folder, recipe | {"openface": layout.openface}), {}
            tasks = [_task(*pair, parts) for pair in zip(sources, copies, strict=True)]
            with closing(self._outcomes(orders, tasks)) as outcomes:
                for outcome in outcomes:
                    self._report(*outcome.problems)
                    found[outcome.task] = outcome.part
                    if layout.each and outcome.part:
                        table = tables[outcome.task.source]
                        own = recipe | {INPUT_KEY: seen_from(table, outcome.task.source)}
                        write(table, [outcome.part], _record(own, outcome.problems))
            if not (paths := [path for task in tasks if (path := found[task])]):
                return summary
            if not layout.each:
                write(layout.path, paths, _record(recipe, summary.problems))
            if events:
                rows = event_table(batch for path in paths for batch in read_part(path))
                write_table(
                    events, rows.schema, rows.to_batches(), _record(recipe, summary.problems)
                )
                summary.events = rows.num_rows
            costly = summary.reused or time.monotonic() - began > _WORTH_KEEPING_SECONDS
            if summary.problems and costly:
                summary.parts_kept_in = folder
            else:
                parts.clear()
        return summary

    def _report(self, *problems: FileError) -> None:
        for problem in problems:
            self._summary.problems.append(problem)
            self.observer.failed(problem)

    def _outcomes(self, orders: Orders, tasks: list[Task]) -> Generator[Outcome, None, None]:
        """First those that an earlier run finished, and then the others as they come."""
        left = []
        for task in tasks:
            if is_whole(task.part) and (task.marked is None or task.marked.exists()):
                self._summary.reused += 1
                yield Outcome(task, task.part)
            else:
                left.append(task)
        finished, total = 0.0, sum(task.seconds for task in left)

        def show(running: dict[Task, float]) -> None:
            if running:
                begun = sum(task.seconds * share for task, share in running.items())
                self.observer.advanced(next(iter(running)).source, (finished + begun) / total)

        with closing(self._do(orders, left, show)) as outcomes:
            for outcome in outcomes:
                finished += outcome.task.seconds
                show({outcome.task: 0})
                yield outcome

    def _do(self, orders: Orders, tasks: list[Task], show: Show) -> Generator[Outcome, None, None]:
        if self.scheduler is not None and tasks:
            return on_cluster(orders, tasks, self.scheduler)
        workers = min(self.workers or usual_workers(tasks), len(tasks))
        if workers > 1:
            return in_workers(orders, tasks, workers, show)
        return Measuring(self.analyzer, orders).outcomes(
            tasks, lambda one, share: show({one: share})
        )

    def _counted(self, part: Path) -> Iterator[pa.RecordBatch]:
        """One source's batches, counted for the summary as they pass."""
        ids: set[int | None] = set()
        for batch in read_part(part):
            self._summary.rows += batch.num_rows
            self._summary.frames += len(set(batch["frame"].to_pylist()))
            self._summary.frames_without_face += batch["face"].null_count
            ids.update(batch["face"].to_pylist())
            yield batch
        self._summary.files += 1
        self._summary.faces += len(ids - {None})


def _task(source: str, marked: Marked | None, parts: Parts) -> Task:
    part = parts.path_for(source, marked.photo if marked else None)
    return Task(source, str(Path(source).absolute()), part, marked, guess_seconds(source))


def _record(recipe: dict[str, Any], problems: list[FileError]) -> dict[str, Any]:
    """Sorted, because workers finish in any order."""
    return recipe | {"problems": sorted(map(str, problems))}


def _check_events(events: Path | None, tables: list[Path]) -> None:
    if events:
        check_table_path(events)
        # Many file systems take names that differ only in case for one.
        if str(events.resolve()).casefold() in {str(one.resolve()).casefold() for one in tables}:
            raise OutputError(events, "is also the main table; give the events another name")
