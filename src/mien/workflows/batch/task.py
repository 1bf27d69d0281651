"""One input to one part file. This is all that a worker does, wherever it runs."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2

from mien.core.errors import FileError, InputError, MienError
from mien.core.helpers import limit_cores
from mien.core.settings import Settings
from mien.media.inputs import Photo, open_media
from mien.media.video import Video
from mien.outputs.openface import with_frame_size
from mien.outputs.parts import PartWriter
from mien.outputs.render import Renderer
from mien.pipeline.analyzer import Analyzer
from mien.workflows.batch.destinations import Marked

Advance = Callable[[float], None]  # Hears how much of an input is done, from 0 to 1.


@dataclass(frozen=True)
class Task:
    """`source` is the name in the table, and `path` holds in any working folder."""

    source: str
    path: str
    part: Path
    marked: Marked | None
    seconds: float  # A guess at how long it takes.


@dataclass
class Outcome:
    """`part` has the rows that could be read. It is the task's own only if all went well."""

    task: Task
    part: Path | None = None
    problems: list[FileError] = field(default_factory=list)


@dataclass(frozen=True)
class Orders:
    """What is the same for every task of a batch. `described` is from `Analyzer.describe`."""

    settings: Settings
    described: dict[str, Any] = field(hash=False)
    span: tuple[float, float]
    openface: bool


def do_task(analyzer: Analyzer, orders: Orders, task: Task, advance: Advance) -> Outcome:
    """A bad input is part of the outcome. A part that cannot be written is an error."""
    outcome = Outcome(task)
    with PartWriter(task.part) as part:
        try:
            media = open_media(task.path)
            _read(analyzer, orders, media, part, outcome, advance)
        except InputError as problem:
            outcome.problems.append(InputError(task.source, problem.cause))
            media = None
        outcome.part = part.finish(whole=not outcome.problems, costly=isinstance(media, Video))
    return outcome


def _read(
    analyzer: Analyzer,
    orders: Orders,
    media: Photo | Video,
    part: PartWriter,
    outcome: Outcome,
    advance: Advance,
) -> None:
    task, (start, end), problem = outcome.task, orders.span, None
    length = max(min(end, media.duration) - start, 1e-9)
    marked = task.marked.path_for(media) if task.marked else None
    with (
        Renderer(media, marked, outcome.problems.append) as copy,
        closing(analyzer.stream(media, start, end)) as results,
    ):
        try:
            for frame, faces in results:
                named = replace(faces, source=task.source)
                part.write(with_frame_size(named) if orders.openface else named)
                copy.write(frame, faces)
                advance(min(max(frame.time - start, 0) / length, 1))
        except InputError as error:
            problem = error  # The copy of what could be read is kept too.
    if problem:
        raise problem


def work(
    orders: Orders, tasks: Sequence[Task], cores: int, advance: Advance = lambda share: None
) -> list[Outcome]:
    """Do tasks in a worker, which has so many cores to itself."""
    limit_cores(cores)
    cv2.setNumThreads(1)
    with _loading:
        analyzer = _analyzer_for(orders)
    return [do_task(analyzer, orders, task, advance) for task in tasks]


_loading = threading.Lock()


@lru_cache(maxsize=2)
def _analyzer_for(orders: Orders) -> Analyzer:
    analyzer = Analyzer(**vars(orders.settings))
    found = analyzer.describe()
    found["settings"]["calibration"] = orders.described["settings"]["calibration"]  # Only its path.
    if found != orders.described:
        raise MienError(
            f"a worker (process {os.getpid()}) has another version of mien or of its models, "
            "or a file that the settings name has changed since this run began"
        )
    return analyzer


def bundled(tasks: Sequence[Task], seconds: float = 0.25) -> list[list[Task]]:
    """The longest first, so that no worker is left with one at the end; short ones together."""
    bundles: list[list[Task]] = []
    filled = seconds
    for task in sorted(tasks, key=lambda task: -task.seconds):
        if filled >= seconds:
            bundles.append([])
            filled = 0
        bundles[-1].append(task)
        filled += task.seconds
    return bundles


def crashed(task: Task) -> Outcome:
    """The outcome of a task on which workers keep dying."""
    cause = "each worker that tried it was killed; it may need more memory, or be damaged"
    return Outcome(task, None, [InputError(task.source, cause)])
