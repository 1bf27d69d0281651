"""Sum up a face's timeline. Each frame counts for as long as it lasts."""

import math
from typing import NamedTuple

import numpy as np

from mien.series.timeline import Timeline

EYE_OPENINGS = ("eye_open_left", "eye_open_right")

_LIKELY = 0.5
# With frames further apart, most blinks fall between two of them, and a count would read too low.
_LONGEST_FRAME_FOR_BLINKS = 0.21


class Summary(NamedTuple):
    """A row of the summary. What was not measured is NaN, or None for text."""

    source: str
    face: int
    start: float
    end: float
    frames: int
    seconds_seen: float
    seconds_measured: float
    blinks: float
    blinks_per_minute: float
    eye_contact_share: float
    smile_share: float
    expression: str | None
    person: str | None


def summarize(timeline: Timeline) -> Summary:
    """The summary of one face. A photo has no times, and each of its shares is 0 or 1."""
    seconds = np.full(1, np.nan) if timeline.is_still else timeline.durations
    blinks, blinks_per_minute = _blinks(timeline)
    return Summary(
        source=timeline.source,
        face=timeline.face,
        start=math.nan if timeline.is_still else float(timeline.starts[0]),
        end=math.nan if timeline.is_still else float(timeline.ends[-1]),
        frames=len(timeline.starts),
        seconds_seen=float(seconds.sum()),
        seconds_measured=float(seconds @ timeline.fitted),
        blinks=blinks,
        blinks_per_minute=blinks_per_minute,
        eye_contact_share=_share(timeline, "eye_contact"),
        smile_share=_share(timeline, "smile"),
        expression=_usual_expression(timeline),
        person=timeline.person,
    )


def shows_blinks(timeline: Timeline) -> bool:
    """Whether the eyes were measured, and often enough to count blinks."""
    seconds = timeline.durations[timeline.measured(*EYE_OPENINGS)]
    return bool(seconds.size and 0 < np.median(seconds) <= _LONGEST_FRAME_FOR_BLINKS)


def _blinks(timeline: Timeline) -> tuple[float, float]:
    if not shows_blinks(timeline):
        return math.nan, math.nan
    count = len(timeline.events.get("blink", ()))
    return count, 60 * count / float(timeline.durations @ timeline.measured(*EYE_OPENINGS))


def _share(timeline: Timeline, column: str) -> float:
    measured = timeline.measured(column)
    if not measured.any():
        return math.nan
    return _mean(timeline, timeline.values[column] >= _LIKELY, measured)


def _usual_expression(timeline: Timeline) -> str | None:
    columns = [name for name in timeline.values if name.startswith("expression_")]
    if not columns or not (measured := timeline.measured(*columns)).any():
        return None
    usual = max(columns, key=lambda name: _mean(timeline, timeline.values[name], measured))
    return usual.removeprefix("expression_")


def _mean(timeline: Timeline, values: np.ndarray, rows: np.ndarray) -> float:
    if timeline.is_still:
        return float(values[0])
    seconds = timeline.durations[rows]
    return float((seconds * values[rows]).sum() / seconds.sum())
