import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.series import bins
from mien.series.summary import summarize
from tests.timelines import timeline

NAN = math.nan


def test_a_frame_counts_for_as_long_as_it_lasts():
    # One second at 50 frames a second with a smile, then three at 10 without.
    times = np.append(np.arange(50) / 50, 1 + np.arange(31) / 10)
    faces = [0] * 80 + [NAN]
    summary = summarize(timeline(times, faces, smile=times < 1))
    assert (summary.start, summary.end, summary.frames) == (0, 4, 80)
    assert summary.seconds_seen == pytest.approx(4)
    assert summary.smile_share == pytest.approx(0.25)


def test_a_face_with_only_a_box_is_seen_but_counts_in_no_share():
    summary = summarize(
        timeline(
            np.arange(5) / 10,
            [0, 0, 0, 0, NAN],
            confidence=[1, 1, 0.3, 0.3, NAN],
            eye_contact=[0.9, 0.1, NAN, NAN, NAN],
        )
    )
    assert (summary.seconds_seen, summary.seconds_measured) == pytest.approx((0.4, 0.2))
    assert summary.eye_contact_share == pytest.approx(0.5)


def test_what_was_not_measured_is_not_zero():
    summary = summarize(timeline([0, 0.1], smile=NAN))
    unknown = (summary.blinks, summary.blinks_per_minute, summary.eye_contact_share)
    assert np.isnan([*unknown, summary.smile_share]).all()
    assert summary.expression is None


def test_a_jump_in_time_is_not_time_seen_but_a_steady_slow_rate_is():
    assert summarize(timeline([0, 0.1, 0.2, 60, 60.1])).seconds_seen == pytest.approx(0.5)
    assert summarize(timeline([0, 2, 4])).seconds_seen == 6


def test_a_repeated_row_counts_once():
    assert summarize(timeline([0, 0.1, 0, 0.1])).seconds_seen == pytest.approx(0.2)


def test_blinks_are_counted_over_the_time_in_which_the_eyes_were_measured():
    times = np.arange(1500) / 25
    eyes = np.where(times < 30, 1, NAN)
    face = timeline(times, eye_open_left=eyes, eye_open_right=eyes)
    assert summarize(face).blinks_per_minute == 0
    face.events["blink"] = np.array([[1, 1.2], [5, 5.2], [9, 9.2]])
    assert (summarize(face).blinks, summarize(face).blinks_per_minute) == pytest.approx((3, 6))


def test_frames_too_far_apart_to_show_blinks_give_no_rate():
    face = timeline(np.arange(60) / 2, eye_open_left=1, eye_open_right=1)
    assert math.isnan(summarize(face).blinks_per_minute)


def test_the_usual_expression_is_that_of_the_most_time_not_the_most_frames():
    happy = np.array([1, 1, 1, 0, NAN])
    columns = {"expression_happiness": happy, "expression_neutral": 1 - happy}
    assert summarize(timeline([0, 0.01, 0.02, 0.03, 0.5], **columns)).expression == "neutral"


def test_a_photo_has_shares_but_no_times():
    summary = summarize(timeline([0], smile=0.8, eye_contact=0.2))
    assert (summary.smile_share, summary.eye_contact_share, summary.frames) == (1, 0, 1)
    assert np.isnan([summary.start, summary.seconds_seen, summary.blinks_per_minute]).all()


def test_bins_hold_the_mean_and_range_of_what_was_measured():
    starts, ends = np.array([0, 0.25, 1, 3.5]), np.array([0.25, 1, 2, 4])
    values, edges = np.array([8, 0, NAN, 5]), np.arange(5.0)
    np.testing.assert_allclose(bins.means(starts, ends, values, edges), [2, NAN, NAN, 5])
    np.testing.assert_allclose(bins.coverage(starts, ends, edges), [1, 1, 0, 0.5])
    np.testing.assert_equal(
        bins.extremes(starts, values, edges), [[0, NAN, NAN, 5], [8, NAN, NAN, 5]]
    )


_STATES = {"away": NAN, "boxed": NAN, "plain": 0.2, "smiling": 0.8}


@given(st.lists(st.tuples(st.integers(1, 50), st.sampled_from(list(_STATES))), max_size=30))
def test_the_summary_equals_a_count_of_hundredths_of_a_second(frames):
    lengths, states = zip(*[(7, "plain"), *frames], strict=True)
    times = 100 + np.cumsum([0, *lengths]) / 100
    faces = [NAN if state == "away" else 0 for state in (*states, "away")]
    face = timeline(times, faces, smile=[*map(_STATES.get, states), NAN])
    hundredths = np.repeat(states, lengths)
    smiling, plain = np.sum(hundredths == "smiling"), np.sum(hundredths == "plain")

    summary = summarize(face)
    assert summary.seconds_seen == pytest.approx(np.sum(hundredths != "away") / 100)
    assert summary.smile_share == pytest.approx(smiling / (smiling + plain))
    edges = np.linspace(times[0], times[-1], 8)
    covered = bins.coverage(face.starts, face.ends, edges) @ np.diff(edges)
    assert covered == pytest.approx(summary.seconds_seen)
