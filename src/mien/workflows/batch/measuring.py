"""Inputs to part files. This is all that a worker does, wherever it runs."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from typing import Any

import pyarrow as pa

from mien.core.errors import InputError
from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.media.inputs import Photo, open_media
from mien.media.video import Video
from mien.outputs.openface import FRAME_SIZE, with_frame_size
from mien.outputs.parts import PartWriter
from mien.outputs.render import Renderer
from mien.outputs.rows import RowSink
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.threads import in_batches
from mien.workflows.batch.task import Orders, Outcome, Task

Advance = Callable[[Task, float], None]  # Hears how much of a clip is done, from 0 to 1.

_PHOTOS_AT_ONCE = 16
_PHOTO_BYTES = 1_000_000  # A larger one counts as several.


class Measuring:
    """A bad input is part of an outcome. A part that cannot be written is an error."""

    def __init__(self, analyzer: Analyzer, orders: Orders) -> None:
        self._analyzer = analyzer
        self._orders = orders
        self._fields = analyzer.fields | ({FRAME_SIZE.name: FRAME_SIZE} if orders.openface else {})

    def outcomes(self, tasks: Iterable[Task], advance: Advance) -> Generator[Outcome, None, None]:
        """One for each task, in order."""
        opened: Iterable[tuple[Task, Any]] = ((task, _opened(task)) for task in tasks)
        for kind, group in groupby(opened, lambda pair: type(pair[1])):
            if kind is Frame:
                for photos in in_batches(group, _weight, _PHOTOS_AT_ONCE):
                    yield from self._photos(photos)
            elif kind is Video:
                yield from (self._clip(task, video, advance) for task, video in group)
            else:
                yield from (Outcome(task, None, [problem]) for task, problem in group)

    def _photos(self, photos: Sequence[tuple[Task, Frame]]) -> Iterable[Outcome]:
        results = self._analyzer.photos([frame for _, frame in photos])
        made: list[pa.RecordBatch] = []
        with RowSink(self._fields, made.append) as rows:
            for (task, _), (_, faces) in zip(photos, results, strict=True):
                rows.write(self._for_table(task, faces))
        (left,) = made
        for (task, _), (frame, faces) in zip(photos, results, strict=True):
            outcome, count = Outcome(task), max(len(faces), 1)
            with _renderer(Photo(task.path), outcome) as copy:
                copy.write(frame, faces)
            with PartWriter(task.part) as part:
                part.write(left[:count])
                outcome.part, left = part.finish(not outcome.problems, costly=False), left[count:]
            yield outcome

    def _clip(self, task: Task, video: Video, advance: Advance) -> Outcome:
        outcome, (start, end) = Outcome(task), self._orders.span
        length = max(min(end, video.duration) - start, 1e-9)
        with PartWriter(task.part) as part:
            with (
                _renderer(video, outcome) as copy,
                RowSink(self._fields, part.write) as rows,
                closing(self._analyzer.stream(video, start, end)) as results,
            ):
                try:
                    for frame, faces in results:
                        rows.write(self._for_table(task, faces))
                        copy.write(frame, faces)
                        advance(task, min(max(frame.time - start, 0) / length, 1))
                except InputError as problem:
                    outcome.problems.append(InputError(task.source, problem.cause))
            outcome.part = part.finish(not outcome.problems, costly=True)
        return outcome

    def _for_table(self, task: Task, faces: Faces) -> Faces:
        named = replace(faces, source=task.source)
        return with_frame_size(named) if self._orders.openface else named


def _opened(task: Task) -> Frame | Video | InputError:
    try:
        media = open_media(task.path)
        return next(media.frames()) if isinstance(media, Photo) else media
    except InputError as problem:
        return InputError(task.source, problem.cause)


def _weight(photo: tuple[Task, Frame]) -> float:
    return max(photo[1].image.nbytes / _PHOTO_BYTES, 1)


def _renderer(media: Photo | Video, outcome: Outcome) -> Renderer:
    marked = outcome.task.marked
    return Renderer(media, marked.path_for(media) if marked else None, outcome.problems.append)
