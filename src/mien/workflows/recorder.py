"""Record live faces to tables that are named for when they began."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from mien.core.errors import OutputError
from mien.core.faces import Faces
from mien.outputs.live_table import LiveTable
from mien.pipeline.analyzer import Analyzer


class Recorder:
    """`finished` holds each table that was put in `folder`, with its frames and seconds."""

    def __init__(self, folder: Path) -> None:
        self.finished: dict[Path, tuple[int, float]] = {}
        self.seconds = 0.0
        self._folder = folder
        self._table: LiveTable | None = None

    @property
    def is_running(self) -> bool:
        return self._table is not None

    def rescue(self) -> list[Path]:
        """Make tables of the rows that killed runs left in the folder."""
        kept = []
        for parts in sorted(self._folder.glob("recording-*.csv.parts")):
            # It is refused if another studio is recording it just now.
            with suppress(OutputError), LiveTable(parts.with_suffix(""), {}, {}) as table:
                kept += table.kept
        return kept

    def start(self, analyzer: Analyzer, source: str) -> None:
        """Begin a table. Its frames and times count from 0."""
        stem = f"recording-{datetime.now():%Y-%m-%d-%H%M%S}"
        paths = (self._folder / f"{stem}{f'-{n}' if n > 1 else ''}.csv" for n in count(1))
        self._path = next(path for path in paths if not path.exists())
        self._table = LiveTable(self._path, analyzer.fields, analyzer.describe())
        self._source, self._frames, self._origin, self.seconds = source, 0, 0.0, 0.0

    def write(self, faces: Faces) -> None:
        """Add a frame, if a table is open."""
        if self._table is not None:
            if not self._frames:
                self._origin = faces.time
            self.seconds = faces.time - self._origin
            place = {"source": self._source, "frame": self._frames, "time": self.seconds}
            self._table.write(replace(faces, **place))  # type: ignore[arg-type]
            self._frames += 1

    def stop(self) -> Path | None:
        """Put the open table in place. Gives its path, if it had a frame."""
        table, self._table = self._table, None
        if table is None:
            return None
        table.close()
        if not self._frames:
            return None
        self.finished[self._path] = self._frames, self.seconds
        return self._path
