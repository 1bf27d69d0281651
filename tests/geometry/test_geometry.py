import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from mien.geometry.alignment import align
from mien.geometry.camera import focal_lengths, straightening
from mien.geometry.crops import Square, crop
from mien.geometry.rotations import from_angles, from_vectors, to_angles
from mien.geometry.shape_model import shipped_shape_model

angles = st.tuples(st.floats(-170, 170), st.floats(-85, 85), st.floats(-170, 170))
scales = st.floats(0.1, 20)
shifts = st.tuples(*[st.floats(-2000, 2000)] * 3)


@given(angles)
def test_angles_round_trip(turn):
    assert to_angles(from_angles(np.array([turn])))[0] == pytest.approx(turn, abs=1e-6)


@given(st.tuples(*[st.floats(-3, 3)] * 3))
def test_rotation_vectors_agree_with_scipy(vector):
    assert from_vectors(np.array([vector]))[0] == pytest.approx(
        Rotation.from_rotvec(vector).as_matrix(), abs=1e-9
    )


def test_signs_of_the_angles():
    yawed, pitched, rolled = from_angles(np.eye(3) * 20)
    nose, crown = (0, 0, -1), (0, -1, 0)
    assert (yawed @ nose)[0] > 0
    assert (pitched @ nose)[1] < 0
    assert (rolled @ crown)[0] > 0


@given(angles, scales, shifts)
def test_alignment_recovers_the_motion(turn, scale, shift):
    model, rotation = shipped_shape_model(), from_angles(np.array([turn]))
    found = align(
        scale * model.mean @ rotation.transpose(0, 2, 1) + shift, model.mean, model.rigidity
    )
    assert found.rotation == pytest.approx(rotation, abs=1e-6)
    assert found.scale[0] == pytest.approx(scale)
    assert found.origin[0] == pytest.approx(shift, abs=1e-6)
    assert found.shape[0] == pytest.approx(model.mean, abs=1e-6)


@given(st.integers(0, 23), st.floats(-180, 180), scales, shifts)
def test_signature_is_free_of_roll_scale_and_place(mode, roll, scale, shift):
    model = shipped_shape_model()
    shape = model.mean + 2 * model.modes[mode]
    moved = scale * shape @ from_angles(np.array([[0, 0, roll]]))[0].T + shift
    first, second = model.signature(model.fit(np.array([shape, moved])).shape)
    assert first.argmax() == mode
    assert second == pytest.approx(first, abs=1e-6)


@given(st.floats(300, 500), st.floats(300, 500), st.floats(20, 500), st.floats(-3, 3))
def test_a_crop_shows_what_its_matrix_says(x, y, side, tilt):
    places = np.indices((800, 801), np.float32)[::-1].transpose(1, 2, 0) + 0.5
    window = Square(x, y, side, tilt)
    seen = crop(np.dstack([places, places[..., :1]]), window, 32)
    assert seen[10, 20, :2] == pytest.approx(window.matrix(32) @ (20.5, 10.5, 1), abs=0.05)


def test_a_crop_outside_the_picture_is_black():
    assert not crop(np.full((10, 10, 3), 255, np.uint8), Square(500, 5, 40), 8).any()


def test_focal_length():
    sizes = np.array([[1000, 2000]])
    assert focal_lengths(sizes, 90)[0] == pytest.approx(500)
    assert focal_lengths(sizes, None)[0] == pytest.approx(1732.05)


@given(st.floats(-1, 1), st.floats(-1, 1))
def test_straightening_makes_the_picture_of_a_ball_round(x, y):
    ray = np.array([x, y, 1.0])
    across = np.linalg.svd(ray[None])[2][1:]
    rim = ray + 1e-6 * np.array([across[0], across[1], across.sum(axis=0) / 2**0.5])
    offsets = (rim / rim[:, 2:] - ray) @ straightening(ray[None])[0].T
    assert np.linalg.norm(offsets, axis=1) == pytest.approx(1e-6, rel=1e-3)
