"""Match the frames of one recording with the samples of another, by time."""

import numpy as np

NO_SAMPLE = -1
# Between one step, which jitter stretches, and the two that a single lost sample leaves.
_STEPS_IN_A_HOLE = 1.75
# Seconds. Closer times are one time, written with different rounding.
_SAME_TIME = 1e-6
# Double steps that are this many, and whose spacing varies by no more than this share, keep a beat.
_LEAST_BEATS, _BEAT_SPREAD = 8, 0.25


def longest_step(sample_times: np.ndarray, channels: int = 1) -> float:
    """The most seconds between two samples that are not yet a hole, at this recording's rate.

    `channels` take turns, as two eyes do, at any phase, and one of them alone is no hole.
    """
    times = np.unique(sample_times)
    if len(times) <= channels:
        return 0.0
    steps = times[channels:] - times[:-channels]
    # Not the median: a coarse clock, or samples in pairs, make up to half of the steps short.
    usual = float(np.quantile(steps, 0.75, method="lower"))
    return usual * (_STEPS_IN_A_HOLE + _skips_ticks(steps, usual))


def _skips_ticks(steps: np.ndarray, tick: float) -> bool:
    """Whether the double steps come from rounding: 900 samples a second, in whole milliseconds.

    Those keep a beat, and lost samples do not.
    """
    doubles = np.flatnonzero(np.abs(steps - 2 * tick) <= _SAME_TIME)
    if len(doubles) < _LEAST_BEATS:
        return False
    low, middle, high = np.quantile(np.diff(doubles), (0.25, 0.5, 0.75))
    # Steps side by side are a spell of losses, since under a quarter of all are double.
    return bool(low > 2 and high - low <= max(_BEAT_SPREAD * middle, 2))


def match_samples(
    times: np.ndarray,
    sample_times: np.ndarray,
    max_gap: float,
    valid: np.ndarray,
    channel: np.ndarray | None = None,
) -> np.ndarray:
    """For each of `times`, the index of the nearest sample, or `NO_SAMPLE`.

    A time has a sample if it falls on one, or between two that are at most `max_gap` apart.
    Neither array need be sorted. Of samples with one timestamp, the first `valid` one counts.
    An invalid sample is still the nearest, so that a blink is not filled from its edges, unless
    the sample on the time's other side is valid and of another `channel`.
    """
    if not len(sample_times):
        return np.full(len(times), NO_SAMPLE)
    order = np.lexsort((~valid, sample_times))
    order = order[np.diff(sample_times[order], prepend=-np.inf) > 0]
    following = np.searchsorted(sample_times[order], times)
    before = order[np.maximum(following - 1, 0)]
    after = order[np.minimum(following, len(order) - 1)]

    earlier = times - sample_times[before] <= sample_times[after] - times + _SAME_TIME / 2
    nearest, other = np.where(earlier, before, after), np.where(earlier, after, before)
    step = sample_times[after] - sample_times[before]
    between = (step > 0) & (step <= max_gap + _SAME_TIME)
    found = between | (np.abs(sample_times[nearest] - times) <= _SAME_TIME)
    if channel is not None:
        stands_in = between & ~valid[nearest] & valid[other] & (channel[other] != channel[nearest])
        nearest = np.where(stands_in, other, nearest)
    return np.where(found, nearest, NO_SAMPLE)
