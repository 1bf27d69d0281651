"""A whole table in memory."""

import math
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mien.core.errors import SettingsError
from mien.series.timeline import Timeline

if TYPE_CHECKING:
    import pandas
    import pyarrow
    from matplotlib.figure import Figure


class Recording:
    """The rows of one source, or of a saved table.

    `metadata` holds the version, models and settings. `problem` says why a damaged video was read
    only in part, and is None for a whole one.
    """

    def __init__(
        self, table: "pyarrow.Table", metadata: dict[str, Any], problem: str | None = None
    ) -> None:
        self._table = table
        self.metadata = metadata
        self.problem = problem
        self._path: Path | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a table that `save` or `mien analyze` wrote."""
        from mien.outputs.reading import read_table

        table, metadata = read_table(Path(path))
        recording = cls(table, metadata, "\n".join(metadata.get("problems", ())) or None)
        recording._path = Path(path).absolute()
        return recording

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __repr__(self) -> str:
        return f"<Recording of {len(self)} rows and {self._table.num_columns} columns>"

    def to_arrow(self) -> "pyarrow.Table":
        """The table, for Arrow, Polars or DuckDB."""
        return self._table

    def to_pandas(self) -> "pandas.DataFrame":
        """The table as a plain DataFrame, with NaN where nothing was measured."""
        return self._table.to_pandas()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.csv`, `.parquet` or `.jsonl` file, as `mien analyze` does."""
        from mien.outputs.tables import write_table

        write_table(Path(path), self._table.schema, self._table.to_batches(), self.metadata)

    def events(self) -> "pandas.DataFrame":
        """A row for each blink, smile and so on: `source`, `face`, `event`, `start`, `end`."""
        return self._events.to_pandas()

    def summary(self) -> "pandas.DataFrame":
        """A row for each face: time seen, blinks a minute, share of eye contact and of smiling."""
        from mien.outputs.timelines import summary_frame

        return summary_frame(self._timelines)

    def plot(
        self,
        face: int | None = None,
        *,
        source: str | os.PathLike[str] | None = None,
        start: float | None = None,
        end: float | None = None,
    ) -> "Figure":
        """One face's timelines, from `start` to `end` seconds. By default, the face seen longest.

        `source` is needed if several sources have a face with that id.
        """
        from mien.drawing.time_axis import TimeAxis
        from mien.drawing.timeline_plot import default_time_axis, plot_timeline

        timeline = self._timeline(face, None if source is None else os.fspath(source))
        whole = default_time_axis(timeline)
        time = TimeAxis(whole.start if start is None else start, whole.end if end is None else end)
        if not 0 < time.end - time.start < math.inf:
            raise SettingsError(f"there is nothing to plot from {time.start:g} to {time.end:g} s")
        return plot_timeline(timeline, time, f"Face {timeline.face} in {timeline.source}")

    def report(self, path: str | os.PathLike[str]) -> None:
        """Write one self-contained `.html` page, as `mien report` does."""
        from mien.outputs.page import check_page_path
        from mien.outputs.report import write_report

        check_page_path(Path(path), *filter(None, [self._path]))
        name = self._path.name if self._path else None
        write_report(Path(path), self._table, self._timelines, self.metadata, name)

    @cached_property
    def _events(self) -> "pyarrow.Table":
        from mien.outputs.events import event_table
        from mien.outputs.timelines import in_order

        return event_table(in_order(self._table))

    @cached_property
    def _timelines(self) -> list[Timeline]:
        from mien.outputs.timelines import timelines_of

        return timelines_of(self._table, self._events)

    def _timeline(self, face: int | None, source: str | None) -> Timeline:
        found = [
            t for t in self._timelines if face in (None, t.face) and source in (None, t.source)
        ]
        if not found:
            which = "face" if face is None else f"face {face!r}"
            raise SettingsError(f"there is no {which} in {source or 'this recording'}")
        if face is not None and len(found) > 1:
            example = f"source={found[0].source!r}"
            raise SettingsError(f"{len(found)} sources have a face {face}; name one: {example}")
        longest = max(found, key=lambda timeline: timeline.durations.sum())
        if longest.is_still:
            raise SettingsError(f"{longest.source} is one picture, so it has no timeline")
        return longest
