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
_RECOVERED = 0.5  # Of the fall.

# Falls are shares of the level before. Many blinks do not shut the eye. Those count if they are
# brief, and if both eyes were in sight and well open.
_LEAST_FALL, _FULL_FALL = 0.2, 0.65
_WELL_OPEN = 0.8
_LONGEST_PARTIAL, _LONGEST_BLINK = 0.45, 0.8
_ABOVE_NOISE = 12
_LEAST_LEVEL = 0.5

_WINK_FALL, _OTHER_EYES_FALL = 0.75, 0.35
_SHORTEST_WINK, _LONGEST_WINK = 0.15, 1.5

Eyes = tuple[float, ...]


class _Closure:
    def __init__(self, start: float, levels: Eyes, noise: float) -> None:
        self.start, self.levels, self.noise = start, levels, noise
        self.deepest: Eyes = (0.0, 0.0)
        self.one_eyed = False

    def falls(self, eyes: Eyes) -> Eyes:
        pairs = zip(eyes, self.levels, strict=True)
        return tuple(max(level - eye, 0) / max(level, _LEAST_LEVEL) for eye, level in pairs)

    def name(self, seconds: float) -> str | None:
        less, more = sorted(self.deepest)
        fall, level = (less + more) / 2, sum(self.levels) / 2
        if level < _LEAST_LEVEL or fall < max(_LEAST_FALL, _ABOVE_NOISE * self.noise):
            return None
        if more > _WINK_FALL and less < _OTHER_EYES_FALL and seconds >= _SHORTEST_WINK:
            side = "left" if self.deepest[0] == more else "right"
            both_were_open = min(self.levels) > _LEAST_LEVEL and not self.one_eyed
            return f"wink_{side}" if both_were_open and seconds <= _LONGEST_WINK else None
        if fall > _FULL_FALL:
            return "blink" if seconds <= _LONGEST_BLINK else None
        plain = level > _WELL_OPEN and less > _LEAST_FALL / 2 and not self.one_eyed
        return "blink" if plain and seconds <= _LONGEST_PARTIAL else None


class Blinks:
    """Takes the left and the right eye's opening. An event is sure only once it is over."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Eyes]] = deque()
        self._closure: _Closure | None = None

    def step(self, time: float, *values: float) -> Span | None:
        # An eye that is out of sight is taken to do as the other does.
        if one_eyed := math.isnan(sum(values)):
            values = (values[math.isnan(values[0])],) * 2
        self._closure = self._closure or self._begun(time, values)
        if (closure := self._closure) is None:
            self._remember(time, values)
            return None
        closure.one_eyed |= one_eyed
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
