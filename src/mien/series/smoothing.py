"""Smoothing that is strong while a thing is still, and gets out of the way when it moves.

It is the 1€ filter (Casiez, Roussel and Vogel 2012), a low-pass filter whose cut-off rises with
speed, with one change: speed is judged against each point's own noise, which the filter learns. So
a grainy clip does not shake, and a clean one does not lag.
"""

import math
from typing import NamedTuple

import numpy as np

_FORGET_SECONDS = 1.0
_SPEED_HERTZ = 2.0
# A speed this many times what noise alone gives adds 1 Hz to the cut-off, and twice that adds 16.
_BRISK = 2.8
_LEARNING_PER_SECOND = 2.0
# Limits on the learned variance, beside the usual one. Restless motion must not pass for noise.
_LEAST_NOISE = 0.02
_MOST_NOISE = 10.0


class Tuning(NamedTuple):
    """The cut-off at rest, and the usual noise as a share of `scale`."""

    rest_hertz: float
    usual_noise: float


class _Filter:
    def __init__(self, tuning: Tuning, time: float, values: np.ndarray) -> None:
        self.time = time
        self._tuning = tuning
        self._count = 1
        self._smoothed = self._raw = values
        self._raw_step = self._drift = np.zeros_like(values)
        self._variance = np.ones(values.shape[1], values.dtype)

    def step(self, time: float, values: np.ndarray, scale: float) -> np.ndarray:
        gap, self.time = time - self.time, time
        self._count += 1
        usual = (self._tuning.usual_noise * scale) ** 2

        # Steady motion has no second difference, and noise has one of six times its variance.
        raw_step = values - self._raw
        jerk = _squared_length(raw_step - self._raw_step) / (6 * usual)
        self._raw, self._raw_step = values, raw_step
        rate = math.exp(max(gap * _LEARNING_PER_SECOND, 1 / self._count))
        self._variance *= np.where(jerk > self._variance, rate, 1 / rate)  # Seeks the median.
        self._variance = np.minimum(np.maximum(self._variance, _LEAST_NOISE), _MOST_NOISE)

        change = values - self._smoothed
        share = -math.expm1(-math.tau * gap * _SPEED_HERTZ)
        self._drift = self._drift + share * (change - self._drift)
        briskness = _squared_length(self._drift) / (self._variance * (usual * share * _BRISK**2))
        kept = np.exp(-math.tau * gap * (self._tuning.rest_hertz + briskness * briskness))
        # At first it is a plain mean, or the first frame's noise would linger for seconds.
        self._smoothed = values - change * np.minimum(kept, 1 - 1 / self._count)
        return self._smoothed


def _squared_length(vectors: np.ndarray) -> np.ndarray:
    squares = vectors * vectors
    return sum(squares[1:], squares[0])  # Quicker than a reduction, over so few rows.


class TrackSmoother:
    """One filter for each track, on real timestamps. It uses the past alone."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._filters: dict[int, _Filter] = {}

    def smooth(self, track: int, time: float, values: np.ndarray, scale: float = 1.0) -> np.ndarray:
        """Filter `values` (d, n), which it keeps: n points of d coordinates, each on its own."""
        known = self._filters.get(track)
        if known and 0 < time - known.time < _FORGET_SECONDS:
            return known.step(time, values, scale)
        self._filters = {
            key: other
            for key, other in self._filters.items()
            if time - other.time < _FORGET_SECONDS
        }
        self._filters[track] = _Filter(self._tuning, time, values)
        return values
