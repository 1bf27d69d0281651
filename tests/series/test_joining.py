import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mien.series.joining import NO_SAMPLE, longest_step, match_samples


def by_search(tick, samples, max_gap):
    """The rule, one tick at a time, in whole numbers."""
    before = max((at for at, _ in samples if at <= tick), default=None)
    after = min((at for at, _ in samples if at >= tick), default=None)
    if before is None or after is None or after - before > max_gap:
        return NO_SAMPLE
    nearest = before if tick - before <= after - tick else after
    rows = [row for row, (at, _) in enumerate(samples) if at == nearest]
    return next((row for row in rows if samples[row][1]), rows[0])


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    samples=st.lists(st.tuples(st.integers(0, 40), st.booleans()), max_size=30),
    ticks=st.lists(st.integers(-5, 45), max_size=30),
    max_gap=st.integers(0, 10),
    shift=st.floats(-3600, 3600),
)
def test_the_join_agrees_with_a_plain_search(samples, ticks, max_gap, shift):
    found = match_samples(
        np.array(ticks) / 1000 + shift - shift,
        np.array([at for at, _ in samples]) / 1000,
        max_gap / 1000,
        np.array([valid for _, valid in samples], bool),
    )
    assert found.tolist() == [by_search(tick, samples, max_gap) for tick in ticks]


def test_one_lost_sample_is_a_hole_and_jitter_is_not():
    jittered = (np.arange(1000) + np.random.default_rng(0).uniform(-0.3, 0.3, 1000)) / 120
    assert np.diff(jittered).max() < longest_step(jittered)
    assert longest_step(np.delete(np.arange(1000), 500) / 120) < 2 / 120


@pytest.mark.parametrize("rate", [60, 300, 600, 800, 900, 990, 1200])
def test_a_clock_of_whole_milliseconds_makes_no_holes(rate):
    times = np.round(np.arange(1000) / rate, 3)
    assert np.diff(times).max() < longest_step(times)


@pytest.mark.parametrize("phase", [0.01, 0.5, 0.9])
def test_one_of_two_eyes_is_no_hole(phase):
    times = np.concatenate([np.arange(1000), np.arange(900) + phase]) / 120
    assert 1 / 120 < longest_step(times, channels=2) < 2 / 120


def test_only_the_other_eye_stands_in_for_an_invalid_sample():
    times, valid = np.array([0.0, 1, 2]), np.array([True, False, True])
    found = match_samples(np.array([0.9, 1.1]), times, 1.5, valid, np.array([0, 1, 1]))
    assert found.tolist() == [0, 1]


@pytest.mark.parametrize("share", [0.01, 0.05, 0.2])
@pytest.mark.parametrize("seed", range(5))
def test_samples_lost_at_random_are_not_taken_for_rounding(share, seed):
    kept = np.random.default_rng(seed).random(5000) > share
    assert longest_step(np.arange(5000)[kept] / 1000) < 0.002
