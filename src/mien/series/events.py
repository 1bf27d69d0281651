"""Turn each face's columns into events with a start and an end."""

import math
from collections import Counter, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from statistics import median_low
from typing import NamedTuple

from mien.core.faces import Faces
from mien.core.fields import Field
from mien.series.blinks import Blinks
from mien.series.spells import Detector, Span, Spell
from mien.series.swings import Swings
from mien.series.timeline import longest_step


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


_OWN_EVENTS = frozenset(
    ("blink", "wink_left", "wink_right", "nod", "shake", "smile", "eye_contact")
)

Taught = Mapping[str, Sequence[str]]  # Each classifier's name, and its labels.


def _kinds_in(columns: Collection[str], taught: Taught) -> list[_Kind]:
    """A label's event has its name, after its classifier's if another event has that name too."""
    kinds = [kind for kind in _KINDS if all(column in columns for column in kind.columns)]
    uses = Counter([*_OWN_EVENTS, *(label for labels in taught.values() for label in labels)])
    for name, labels in taught.items():
        for label in labels:
            spell = partial(Spell, label if uses[label] == 1 else f"{name}: {label}", 0.15, 0.2)
            kinds.append(_Kind((f"{name}_{label}",), spell))
    return kinds


class _Run:
    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self.time = -math.inf


class EventFinder:
    """Finds events as frames come, from the past alone, for every measure that the faces have."""

    def __init__(self) -> None:
        self._source = ""
        self._time = -math.inf
        self._steps: deque[float] = deque(maxlen=5)
        self._kinds: list[_Kind] | None = None
        self._fields: Mapping[str, Field] = {}
        self._read: list[Field] = []
        self._runs: dict[tuple[int, _Kind], _Run] = {}

    def update(self, faces: Faces) -> list[Event]:
        """Take the next frame's faces, and give the events that are now over.

        Events also end when the faces come with other fields, as after teaching a label.
        """
        events = []
        if self._kinds is None or faces.fields != self._fields:
            events = self._end_source()
            self._expect_fields(faces.fields)
        events += self.advance(faces.source, faces.time)
        columns: dict[str, list[float]] = {}
        for field in self._read:
            values = field.by_column(faces.values[field.name]).tolist()
            columns.update(zip(field.columns, values, strict=True))
        for row, face in enumerate(faces.ids.tolist()):
            events += self.take(face, {name: values[row] for name, values in columns.items()})
        return events

    def ongoing(self) -> list[Event]:
        """The events that have begun and are not over. Each `end` is as far as it has come."""
        spans = ((face, run.detector.ongoing()) for (face, _), run in self._runs.items())
        return [self._event(face, span) for face, span in spans if span]

    def finish(self) -> list[Event]:
        """End the source, and give the events that were still going on."""
        self._kinds = None
        return self._end_source()

    def _end_source(self) -> list[Event]:
        events, self._runs = self.ongoing(), {}
        self._time = -math.inf
        self._steps.clear()
        return events

    def _expect_fields(self, fields: Mapping[str, Field]) -> None:
        flat = [field for field in fields.values() if len(field.shape) < 2]
        taught = {field.name: field.parts for field in flat if field.optional}
        read = set(self.expect({column for field in flat for column in field.columns}, taught))
        self._fields = fields
        self._read = [field for field in flat if not read.isdisjoint(field.columns)]

    def expect(self, columns: Collection[str], taught: Taught) -> list[str]:
        """Get ready for rows with these columns, and give those that `take` reads."""
        self._kinds = _kinds_in(columns, taught)
        return sorted({column for kind in self._kinds for column in kind.columns})

    def advance(self, source: str, time: float) -> list[Event]:
        """Move on to a frame. A gap ends events, and so does another source or an earlier time."""
        events = self._end_source() if source != self._source or time < self._time else []
        if time > self._time > -math.inf:
            self._steps.append(time - self._time)
        self._source, self._time = source, time
        longest = longest_step(median_low(self._steps or [0]))
        for key in [key for key, run in self._runs.items() if time - run.time > longest]:
            if span := self._runs.pop(key).detector.ongoing():
                events.append(self._event(key[0], span))
        return events

    def take(self, face: int, row: Mapping[str, float]) -> list[Event]:
        """Take one face's values in the current frame, by column."""
        events = []
        for kind in self._kinds or ():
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
