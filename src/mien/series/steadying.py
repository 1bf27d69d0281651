"""A running mean of each track's verdict, which waits out moments of doubt."""

import math
from typing import NamedTuple

_SECONDS = 0.12
_LONGEST_WAIT = 0.5
_TRUSTED = 0.5
_FORGET_SECONDS = 1.0


class _Mean(NamedTuple):
    time: float
    value: float
    trusted_at: float


class TrackSteadier:
    """It uses the past alone."""

    def __init__(self) -> None:
        self._means: dict[int, _Mean] = {}

    def steady(self, track: int, time: float, value: float, trust: float) -> float:
        """A value moves the mean as far as it is trusted (0 to 1), or fully if the doubt lasts."""
        known = self._means.get(track)
        if known is None or not 0 < time - known.time < _FORGET_SECONDS:
            fresh = (pair for pair in self._means.items() if time - pair[1].time < _FORGET_SECONDS)
            self._means = dict(fresh) | {track: _Mean(time, value, time)}
            return value
        trusted_at = time if trust >= _TRUSTED else known.trusted_at
        weight = 1 if time - trusted_at > _LONGEST_WAIT else trust
        value += (known.value - value) * math.exp((known.time - time) * weight / _SECONDS)
        self._means[track] = _Mean(time, value, trusted_at)
        return value
