"""Spells in which a probability is high, such as a smile."""

from typing import NamedTuple, Protocol

_BEGINS_ABOVE = 0.6
_ENDS_BELOW = 0.4


class Span(NamedTuple):
    """`start` is the time of an event's first frame, and `end` that of the first frame after it."""

    name: str
    start: float
    end: float


class Detector(Protocol):
    """Finds one kind of event in an unbroken run of one face's values, from the past alone."""

    def step(self, time: float, *values: float) -> Span | None:
        """Take a frame's values, and give the event that they show to be over."""

    def ongoing(self) -> Span | None:
        """The event that is sure and has not been given yet, as far as it has come."""


class Spell:
    """It counts once it has lasted `shortest` seconds, and outlasts a dip of `longest_dip`."""

    def __init__(self, name: str, shortest: float, longest_dip: float) -> None:
        self._name = name
        self._shortest = shortest
        self._longest_dip = longest_dip
        self._start: float | None = None
        self._end = 0.0
        self._dipping = False

    def step(self, time: float, *values: float) -> Span | None:
        (probability,) = values
        if self._start is None:
            if probability > _BEGINS_ABOVE:
                self._start, self._end, self._dipping = time, time, False
            return None
        if not self._dipping:
            self._end = time
        self._dipping = probability < (_BEGINS_ABOVE if self._dipping else _ENDS_BELOW)
        if not self._dipping:
            self._end = time
            return None
        span = self.ongoing()
        if span and time - self._end < self._longest_dip:
            return None
        self._start = None
        return span

    def ongoing(self) -> Span | None:
        if self._start is None or self._end - self._start < self._shortest:
            return None
        return Span(self._name, self._start, self._end)
