"""A running mean of each track's values, which can wait out moments of doubt."""

import math
from typing import Any, NamedTuple

_LONGEST_WAIT = 0.9
_REGAINED_SECONDS = 0.3  # Trust that was lost comes back no faster than this.
_TRUSTED = 0.8
_FORGET_SECONDS = 1.0


class _Mean(NamedTuple):
    time: float
    value: Any
    trust: float
    trusted_at: float
    frames: int


class TrackSteadier:
    """A mean over about the last `seconds`, of numbers or arrays."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._means: dict[int, _Mean] = {}

    def steady(self, track: int, time: float, value: Any, trust: float = 1.0) -> Any:
        """A value moves the mean as far as it is trusted (0 to 1), or fully if the doubt lasts."""
        known = self._means.get(track)
        if known is None or not 0 < time - known.time < _FORGET_SECONDS:
            fresh = (pair for pair in self._means.items() if time - pair[1].time < _FORGET_SECONDS)
            self._means = dict(fresh) | {track: _Mean(time, value, 1, time, 1)}
            return value
        trust = min(trust, known.trust + (time - known.time) / _REGAINED_SECONDS)
        trusted_at = time if trust >= _TRUSTED else known.trusted_at
        weight = 1 if time - trusted_at > _LONGEST_WAIT else trust
        # At first it is a plain mean, or the first frame's noise would linger.
        kept = min(math.exp((known.time - time) / self._seconds), 1 - 1 / (known.frames + 1))
        value = value + (known.value - value) * kept**weight
        self._means[track] = _Mean(time, value, trust, trusted_at, known.frames + 1)
        return value
