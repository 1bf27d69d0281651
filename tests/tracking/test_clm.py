"""What is particular to the constrained local model. The other files test it as a tracker."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mien
from mien.geometry.crops import Square
from mien.media.photo import write_photo
from mien.tracking.clm.experts import Experts, shipped_experts
from mien.tracking.clm.fitter import Clm
from mien.tracking.clm.mean_shift import mean_shift
from mien.tracking.clm.shapes import Shape, nearest_shape
from mien.workflows.calibrate import calibrate
from mien.workflows.samples import PORTRAITS, portrait
from tests.scenes import only, pulled, scene

shapes = st.builds(
    lambda side, tilt, yaw, seed: Shape.filling(Square(300, 200, side, tilt), yaw).changed(
        np.r_[np.zeros(6), np.random.default_rng(seed).normal(size=24)]
    ),
    *(st.floats(30, 900), st.floats(-3, 3), st.floats(-40, 40), st.integers(0, 999)),
)


@given(shapes, st.sampled_from([0, 3, 4, 5, *range(6, 30)]))
def test_the_jacobian_predicts_a_small_change(shape, parameter):
    """Turns out of the plane are left out: the model's bend with the view is held fixed."""
    change = np.eye(30)[parameter] * 1e-5
    moved = shape.changed(change).points - shape.points
    if parameter < 6 or abs(shape.q[parameter - 6]) < 2.9:
        assert moved == pytest.approx(shape.jacobian() @ change, abs=shape.scale * 1e-7)


@given(shapes)
def test_a_shape_is_recovered_from_its_points(shape):
    found = nearest_shape(shape.points)
    assert np.hypot(*(found.points - shape.points).T).mean() < 0.6 * shape.scale
    assert found.yaw == pytest.approx(shape.yaw, abs=5)


def test_mean_shift_climbs_to_the_nearer_peak():
    maps, centres = np.zeros((66, 11, 11)), np.full((66, 2), 20)
    maps[:, 4, 6], maps[:, 10, 0] = 0.5, 1.0
    points = centres + 0.3
    for _ in range(3):
        points, _ = mean_shift(maps, centres, points)
    assert points[0] == pytest.approx((21, 19), abs=0.15)


@pytest.mark.parametrize("name", PORTRAITS)
@pytest.mark.parametrize("tilt", [0, 25])
def test_it_agrees_with_the_mesh(name, tilt):
    image = scene((name, 320, 180, 340, tilt))
    ours, theirs = only(image, tracker="clm"), only(image, landmarks=66)
    eye_corners = np.linalg.norm(theirs.landmarks[45] - theirs.landmarks[36])
    assert np.linalg.norm(ours.landmarks - theirs.landmarks, axis=1).mean() < 0.06 * eye_corners
    assert ours.pose[:3] == pytest.approx(theirs.pose[:3], abs=6)
    assert ours.smile == pytest.approx(theirs.smile, abs=0.2)


def test_the_controls_follow_the_face():
    plain = portrait("hopper")
    wide = pulled(pulled(plain, (172, 233), (14, 12), (-8, 0)), (238, 232), (14, 12), (8, 0))
    before, after = (only(image, tracker="clm").controls for image in (plain, wide))
    assert after.mouth_width > before.mouth_width + 4
    assert after.nostrils == pytest.approx(before.nostrils, abs=3)


def test_the_check_tells_a_face_from_a_uniform():
    fitter, image = Clm(shipped_experts()), portrait("hopper")
    assert fitter.outline(image, Square(205, 190, 170)).clear
    assert fitter.outline(image, Square(200, 345, 110)).presence < 0.5


def test_what_needs_the_irises_is_left_out_or_refused():
    faces = mien.analyze_image(portrait("collins"), tracker=" CLM")
    assert "gaze" not in faces.fields
    assert np.isnan(faces.mesh[0, 468:]).all()
    assert np.isfinite(faces.mesh[0, :468]).all()
    assert mien.draw(portrait("collins"), faces).shape == (400, 400, 3)
    for asked in ({"measure": "pose,eyes"}, {"measure": "blendshapes"}, {"landmarks": 478}):
        with pytest.raises(mien.MienError, match="only the mesh tracker"):
            mien.Analyzer(tracker="clm", **asked)


@pytest.mark.parametrize("asked", [{"tracker": "cml"}, {"tracker": None}, {"detector": "hog"}])
def test_an_unknown_choice_is_named(asked):
    with pytest.raises(mien.MienError, match="must be"):
        mien.Analyzer(**asked)


def test_with_haar_it_needs_no_model_and_no_network(command, tmp_path):
    write_photo(tmp_path / "a.png", portrait("collins"))
    empty = os.environ | {"MIEN_MODELS": str(tmp_path / "store"), "PIP_NO_INDEX": "1"}
    command("analyze", "a.png", "-o", "t.csv", "--tracker", "clm", "--detector", "haar", env=empty)
    assert pd.read_csv(tmp_path / "t.csv").expression.tolist() == ["happiness"]
    assert not (tmp_path / "store").exists()


def test_a_file_of_format_1_still_fits():
    path = Path(__file__).with_name("format1.tracker")
    face = only(portrait("collins"), tracker=path)
    assert face.landmarks[[48, 54], :2] == pytest.approx(np.array([(168, 202), (229, 204)]), abs=4)
    assert mien.Analyzer(tracker=path).describe()["settings"]["tracker"] == {
        "sha256": Experts.load(path).digest()
    }


def test_another_kind_of_file_is_no_tracker():
    with pytest.raises(mien.MienError, match="is not a mien tracker"):
        mien.Analyzer(tracker=Path(__file__).parents[1] / "learning" / "format1.mien")


def test_a_calibration_leaves_out_what_needs_the_irises(tmp_path):
    write_photo(tmp_path / "a.png", portrait("hopper"))
    calibrate(tmp_path / "a.png", tracker="clm").save(tmp_path / "c.json")
    face = only(portrait("hopper"), tracker="clm", calibration=tmp_path / "c.json")
    assert max(face.action_units) == pytest.approx(0.03, abs=0.01)
