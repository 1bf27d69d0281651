"""Read an eye tracker's export as series of samples in seconds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mien.core.errors import InputError
from mien.media.gaze_clock import check_unit, is_time_name, read_seconds, words
from mien.media.gaze_formats import MIN_CONFIDENCE, Plain, format_of, matching
from mien.media.sheet_header import Header, find_header, name_key
from mien.media.sheet_numbers import mostly_fractions
from mien.media.sheets import Sheet


@dataclass(frozen=True)
class Samples:
    """One series, in the file's order. Where a sample is not `valid`, its values are null."""

    seconds: np.ndarray
    valid: np.ndarray
    eyes: np.ndarray | None
    columns: list[tuple[str, pa.Array]]


@dataclass(frozen=True)
class GazeExport:
    """A tracker's series, whose seconds count from its timestamp `origin`."""

    tracker: str
    origin: float
    series: list[Samples]


def read_gaze(
    path: Path,
    *,
    time_column: str | None = None,
    time_unit: str | None = None,
    origin: float | None = None,
    columns: Sequence[str] | None = None,
    recording: str | None = None,
    min_confidence: float = MIN_CONFIDENCE,
) -> GazeExport:
    """Read an export of Pupil Core, Pupil Neon or Tobii Pro Lab, or any file with timestamps."""
    check_unit(time_unit)
    header, clock = _header_and_clock(path, time_column)
    kind = format_of(header.names)(min_confidence)
    joined = _joined(header, kind, clock, columns)
    needed = matching(header.names, f"{kind.quality}|{kind.bookkeeping}")
    sheet = Sheet.below(header, {clock, *joined, *needed})
    if sheet.cut_short:
        cause = f"is cut short: it stops within line {sheet.lines[-1]}; delete that line to go on"
        raise InputError(path, cause)
    streams = [pair for pair in kind.streams(_one_recording(sheet, recording)) if len(pair[1])]
    if not streams:
        raise InputError(path, "has no samples from an eye tracker")

    # A unit in the column's name says more than the format does.
    unit = time_unit or (kind.unit if re.fullmatch(kind.clock, words(clock)) else None)
    clocks = [read_seconds(rows, clock, unit, origin) for _, rows in streams]
    earliest = min(start for _, start in clocks)
    series = []
    for (prefix, rows), (seconds, start) in zip(streams, clocks, strict=True):
        if start != earliest:
            seconds, _ = read_seconds(rows, clock, unit, earliest)
        values = [(prefix + words(name), _data(rows, kind, name)) for name in joined]
        series.append(Samples(seconds, _valid(rows, kind, joined), kind.eyes(rows), values))
    return GazeExport(kind.name, earliest, series)


def _header_and_clock(path: Path, time_column: str | None) -> tuple[Header, str]:
    if time_column is not None:
        key = name_key(time_column)
        header = find_header(path, lambda keys: key in keys, f"a column {time_column!r}")
        return header, header.find(time_column) or time_column
    wanted = "a column such as 'timestamp' or 'time'; name yours with --time-column"
    header = find_header(path, lambda keys: any(map(is_time_name, keys)), wanted)
    clocks = list(dict.fromkeys(filter(is_time_name, header.names)))
    if len(clocks) > 1:
        raise InputError(path, f"has times in {_listed(clocks)}; pick one with --time-column")
    return header, clocks[0]


def _joined(header: Header, kind: Plain, clock: str, asked: Sequence[str] | None) -> list[str]:
    names = [name for name in header.names if name]
    if asked:
        found = {name: header.find(name) for name in asked}
        if missing := [name for name, own in found.items() if not own]:
            cause = f"has no column {_listed(missing)}; it has {_listed(names, 200)}"
            raise InputError(header.path, cause)
        return list(dict.fromkeys(filter(None, found.values())))
    left_out = {clock, *matching(header.names, kind.bookkeeping)}
    if usual := [name for name in matching(header.names, kind.joined) if name not in left_out]:
        return usual
    cause = f"has no usual column to join; pick from {_listed(names, 200)} with --column"
    raise InputError(header.path, cause)


def _one_recording(sheet: Sheet, wanted: str | None) -> Sheet:
    """Recordings that were exported together each have a clock of their own."""
    column = next(iter(matching(tuple(sheet.columns), Plain.bookkeeping)), None)
    names = sheet.texts(column).drop_null().unique().to_pylist() if column else []
    if column and wanted in names:
        return sheet.where(pc.equal(sheet.texts(column), wanted).fill_null(False))
    if wanted is not None:
        cause = f"has no recording {wanted!r}; it names {_listed(names) or 'none'}"
        raise InputError(sheet.header.path, cause)
    if len(names) > 1:
        cause = f"holds the recordings {_listed(names)}; pick one with --recording"
        raise InputError(sheet.header.path, cause)
    return sheet


def _data(sheet: Sheet, kind: Plain, name: str) -> pa.Array:
    if re.fullmatch(kind.quality, words(name)):
        return sheet.values(name)
    # Emptied before they are read, since a tracker may write a word in place of a lost number.
    sheet = sheet.emptied(name, ~kind.valid(sheet, name))
    values = sheet.values(name)
    # One spoilt cell is reported, and does not turn a column of measurements into text.
    spoilt = values.type == pa.string() and mostly_fractions(values)
    return sheet.numbers(name) if spoilt else values


def _valid(sheet: Sheet, kind: Plain, joined: list[str]) -> np.ndarray:
    filled = [np.asarray(sheet.texts(name).is_valid()) for name in joined]
    return kind.valid(sheet) & np.logical_or.reduce(filled)


def _listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join([repr(name[:80]) for name in names[:most]] + ["..."] * (len(names) > most))
