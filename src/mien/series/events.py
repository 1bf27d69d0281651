"""Turn each face's columns into events with a start and an end."""

import math
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

from mien.core.faces import Faces
from mien.series.blinks import Blinks
from mien.series.spells import Detector, Span, Spell
from mien.series.swings import Swings

# A longer gap in a face's values ends its events: nobody saw what happened in it.
_LONGEST_GAP = 0.6


class Event(NamedTuple):
    """A row of the events table. Times are in seconds."""

    source: str
    face: int
    event: str
    start: float
    end: float


class _Kind(NamedTuple):
    columns: tuple[str, ...]
    detector: Callable[[], Detector]


_KINDS = (
    _Kind(("eye_open_left", "eye_open_right"), Blinks),
    _Kind(("pitch", "yaw"), partial(Swings, "nod", degrees=5, strokes=2)),
    _Kind(("yaw", "pitch"), partial(Swings, "shake", degrees=4, strokes=3)),
    _Kind(("smile",), partial(Spell, "smile", shortest=0.25, longest_dip=0.3)),
    _Kind(("eye_contact",), partial(Spell, "eye_contact", shortest=0.25, longest_dip=0.3)),
)


def event_columns(columns: Collection[str]) -> list[str]:
    """Those of a table's columns that events are found in."""
    return sorted({column for kind in _kinds_in(columns) for column in kind.columns})


def _kinds_in(columns: Collection[str]) -> list[_Kind]:
    return [kind for kind in _KINDS if all(column in columns for column in kind.columns)]


class _Run:
    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self.time = -math.inf


class EventFinder:
    """Finds events as frames come, from the past alone, for every measure that the faces have."""

    def __init__(self) -> None:
        self._source = ""
        self._time = -math.inf
        self._kinds: list[_Kind] | None = None
        self._runs: dict[tuple[int, _Kind], _Run] = {}

    def update(self, faces: Faces) -> list[Event]:
        """Take the next frame's faces, and give the events that are now over."""
        columns = {
            column: values
            for name, field in faces.fields.items()
            if field.columns and len(field.shape) < 2
            for column, values in zip(
                field.columns, field.by_column(faces.values[name]).tolist(), strict=True
            )
        }
        events = self.advance(faces.source, faces.time)
        for row, face in enumerate(faces.ids.tolist()):
            events += self.take(face, {name: values[row] for name, values in columns.items()})
        return events

    def ongoing(self) -> list[Event]:
        """The events that have begun and are not over. Each `end` is as far as it has come."""
        spans = ((face, run.detector.ongoing()) for (face, _), run in self._runs.items())
        return [self._event(face, span) for face, span in spans if span]

    def finish(self) -> list[Event]:
        """End the source, and give the events that were still going on."""
        events, self._runs, self._kinds = self.ongoing(), {}, None
        return events

    def advance(self, source: str, time: float) -> list[Event]:
        """Move on to a frame. Another source, or an earlier time, begins afresh."""
        events = self.finish() if source != self._source or time < self._time else []
        self._source, self._time = source, time
        for key in [key for key, run in self._runs.items() if time - run.time > _LONGEST_GAP]:
            if span := self._runs.pop(key).detector.ongoing():
                events.append(self._event(key[0], span))
        return events

    def take(self, face: int, row: Mapping[str, float]) -> list[Event]:
        """Take one face's values in the current frame, by column."""
        if self._kinds is None:
            self._kinds = _kinds_in(row)
        events = []
        for kind in self._kinds:
            values = [row[column] for column in kind.columns]
            if all(map(math.isnan, values)):
                continue
            run = self._runs.get((face, kind)) or _Run(kind.detector())
            self._runs[face, kind] = run
            if self._time > run.time and (span := run.detector.step(self._time, *values)):
                events.append(self._event(face, span))
            run.time = self._time
        return events

    def _event(self, face: int, span: Span) -> Event:
        return Event(self._source, face, *span)
