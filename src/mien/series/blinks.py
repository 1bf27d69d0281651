"""Blinks and winks: the lids fall fast, and soon rise again.

A fall is judged against how open each eye has just been. So narrow eyes blink like wide ones, and
lids that sink slowly or stay down, as in a laugh or a look at the table, are no event.
"""

import math
from collections import deque
from itertools import pairwise
from statistics import median

from mien.series.spells import Span

_FALL_SECONDS = 0.2
_NOISE_SECONDS = 1.0
_STILL_OPEN = 0.92  # Of the level before the fall.
_RECOVERED = 0.6  # Of the fall.

# Falls are shares of the level before. Many blinks do not shut the eye, but those are brief.
_LEAST_FALL, _FULL_FALL = 0.2, 0.5
_LONGEST_PARTIAL, _LONGEST_BLINK = 0.4, 0.8
_ABOVE_NOISE = 12
_LEAST_LEVEL = 0.4

_WINKS_OTHER_EYE = 0.3
_SHORTEST_WINK, _LONGEST_WINK = 0.15, 1.5

Eyes = tuple[float, ...]


class _Closure:
    def __init__(self, start: float, levels: Eyes, noise: float) -> None:
        self.start, self.levels, self.noise = start, levels, noise
        self.deepest: Eyes = (0.0, 0.0)

    def falls(self, eyes: Eyes) -> Eyes:
        pairs = zip(eyes, self.levels, strict=True)
        return tuple(max(level - eye, 0) / max(level, _LEAST_LEVEL) for eye, level in pairs)

    def name(self, seconds: float) -> str | None:
        less, more = sorted(self.deepest)
        if more > _FULL_FALL and less < _WINKS_OTHER_EYE * more:
            side = "left" if self.deepest[0] == more else "right"
            stayed_open = min(self.levels) > 1 - _WINKS_OTHER_EYE
            if stayed_open and _SHORTEST_WINK <= seconds <= _LONGEST_WINK:
                return f"wink_{side}"
        fall = (less + more) / 2
        longest = _LONGEST_BLINK if fall > _FULL_FALL else _LONGEST_PARTIAL
        clear = fall > max(_LEAST_FALL, _ABOVE_NOISE * self.noise) and less > _LEAST_FALL / 2
        return "blink" if clear and seconds <= longest else None


class Blinks:
    """Takes the left and the right eye's opening. An event is sure only once it is over."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Eyes]] = deque()
        self._closure: _Closure | None = None

    def step(self, time: float, *values: float) -> Span | None:
        if math.isnan(sum(values)):  # An eye that is out of sight is taken to do as the other does.
            values = (values[math.isnan(values[0])],) * 2
        self._closure = self._closure or self._begun(time, values)
        if (closure := self._closure) is None:
            self._remember(time, values)
            return None
        falls = closure.falls(values)
        closure.deepest = tuple(map(max, closure.deepest, falls))
        seconds = time - closure.start
        if sum(falls) > sum(closure.deepest) * (1 - _RECOVERED) and seconds <= _LONGEST_WINK:
            return None
        self._closure = None
        self._remember(time, values)
        name = closure.name(seconds)
        return Span(name, closure.start, time) if name else None

    def ongoing(self) -> Span | None:
        return None

    def _remember(self, time: float, eyes: Eyes) -> None:
        self._recent.append((time, eyes))
        while time - self._recent[0][0] > _NOISE_SECONDS:
            self._recent.popleft()

    def _begun(self, time: float, eyes: Eyes) -> _Closure | None:
        if min(eyes) > 1 - _LEAST_FALL:
            return None
        before = [frame for frame in self._recent if time - frame[0] <= _FALL_SECONDS + 1e-6]
        if not before:
            return None
        levels = tuple(map(max, zip(*(frame[1] for frame in before), strict=True)))
        closure = _Closure(time, levels, 0.0)
        if max(closure.falls(eyes)) < _LEAST_FALL:
            return None
        for earlier, then in reversed(before):
            if sum(then) >= sum(levels) * _STILL_OPEN:
                break
            closure.start = earlier
        means = [sum(frame[1]) / 2 for frame in self._recent if frame[0] < closure.start]
        closure.noise = median([abs(b - a) for a, b in pairwise(means)] or [0])
        return closure
