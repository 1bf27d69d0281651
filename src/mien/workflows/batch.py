"""Photos, videos and folders to one table."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from mien.core.atomic import InputGuard, writing
from mien.core.errors import FileError, InputError, OutputError
from mien.media.inputs import check_span, find_inputs, open_media
from mien.outputs.events import event_table
from mien.outputs.parts import Parts, parts_folder
from mien.outputs.render import Renderer
from mien.outputs.tables import check_table_path, write_table
from mien.pipeline.analyzer import Analyzer
from mien.workflows.destinations import Destinations


class Observer:
    """Hears how a batch is going. This one does nothing about it."""

    def advanced(self, source: str, done: float, total: int) -> None:
        """`done` counts the inputs finished, and the part of the current one."""

    def failed(self, problem: FileError) -> None:
        """One input could not be read, or only in part."""


@dataclass
class Summary:
    """What went into the table. If `files` is 0, no table was written."""

    files: int = 0
    reused: int = 0
    frames: int = 0
    frames_without_face: int = 0
    faces: int = 0
    rows: int = 0
    events: int | None = None
    problems: list[FileError] = field(default_factory=list)


class BatchJob:
    """One run over some inputs. A bad input is reported, and the others are still done."""

    def __init__(
        self,
        analyzer: Analyzer,
        start: float | None = None,
        end: float | None = None,
        observer: Observer | None = None,
    ) -> None:
        self._analyzer = analyzer
        self._span = check_span(start, end)
        self._recipe = analyzer.describe() | {"start": start, "end": end}
        self._observer = observer or Observer()
        self._summary = Summary()

    def run(
        self,
        inputs: Iterable[str | os.PathLike[str]],
        table: Path,
        render: Path | None = None,
        events: Path | None = None,
    ) -> Summary:
        """Write the table, and if they are named, marked-up copies and the table of events."""
        check_table_path(table)
        if events:
            check_table_path(events)
            # Many file systems take names that differ only in case for one.
            if str(events.resolve()).casefold() == str(table.resolve()).casefold():
                raise OutputError(events, "is also the main table; give the events another name")
        InputGuard(self._analyzer.settings.files).check(table, render, events)
        summary = self._summary = Summary()
        sources = find_inputs(inputs, self._report)
        destinations = Destinations(render, sources) if render else None

        with parts_folder(table) as folder:
            parts = Parts(folder, self._analyzer.fields, self._recipe)
            paths = []
            for position, source in enumerate(sources):
                self._observer.advanced(source, position, len(sources))
                try:
                    paths.append(self._part(source, parts, destinations, position, len(sources)))
                except InputError as problem:
                    self._report(problem)
            if paths:
                metadata = self._recipe | {"problems": [str(one) for one in summary.problems]}
                batches = (batch for path in paths for batch in self._counted(parts.read(path)))
                write_table(table, parts.schema, batches, metadata)
                if events:
                    found = event_table(batch for path in paths for batch in parts.read(path))
                    write_table(events, found.schema, found.to_batches(), metadata)
                    summary.events = found.num_rows
                parts.clear()
        return summary

    def _report(self, problem: FileError) -> None:
        self._summary.problems.append(problem)
        self._observer.failed(problem)

    def _part(
        self, source: str, parts: Parts, destinations: Destinations | None, done: int, total: int
    ) -> Path:
        """The part file with a source's rows. One from a damaged source is never reused."""
        finished = parts.finished_path(source)
        if destinations is None and parts.is_whole(finished):
            self._summary.reused += 1
            return finished
        media = open_media(source)
        start, end = self._span
        length = max(min(end, media.duration) - start, 1e-9)
        unfinished = finished.with_suffix(".unfinished.arrows")
        marked_path = destinations.path_for(media) if destinations else None
        problem = None
        with (
            Renderer(media, marked_path, self._report) as marked,
            parts.write(unfinished) as rows,
            closing(self._analyzer.stream(media, start, end)) as results,
        ):
            try:
                for frame, faces in results:
                    rows.write(faces)
                    marked.write(frame, faces)
                    share = min(max(frame.time - start, 0) / length, 1)
                    self._observer.advanced(source, done + share, total)
            except InputError as error:
                problem = error
        if problem and not rows.frames:
            unfinished.unlink()
            raise problem
        if problem:
            self._report(problem)
            return unfinished
        with writing(finished):
            return unfinished.replace(finished)

    def _counted(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        """One source's batches, counted for the summary as they pass."""
        ids: set[int | None] = set()
        for batch in batches:
            self._summary.rows += batch.num_rows
            self._summary.frames += len(set(batch["frame"].to_pylist()))
            self._summary.frames_without_face += batch["face"].null_count
            ids.update(batch["face"].to_pylist())
            yield batch
        self._summary.files += 1
        self._summary.faces += len(ids - {None})
