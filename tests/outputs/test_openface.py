import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import mien
from mien.geometry.rotations import from_xyz_angles, to_xyz_angles
from mien.media.photo import write_photo
from mien.workflows.batch.job import BatchJob
from tests.scenes import only, scene, with_irises_moved, with_lids_down

UNITS = "01 02 04 05 06 07 09 10 12 14 15 17 20 23 25 26 45".split()  # noqa: SIM905
HEADER = [
    *("frame", "face_id", "timestamp", "confidence", "success"),
    *(f"gaze_{eye}_{axis}" for eye in "01" for axis in "xyz"),
    *("gaze_angle_x", "gaze_angle_y"),
    *(f"pose_{kind}{axis}" for kind in "TR" for axis in "xyz"),
    *(f"{axis}_{point}" for axis in "xyXYZ" for point in range(68)),
    *(f"AU{unit}_{kind}" for kind in "rc" for unit in UNITS),
]


@pytest.fixture
def row_of(tmp_path):
    def convert(image, **settings):
        write_photo(tmp_path / "a.png", image)
        job = BatchJob(mien.Analyzer(landmarks=68, **settings))
        job.run([tmp_path / "a.png"], tmp_path / "a.csv", format="openface")
        return pd.read_csv(tmp_path / "a.csv").iloc[0]

    return convert


def test_a_clip_has_its_columns_and_numbering_and_reads_back(command, tmp_path, clip):
    command("analyze", clip, "-o", "out/", "--format", "openface", "--events", "e.csv")
    table = pd.read_csv(tmp_path / "out" / "clip.csv")
    assert table.columns.tolist() == HEADER
    assert table.frame.tolist() == list(range(1, 51))
    assert table.timestamp[1] == 0.04
    assert table.success.tolist() == [0] * 5 + [1] * 45
    assert not table.iloc[:5, 3:].to_numpy().any()
    assert table.AU12_c[5:].all()
    assert table.AU12_r[5:].between(2.5, 5).all()
    assert "smile" in pd.read_csv(tmp_path / "e.csv").event.tolist()

    back = mien.Recording.load(tmp_path / "out" / "clip.csv").to_pandas()
    own = mien.analyze_video(clip).to_pandas()
    for names, within in (
        ("frame time face", 0),
        ("au12", 0.01),
        ("yaw pitch roll gaze_yaw gaze_pitch", 3),
    ):
        assert np.allclose(back[names.split()], own[names.split()], atol=within, equal_nan=True)


def test_signs_and_units(row_of):
    image = scene(("collins", 320, 290, 360, 20), size=(640, 480))
    row, face = row_of(image), only(image, landmarks=68)
    assert row.pose_Rz == pytest.approx(math.radians(face.pose.roll), abs=0.05)
    assert row.pose_Rz > 0.3
    assert row.pose_Rx == pytest.approx(-math.radians(face.pose.pitch), abs=0.05)
    assert (row.x_30, row.y_30) == pytest.approx(face.landmarks[30, :2], abs=0.01)
    assert row.x_30 == pytest.approx(320 + 500 * row.X_30 / row.Z_30, abs=0.05)
    assert math.dist((row.X_36, row.Y_36), (row.X_45, row.Y_45)) == pytest.approx(88, abs=6)
    assert row.Z_30 < row.pose_Tz < row.Z_0
    assert row.pose_Tz == pytest.approx(face.pose.head_z * 500 / 554, abs=25)


def test_directions_are_in_the_cameras_axes(row_of):
    """Someone on the right who faces the lens is turned to the image's left."""
    middle, right = (row_of(scene(("collins", x, 290, 300), size=(640, 480))) for x in (320, 520))
    bearing = math.atan2(200, 500)
    assert right.pose_Ry - middle.pose_Ry == pytest.approx(bearing, abs=0.03)
    assert right.gaze_angle_x - middle.gaze_angle_x == pytest.approx(-bearing, abs=0.03)
    assert middle.gaze_0_z == pytest.approx(-1, abs=0.02)
    aside, ahead = (row_of(with_irises_moved("collins", (shift, 0))) for shift in (5, 0))
    assert aside.gaze_angle_x > ahead.gaze_angle_x + 0.1


def test_shut_eyes_are_a_blink_with_no_gaze(row_of):
    row = row_of(with_lids_down("collins", 0, 1))
    assert (row.success, row.AU45_c, math.isnan(row.gaze_angle_x)) == (1, 1, True)


def test_what_was_not_measured_has_no_column(row_of):
    names = row_of(scene(("hopper", 320, 180, 300)), tracker="clm", measure="pose").index.tolist()
    assert names == [name for name in HEADER if not name.startswith(("gaze", "AU"))]


def test_one_file_cannot_hold_two_inputs(analyzer, tmp_path):
    with pytest.raises(mien.MienError, match="name a folder"):
        BatchJob(analyzer).run(["a.mp4", "b.mp4"], tmp_path / "t.csv", format="openface")


def theirs():
    """Ten seconds at the picture's centre: turned 0.2 rad to the left, with three blinks."""
    lines = ["frame, face_id, timestamp, confidence, success, pose_Tx, pose_Ty, pose_Tz, "]
    lines[0] += "pose_Rx, pose_Ry, pose_Rz, x_0, X_0, AU12_r, AU45_c"
    for index in range(300):
        blink = index % 100 // 4 == 9
        values = f"0.98, 1, 3.3, 33.0, 500.0, 0.0, 0.200, 0.0, 9.5, 8.5, 2.50, {blink:.2f}"
        failed = "0.03, 0" + ", 0.0" * 10
        lines.append(f"{index + 1}, 0, {index / 30:.3f}, {values if index < 270 else failed}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.replace(", ", ",").upper(),
        lambda text: (
            "\ufeffSubject 3\n\n" + text.replace(", ", ";").replace(".", ",").replace("\n", "\r\n")
        ),
    ],
)
def test_openfaces_own_file_is_read(tmp_path, saved):
    (tmp_path / "s3.csv").write_bytes(saved(theirs()).encode())
    recording = mien.Recording.load(tmp_path / "s3.csv")
    table, (summary,) = recording.to_pandas(), recording.summary().itertuples()
    assert (table.frame[0], table.au12[0], table.time[3]) == pytest.approx((0, 0.5, 0.1))
    assert (table.yaw[0], table.pitch[0]) == pytest.approx((-11.5, 0), abs=0.6)
    assert table.iloc[270:, 3:].isna().all(axis=None)
    assert (summary.source, summary.blinks, summary.frames) == ("s3.csv", 3, 270)


@pytest.mark.full
def test_a_report_on_openfaces_own_file(command, tmp_path):
    (tmp_path / "s3.csv").write_text(theirs())
    assert command("report", "s3.csv", "-o", "r.html").returncode == 0
    assert "s3.csv" in (tmp_path / "r.html").read_text()


@given(st.lists(st.floats(-1.5, 1.5), min_size=3, max_size=3))
def test_the_angles_are_those_of_rx_ry_rz(angles):
    rotation = from_xyz_angles(np.array([angles]))
    assert rotation[0] == pytest.approx(Rotation.from_euler("XYZ", angles).as_matrix(), abs=1e-9)
    assert to_xyz_angles(rotation)[0] == pytest.approx(angles, abs=1e-9)
