"""What a receiver is told as it happens: faces that come and go, and events that start and end."""

from typing import Literal, NamedTuple

from mien.core.faces import Faces
from mien.series.events import Event, EventFinder


class Change(NamedTuple):
    """`time` is when it happened, in the source's seconds. It may be known only frames later."""

    kind: Literal["enter", "leave", "start", "end"]
    face: int
    time: float
    event: Event | None = None


class Changes:
    """Every `enter` gets one `leave`, and every `start` one `end`."""

    def __init__(self) -> None:
        self._finder = EventFinder()
        self._started: set[tuple[int, str, float]] = set()
        self._present: list[int] = []
        self._time = 0.0

    def update(self, faces: Faces) -> list[Change]:
        """Take the next frame's faces."""
        self._time = faces.time
        return self._changes(faces.ids.tolist(), self._finder.update(faces))

    def finish(self) -> list[Change]:
        """End all that is going on."""
        return self._changes([], self._finder.finish())

    def _changes(self, present: list[int], over: list[Event]) -> list[Change]:
        before, self._present = self._present, present
        changes = [Change("enter", face, self._time) for face in present if face not in before]
        for event in over:
            changes += [*self._start(event), Change("end", event.face, event.end, event)]
            self._started.remove(event[1:4])
        for event in self._finder.ongoing():
            changes += self._start(event)
        return changes + [
            Change("leave", face, self._time) for face in before if face not in present
        ]

    def _start(self, event: Event) -> list[Change]:
        if event[1:4] in self._started:
            return []
        self._started.add(event[1:4])
        return [Change("start", event.face, event.start, event)]
