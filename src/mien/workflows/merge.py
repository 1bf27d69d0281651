"""Join an eye tracker's export to a table, by time."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mien.core.atomic import InputGuard
from mien.core.errors import InputError, SettingsError
from mien.media.gaze_exports import GazeExport, read_gaze
from mien.media.gaze_formats import MIN_CONFIDENCE
from mien.outputs.columns import TYPES_KEY, is_declared
from mien.outputs.events import taught_in
from mien.outputs.reading import read_table
from mien.outputs.tables import check_table_path, metadata_path, write_table
from mien.series.joining import NO_SAMPLE, longest_step, match_samples

_Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Merged:
    """A table with a tracker's `columns` added, of whose rows `matched` got a valid sample."""

    table: pa.Table
    metadata: dict[str, Any]
    tracker: str
    columns: list[str]
    matched: int
    span: tuple[float, float]
    """The table's times at the tracker's first and last sample."""


def merge(
    table: _Path,
    gaze_file: _Path,
    output: _Path | None = None,
    *,
    offset: float = 0.0,
    origin: float | None = None,
    source: str | None = None,
    recording: str | None = None,
    time_column: str | None = None,
    time_unit: str | None = None,
    columns: Sequence[str] | None = None,
    max_gap: float | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    prefix: str = "tracker_",
) -> Merged:
    """Give each row of `table` the tracker's nearest sample, and write it to `output` if given.

    `offset` is the video's time, in seconds, at the tracker's first sample, or at its timestamp
    `origin`. Rows outside the tracker's span, or between samples more than `max_gap` seconds
    apart, stay empty. The keywords are the options of `mien merge`.
    """
    table, gaze_file = Path(table), Path(gaze_file)
    _check_settings(offset, origin, max_gap, min_confidence, prefix)
    if output is not None:
        _check_output(Path(output), [table, metadata_path(table), gaze_file])
    rows, metadata = read_table(table)
    rows = _one_source(table, rows, source)
    export = read_gaze(
        gaze_file,
        time_column=time_column,
        time_unit=time_unit,
        origin=origin,
        columns=[columns] if isinstance(columns, str) else columns,
        recording=recording,
        min_confidence=min_confidence,
    )
    times = rows["time"].to_numpy()
    span = _overlapping_span(gaze_file, export, offset, times)

    added: dict[str, pa.Array] = {}
    matched = np.zeros(len(rows), bool)
    gaps = []
    for samples in export.series:
        channels = 1 if samples.eyes is None else 2
        gaps.append(longest_step(samples.seconds, channels) if max_gap is None else max_gap)
        found = match_samples(
            times - offset, samples.seconds, gaps[-1], samples.valid, samples.eyes
        )
        matched |= (found != NO_SAMPLE) & samples.valid[found]
        indices = pa.array(found, mask=found == NO_SAMPLE)
        for name, values in samples.columns:
            added[_unused(prefix + name, added)] = values.take(indices)
    classifiers = taught_in(rows.schema)
    for name, values in added.items():
        if owner := next((one for one in classifiers if name.startswith(f"{one}_")), None):
            cause = f"the column {name!r} would pass for a label of the classifier {owner!r}"
            raise InputError(table, f"{cause}; give another --prefix")
        if name in rows.column_names or is_declared(name):
            raise InputError(table, f"the column name {name!r} is taken; give another --prefix")
        rows = rows.append_column(name, values)

    making = {"file": str(gaze_file), "tracker": export.tracker, "offset": offset}
    making |= {"origin": export.origin, "max_gap": max(gaps), "min_confidence": min_confidence}
    types = {name: str(values.type) for name, values in added.items()}
    metadata |= {
        "merged": metadata.get("merged", {}) | {prefix: making},
        TYPES_KEY: metadata.get(TYPES_KEY, {}) | types,
    }
    if output is not None:
        write_table(Path(output), rows.schema, rows.to_batches(), metadata)
    return Merged(rows, metadata, export.tracker, list(added), int(matched.sum()), span)


def _check_settings(
    offset: float, origin: float | None, max_gap: float | None, min_confidence: float, prefix: str
) -> None:
    if not math.isfinite(offset + (origin or 0)):
        raise SettingsError("--offset and --origin must be finite numbers")
    if max_gap is not None and not 0 <= max_gap < math.inf:
        raise SettingsError(f"--max-gap is in seconds, from 0 up, not {max_gap}")
    if not 0 <= min_confidence <= 1:
        raise SettingsError(f"--min-confidence is from 0 to 1, not {min_confidence}")
    if not re.fullmatch(r"[^\W\d]\w*", prefix):
        raise SettingsError(f"--prefix is a word such as tobii_, not {prefix!r}")


def _check_output(output: Path, inputs: list[Path]) -> None:
    check_table_path(output)
    InputGuard(inputs).check(output, metadata_path(output))


def _one_source(path: Path, rows: pa.Table, wanted: str | None) -> pa.Table:
    """The rows of the video that the tracker ran beside, named by its path or its file name."""
    sources = rows["source"].unique().to_pylist()
    if not sources:
        raise InputError(path, "has no rows")
    # A Windows path takes both kinds of slash, so tables from every system are understood.
    named = [one for one in sources if wanted in (None, PureWindowsPath(one).name)]
    fitting = [one for one in sources if one == wanted] or named
    if len(fitting) == 1:
        return rows.filter(pc.equal(rows["source"], fitting[0]))
    choices = fitting or sources
    listed = ", ".join(choices[:10]) + ", ..." * (len(choices) > 10)
    problem = f"holds {len(fitting)} sources" if fitting else f"has no source {wanted!r}"
    raise InputError(path, f"{problem}; pick one with --source: {listed}")


def _overlapping_span(
    path: Path, export: GazeExport, offset: float, times: np.ndarray
) -> tuple[float, float]:
    first = min(float(samples.seconds.min()) for samples in export.series) + offset
    last = max(float(samples.seconds.max()) for samples in export.series) + offset
    if first > times.max() or last < times.min():
        raise InputError(
            path,
            f"runs from {first:g} to {last:g} s of the video, and the table from {times.min():g} "
            f"to {times.max():g} s; check --offset, --origin and --time-unit",
        )
    return first, last


def _unused(name: str, taken: dict[str, pa.Array]) -> str:
    """`Size [%]` and `Size [°]` have the same words, so the second gets a number."""
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 2))
    return next(one for one in (name, *numbered) if one not in taken)
