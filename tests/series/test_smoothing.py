import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.series.smoothing import TrackSmoother, Tuning

TUNING = Tuning(rest_hertz=0.5, usual_noise=1.0)


def run(times, values):
    smoother = TrackSmoother(TUNING)
    return [
        smoother.smooth(0, t, np.array([[v]], float)).item()
        for t, v in zip(times, values, strict=True)
    ]


@given(st.lists(st.tuples(st.floats(0, 2), st.floats(-1e3, 1e3)), min_size=1, max_size=30))
def test_output_stays_within_what_was_seen(steps):
    gaps, values = zip(*steps, strict=True)
    smoothed = run(np.cumsum(gaps).round(6).tolist(), values)
    assert min(values) - 1e-6 <= min(smoothed) <= max(smoothed) <= max(values) + 1e-6


def test_it_goes_by_seconds_and_not_by_frames():
    slow, fast = (
        run(np.arange(2.5 * n + 1) / n, [0] * (2 * n + 1) + [0.01] * (n // 2))[-1]
        for n in (10, 120)
    )
    assert slow == pytest.approx(fast, rel=0.01)
    assert slow == pytest.approx(0.01 * (1 - np.exp(-np.pi / 2)), rel=0.01)


def test_tracks_do_not_mix():
    smoother = TrackSmoother(TUNING)
    smoother.smooth(0, 0.0, np.zeros((1, 1)))
    assert smoother.smooth(1, 0.01, np.ones((1, 1))).item() == 1
