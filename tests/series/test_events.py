import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mien
from mien.outputs.events import event_table
from mien.series.events import EventFinder
from mien.workflows.samples import portrait
from tests.scenes import with_lids_down, write_clip

RATES = pytest.mark.parametrize("rate", [15, 30, 120])
BLINK = [(1, 1), (1.08, 0), (1.14, 0), (1.3, 1)]
OPEN = [(0, 1)]


def events(rate, seconds=4, **curves):
    """Each curve is a list of (time, value) to interpolate, or a function of time."""
    times = np.arange(0, seconds, 1 / rate)
    columns = {
        name: curve(times) if callable(curve) else np.interp(times, *zip(*curve, strict=True))
        for name, curve in curves.items()
    }
    keys = {"source": ["a"] * len(times), "time": times, "face": [0] * len(times)}
    return [tuple(row.values())[2:] for row in event_table(pa.table(keys | columns)).to_pylist()]


def near(name, start, end, slack=0.11):
    return name, pytest.approx(start, abs=slack), pytest.approx(end, abs=slack)


def eyes(rate, left, right=None):
    return events(rate, eye_open_left=left, eye_open_right=right or left)


@RATES
def test_a_blink_is_the_same_at_any_rate_and_for_narrow_or_hidden_eyes(rate):
    expected = [near("blink", 1.03, 1.22)]
    assert eyes(rate, BLINK) == expected
    assert eyes(rate, [(time, value * 0.65) for time, value in BLINK]) == expected
    assert eyes(rate, [(0, np.nan)], BLINK) == expected
    assert len(eyes(rate, BLINK + [(time + 0.4, value) for time, value in BLINK])) == 2


@RATES
def test_a_wink_names_its_eye_and_two_shut_eyes_are_no_wink(rate):
    wink, squint = [(1, 1), (1.1, 0), (1.5, 0), (1.6, 1)], [(1, 1), (1.1, 0.8), (1.6, 1)]
    assert eyes(rate, wink, squint) == [near("wink_left", 1.03, 1.55)]
    assert eyes(rate, OPEN, wink) == [near("wink_right", 1.03, 1.55)]
    assert eyes(rate, wink) == [near("blink", 1.03, 1.55)]


@RATES
@pytest.mark.parametrize(
    "lids",
    [
        pytest.param([(1, 1), (1.1, 0.5), (2, 0.5), (2.1, 1)], id="a look down"),
        pytest.param([(1, 1), (1.8, 0.3), (2.6, 1)], id="a laugh"),
        pytest.param([(0.5, 1), (0.6, 0), (3, 0), (3.1, 1)], id="a doze"),
    ],
)
def test_lids_that_sink_slowly_or_stay_down_are_no_blink(rate, lids):
    assert eyes(rate, lids) == []


@RATES
def test_a_spell_spans_a_dip_and_a_flash_is_none(rate):
    smile = [(0.99, 0), (1, 1), (1.5, 0.45), (1.8, 1), (1.81, 0), (1.95, 0), (1.96, 1)]
    smile += [(2.5, 1), (2.51, 0), (3.2, 0), (3.21, 1), (3.3, 1), (3.31, 0)]
    assert events(rate, smile=smile) == [near("smile", 1, 2.5)]
    assert events(rate, eye_contact=OPEN) == [near("eye_contact", 0, 4)]


def test_a_gap_ends_an_event():
    found = events(30, smile=lambda times: np.where(abs(times - 2) < 0.5, np.nan, 1))
    assert found == [near("smile", 0, 1.5), near("smile", 2.5, 4)]


def test_a_slow_camera_is_no_gap():
    assert events(1, smile=OPEN) == [near("smile", 0, 3)]


@RATES
def test_nods_and_shakes(rate):
    def swing(times):
        return 5 * np.cos((times.clip(1, 2) - 1) * 2 * 2 * np.pi)

    assert events(rate, pitch=swing, yaw=OPEN) == [near("nod", 1, 2)]
    assert events(rate, yaw=swing, pitch=OPEN) == [near("shake", 1, 2)]
    assert events(rate, pitch=[(1, 0), (1.25, -8), (1.5, 0)], yaw=OPEN) == [near("nod", 1, 1.5)]
    look_down = [(1, 0), (1.3, -20), (2.3, -20), (2.6, 0)]
    assert events(rate, pitch=look_down, yaw=OPEN) == []
    assert events(rate, yaw=[(1, 0), (1.3, 30), (1.6, 0)], pitch=OPEN) == []
    assert events(rate, yaw=swing, pitch=swing) == []


VALUES = st.sampled_from([0.0, 0.1, 0.5, 0.9, 1.0, None])


@given(st.lists(st.tuples(st.sampled_from([0, 0.04, 0.04, 0.1, 1]), VALUES, VALUES), max_size=80))
def test_events_lie_within_the_rows_and_do_not_overlap_their_own_kind(rows):
    steps, first, second = ([row[index] for row in rows] for index in range(3))
    times = np.cumsum(steps, dtype=float)
    angles = [value and value * 30 for value in first]
    table = pa.table(
        {"source": ["a"] * len(rows), "time": times, "face": [0] * len(rows), "smile": first}
        | {"eye_open_left": first, "eye_open_right": second, "pitch": angles, "yaw": second}
    )
    found = event_table(table)
    assert found == event_table(table.to_batches(3))
    for _, kind in found.to_pandas().groupby("event"):
        assert kind.start.isin(times).all() and kind.end.isin(times).all()
        assert (kind.start < kind.end).all()
        assert (kind.start.to_numpy()[1:] >= kind.end.to_numpy()[:-1]).all()


def test_the_command_a_recording_and_a_live_loop_agree(command, tmp_path):
    rest, shut, wink = portrait("collins"), *(with_lids_down("collins", *e) for e in ((0, 1), (0,)))
    images = [rest] * 10 + [shut] * 4 + [rest] * 16 + [wink] * 10 + [rest] * 10
    clip = write_clip(tmp_path / "a.mp4", images)
    assert "4 events" in command("analyze", clip, "-o", "t.csv", "--events", "e.csv").stdout
    written = pd.read_csv(tmp_path / "e.csv")
    assert [row[3:] for row in written.itertuples()] == [
        near("eye_contact", 0, 1.96),
        near("smile", 0, 1.96),
        near("blink", 0.4, 0.56, 0.01),
        near("wink_right", 1.2, 1.6, 0.01),
    ]
    pd.testing.assert_frame_equal(mien.analyze_video(clip).events(), written)

    finder = EventFinder()
    live = [event for _, faces in mien.Analyzer().stream(clip) for event in finder.update(faces)]
    assert [event.event for event in live] == ["blink", "wink_right"]
    assert {event.event for event in finder.ongoing()} == {"eye_contact", "smile"}
    assert set(live + finder.finish()) == set(written.itertuples(index=False))


def test_the_events_may_not_replace_the_table(command, clip):
    result = command("analyze", clip, "-o", "t.csv", "--events", "./T.csv")
    assert result.returncode == 1
    assert "is also the main table" in result.stderr
