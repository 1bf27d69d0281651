"""Find an eye tracker's timestamps, and turn them into seconds."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa

from mien.core.errors import InputError, SettingsError
from mien.media.sheet_header import name_key
from mien.media.sheets import Sheet

_SPELLINGS = {
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis|milliseconds?",
    "us": "[u\N{GREEK SMALL LETTER MU}](s|secs?)|micros|microseconds?",
    "ns": "ns|nsecs?|nanos|nanoseconds?",
}
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_ANY_UNIT = "|".join(_SPELLINGS.values())
_TIME_NAME = re.compile(
    rf"(((recording|gaze|pupil)_?)?(time_?stamps?|time)|t)(_({_ANY_UNIT}))?|seconds"
)
# Seconds. No tracker's clock ticks this slowly, so timestamps this far apart were rounded.
_COARSE = 0.05


def words(name: str) -> str:
    """A column's name as lower-case words: `Gaze point X [px]` is `gaze_point_x_px`."""
    return re.sub(r"[\W_]+", "_", name_key(name)).strip("_")


def is_time_name(name: str) -> bool:
    """Whether a column of this name holds the samples' times."""
    return bool(_TIME_NAME.fullmatch(words(name)))


def check_unit(unit: str | None) -> None:
    """Refuse a unit that the user gave, if it is none."""
    if unit is not None and not _unit_of(unit):
        raise SettingsError(f"--time-unit is one of {', '.join(_PER_SECOND)}, not {unit!r}")


def read_seconds(
    sheet: Sheet, name: str, unit: str | None, origin: float | None
) -> tuple[np.ndarray, float]:
    """Each row's seconds since the timestamp `origin`, or since the earliest; and that timestamp.

    Dates count as seconds since 1970. Numbers are in `unit`, or in the one that `name` ends in.
    """
    cells = sheet.require(name, sheet.texts(name))
    if re.match(r"\d{4}-\d\d-\d\d", cells[0].as_py()):
        stamps, per_second = _dates(sheet, name), _PER_SECOND["ns"]
        scale = per_second
    else:
        stamps, scale = _numbers(sheet, name), 1
        known = _unit_of(unit or words(name).rpartition("_")[2])
        if known is None:
            span = f"which runs from {stamps.min()} to {stamps.max()}"
            fix = f"give --time-unit {'|'.join(_PER_SECOND)}"
            raise InputError(sheet.header.path, f"names no unit for {name!r}, {span}; {fix}")
        per_second = _PER_SECOND[known]
    # Subtracted as integers, since nanoseconds since 1970 have more digits than a float64.
    first = stamps.min().item()
    seconds = (stamps - first) / per_second
    _refuse_rounded(sheet, name, seconds)
    if origin is None:
        return seconds, first if scale == 1 else first / scale
    return seconds + (first - origin * scale) / per_second, origin


def _unit_of(word: str) -> str | None:
    return next(
        (unit for unit, ways in _SPELLINGS.items() if re.fullmatch(ways, words(word))), None
    )


def _numbers(sheet: Sheet, name: str) -> np.ndarray:
    try:
        stamps = sheet.whole_numbers(name)
    except InputError:
        stamps = sheet.numbers(name)
    return sheet.require(name, stamps).to_numpy()


def _dates(sheet: Sheet, name: str) -> np.ndarray:
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            return sheet.texts(name).cast(pa.timestamp("ns", zone)).cast(pa.int64()).to_numpy()
    cause = f"column {name!r} holds dates, but not all like 2024-01-31 09:30:00.125"
    raise InputError(sheet.header.path, cause)


def _refuse_rounded(sheet: Sheet, name: str, seconds: np.ndarray) -> None:
    steps = np.diff(np.unique(seconds))
    distinct = len(steps) + 1
    if len(seconds) > 2 * distinct and (distinct == 1 or np.median(steps) > _COARSE):
        cause = (
            f"has lost digits: {len(seconds)} samples have only {distinct} different timestamps. "
            "A spreadsheet rounds long numbers when it saves; use the tracker's own export"
        )
        raise sheet.problem(name, 0, cause)
