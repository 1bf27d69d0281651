"""Smoothing that is strong while a thing is still, and gets out of the way when it moves."""

import math
from typing import NamedTuple

import numpy as np

_FORGET_SECONDS = 1.0


class Tuning(NamedTuple):
    """The filter's cut-off is `rest_hertz + (speed / brisk_speed) ** 2`.

    This is the 1€ filter (Casiez, Roussel and Vogel 2012) with speed squared, so that noise opens
    it less and real motion more. `brisk_speed` is in units of `scale` a second.
    """

    rest_hertz: float
    brisk_speed: float
    speed_hertz: float = 1.0


class _State(NamedTuple):
    time: float
    values: np.ndarray
    velocity: np.ndarray


class TrackSmoother:
    """One filter for each track, on real timestamps. It uses the past alone."""

    def __init__(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._states: dict[int, _State] = {}

    def smooth(self, track: int, time: float, values: np.ndarray, scale: float = 1.0) -> np.ndarray:
        """Filter `values` (d, n): n points of d coordinates, each point by its own speed."""
        last = self._states.get(track)
        if last is None or not 0 < time - last.time < _FORGET_SECONDS:
            self._states = {
                key: state
                for key, state in self._states.items()
                if time - state.time < _FORGET_SECONDS
            }
            self._states[track] = _State(time, values, np.zeros_like(values))
            return values
        radians = math.tau * (time - last.time)
        change = values - last.values
        share = -math.expm1(-radians * self._tuning.speed_hertz)
        velocity = last.velocity * (1 - share) + change * (share / (time - last.time))
        briskness = (velocity * velocity).sum(axis=0) / (scale * self._tuning.brisk_speed) ** 2
        smoothed = last.values - change * np.expm1(-radians * (self._tuning.rest_hertz + briskness))
        self._states[track] = _State(time, smoothed, velocity)
        return smoothed
