"""Gather values that hold from a start to an end into bins of time.

`starts` and `ends` are in order and do not overlap. A value of NaN counts for nothing.
"""

import numpy as np

# Rounding in a running sum must not make an empty bin look measured.
_NEGLIGIBLE_SECONDS = 1e-7


def coverage(starts: np.ndarray, ends: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The share of each bin that the spans cover, from 0 to 1."""
    seconds = _integrals(starts, ends, np.ones(len(starts)), edges)
    return np.where(seconds > _NEGLIGIBLE_SECONDS, seconds / np.diff(edges), 0).clip(0, 1)


def means(
    starts: np.ndarray, ends: np.ndarray, values: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    """Each bin's mean over the time in which there is a value, or NaN if there is none."""
    known = np.isfinite(values)
    seconds = _integrals(starts, ends, known, edges)
    totals = _integrals(starts, ends, np.where(known, values, 0), edges)
    return totals / np.where(seconds > _NEGLIGIBLE_SECONDS, seconds, np.nan)


def extremes(starts: np.ndarray, values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The lowest and the highest (2, bins) of the values that start in each bin."""
    bins = np.searchsorted(edges, starts, side="right") - 1
    inside = (bins >= 0) & (bins < len(edges) - 1)
    found = np.full((2, len(edges) - 1), np.nan, values.dtype)
    np.fmin.at(found[0], bins[inside], values[inside])
    np.fmax.at(found[1], bins[inside], values[inside])
    return found


def _integrals(
    starts: np.ndarray, ends: np.ndarray, values: np.ndarray, edges: np.ndarray
) -> np.ndarray:
    if not len(starts):
        return np.zeros(len(edges) - 1)
    before = np.append(0, np.cumsum(values * (ends - starts)))
    last = np.maximum(np.searchsorted(starts, edges, side="right") - 1, 0)
    into_last = np.clip(edges, starts[last], ends[last]) - starts[last]
    return np.diff(before[last] + values[last] * into_last)
