import io

import numpy as np
import pytest

from mien.drawing.time_axis import TimeAxis, clock
from mien.drawing.timeline_plot import default_time_axis, plot_timeline
from tests.timelines import during, timeline


def panels(face, heading=None):
    figure = plot_timeline(face, default_time_axis(face), heading)
    return {axes.get_title("left"): axes for axes in figure.axes}


def pieces(axes):
    """From when to when each unbroken piece of the panel's first curve runs."""
    x, y = axes.lines[0].get_xydata().T
    parts = np.split(np.where(np.isfinite(y), x, np.nan), np.flatnonzero(np.isnan(y)))
    return [(np.nanmin(part), np.nanmax(part)) for part in parts if np.isfinite(part).any()]


def texts(axes):
    return [text.get_text() for text in axes.texts]


def test_a_line_stops_where_the_face_is_gone_or_boxed_and_where_time_jumps():
    times = np.append(np.arange(50), np.arange(80, 90)) / 10
    faces = np.where(during(times, (1, 2)), np.nan, 0)
    yaw = np.where(during(times, (3, 3.5), (3.6, 4)), np.nan, 5)
    found = pieces(panels(timeline(times, faces, yaw=yaw))["Head pose"])
    np.testing.assert_allclose(found, [(0, 1), (2, 3), (3.5, 3.6), (4, 5), (8, 9)])


def test_only_what_was_measured_has_a_panel():
    face = timeline(np.arange(10) / 10, smile=0.1, au12=0.3, yaw=np.nan)
    assert list(panels(face)) == ["Events", "Smile", "Action units"]
    assert texts(panels(face)["Events"]) == ["none", "in view", "smile"]


def test_a_shaded_row_keeps_a_gap_apart_from_zero():
    face = timeline(np.arange(30) / 10, au12=np.repeat([0, np.nan, 1], 10))
    (row,) = panels(face)["Action units"].images[0].get_array()
    assert row[[250, 750, 1250]].tolist() == [0, None, pytest.approx(1)]


def test_an_hour_keeps_its_gaps_and_a_single_blink():
    times = np.arange(108_000) / 30
    eyes = np.where(during(times, (600, 900)), np.nan, 1 - during(times, (2000, 2000.1)))
    face = timeline(times, eye_open_left=eyes, eye_open_right=eyes)
    face.events["blink"] = np.array([[2000, 2000.1]])
    found = panels(face)

    np.testing.assert_allclose(pieces(found["Eye opening"]), [(0, 600), (900, 3600)])
    assert len(found["Eye opening"].lines[0].get_xdata()) < 1000
    band = found["Eye opening"].patches[0].get_data()
    assert band.edges[np.flatnonzero(band.baseline == 0)].tolist() == [1995]
    bars = found["Events"].patches[-1].get_data()
    assert bars.edges.tolist() == pytest.approx([0, 1995, 2010, 3600])
    assert (bars.values < bars.baseline).tolist() == [False, True, False]
    assert "count, 0 to 1" in texts(found["Events"])


def test_a_brief_track_in_a_long_source_fills_its_plot():
    times = np.arange(1000) / 10
    face = timeline(times, np.where(during(times, (40, 45)), 0, np.nan))
    assert default_time_axis(face) == TimeAxis(40, 45)


def test_a_span_in_which_the_face_is_absent_is_empty():
    face = timeline(np.arange(10) / 10, yaw=1, au12=1, smile=0)
    for span in (TimeAxis(5, 6), TimeAxis(5, 600)):
        events, pose, *_ = plot_timeline(face, span).axes
        assert pieces(pose) == []
        assert texts(events) == ["not measured", "in view", "smile"]


def test_users_text_is_not_read_as_a_formula():
    face = timeline(np.arange(10) / 10)
    face.events[r"_$\wave^$"] = np.array([[0.2, 0.4]])
    events = panels(face, "$\\nope$\x1b.mp4")["Events"]
    events.figure.savefig(io.BytesIO(), format="png")
    assert r"_$\wave^$" in texts(events)
    assert events.figure.get_suptitle() == r"$\nope$\x1b.mp4"


def test_the_clock():
    assert [clock(seconds) for seconds in (0, 59.6, 125, 3725)] == [
        "0:00", "1:00", "2:05", "1:02:05",
    ]  # fmt: skip
