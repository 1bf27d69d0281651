"""Nods and shakes: quick strokes of the head, to and fro about one axis."""

import math
from collections import deque
from typing import NamedTuple

from mien.series.spells import Span

_SPEED_SECONDS = 0.06  # Speed is taken over this long, so that a high frame rate adds no noise.
_MOVING = 10.0  # Degrees a second.
_SHORTEST_STROKE, _LONGEST_STROKE = 0.09, 0.7
_LONGEST_PAUSE = 0.25
_RETURN = 0.4  # A stroke back is at least this share of the one before, and no more than 1 / this.
_MOST_ACROSS = 0.7


class _Place(NamedTuple):
    time: float
    along: float
    across: float


class Swings:
    """Takes the angle that swings and the one that should not, in degrees."""

    def __init__(self, name: str, degrees: float, strokes: int) -> None:
        self._name, self._degrees, self._strokes = name, degrees, strokes
        self._recent: deque[_Place] = deque()
        self._direction = 0.0
        self._began = _Place(0, 0, 0)
        self._chain: list[tuple[_Place, _Place]] = []

    def step(self, time: float, *values: float) -> Span | None:
        now, recent = _Place(time, *values), self._recent
        while len(recent) > 1 and time - recent[1].time >= _SPEED_SECONDS:
            recent.popleft()
        recent.append(now)
        if len(recent) == 1:
            return None
        speed = (now.along - recent[0].along) / (time - recent[0].time)
        direction = math.copysign(1, speed) if abs(speed) > _MOVING else 0
        span = None
        if direction != self._direction:
            if self._direction:
                span = self._add(
                    self._began, max(recent, key=lambda at: at.along * self._direction)
                )
            self._direction = direction
            self._began = min(recent, key=lambda at: at.along * direction)
        resting_until = self._began.time if direction else time
        if self._chain and resting_until - self._chain[-1][1].time > _LONGEST_PAUSE:
            span = span or self._close()
        return span

    def ongoing(self) -> Span | None:
        if len(self._chain) < self._strokes:
            return None
        return Span(self._name, self._chain[0][0].time, self._chain[-1][1].time)

    def _add(self, first: _Place, last: _Place) -> Span | None:
        size = last.along - first.along
        if abs(size) < self._degrees or last.time - first.time < _SHORTEST_STROKE:
            return None
        sideways = abs(last.across - first.across) > abs(size) * _MOST_ACROSS
        if sideways or last.time - first.time > _LONGEST_STROKE:
            return self._close()
        span = None
        if self._chain:
            before = self._chain[-1][1].along - self._chain[-1][0].along
            if not _RETURN <= -size / before <= 1 / _RETURN:
                span = self._close()
        self._chain.append((first, last))
        return span

    def _close(self) -> Span | None:
        span, self._chain = self.ongoing(), []
        return span
