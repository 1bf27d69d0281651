import cv2
import numpy as np
import pytest

from mien.core.schemes import MIRROR_66, SCHEMES
from mien.geometry.rotations import from_angles
from mien.workflows.samples import PORTRAITS, portrait
from tests.scenes import PUPILS, only, pulled, scene

HD = (1280, 720)


def distance(first, second):
    return np.sqrt(np.mean((first.signature - second.signature) ** 2))


@pytest.mark.parametrize("name", PORTRAITS)
@pytest.mark.parametrize(
    "place", [(180, 180, 330), (1100, 540, 330), (640, 360, 700), (900, 200, 220)]
)
def test_place_and_scale_change_neither_angles_nor_signature(name, place):
    centred, moved = (only(scene((name, *where), size=HD)) for where in ((640, 360, 400), place))
    assert centred.pose[:3] == pytest.approx((0, 0, 0), abs=5)
    assert moved.pose[:3] == pytest.approx(centred.pose[:3], abs=2.5)
    assert distance(moved, centred) < 0.25


def test_two_people_have_different_signatures():
    assert distance(*(only(portrait(name)) for name in PORTRAITS)) > 0.7


@pytest.mark.parametrize("tilt", [-30, 15, 40])
def test_a_clockwise_tilt_is_positive_roll(tilt):
    level, tilted = (only(scene(("hopper", 320, 180, 340, angle))) for angle in (0, tilt))
    assert tilted.pose.roll - level.pose.roll == pytest.approx(tilt, abs=1.5)
    assert distance(level, tilted) < 0.3


@pytest.mark.parametrize(("shift", "angle"), [((14, 0), "yaw"), ((0, -14), "pitch")])
def test_a_nose_moved_right_or_up_is_positive(shift, angle):
    turned = pulled(portrait("collins"), (200, 180), 42, shift)
    assert getattr(only(turned).pose, angle) - getattr(only(portrait("collins")).pose, angle) > 3


@pytest.mark.parametrize("name", PORTRAITS)
def test_a_mirrored_photo(name):
    image = scene((name, 250, 180, 360, 12))
    face, mirrored = only(image, landmarks=66), only(image[:, ::-1], landmarks=66)
    yaw, pitch, roll, x, y, z = face.pose
    assert mirrored.pose[:3] == pytest.approx((-yaw, pitch, -roll), abs=3)
    assert mirrored.pose[3:] == pytest.approx((-x, y, z), rel=0.02, abs=2)
    assert mirrored.controls.brow_left == pytest.approx(face.controls.brow_right, abs=1)
    reflected = mirrored.landmarks[MIRROR_66, :2] * (-1, 1) + (640, 0)
    eye_corners = np.linalg.norm(face.landmarks[36] - face.landmarks[45])
    assert np.linalg.norm(reflected - face.landmarks[:, :2], axis=1).mean() < 0.02 * eye_corners


@pytest.mark.parametrize("fov", [None, 40, 90])
def test_position_follows_the_camera_model(fov):
    face = only(scene(("collins", 700, 360, 400), size=HD), fov=fov)
    focal = 640 / np.tan(np.radians(fov or 60) / 2)
    left, right = np.array(PUPILS["collins"])
    depth = focal * 63 / np.linalg.norm(right - left)
    x, y = ((left + right) / 2 + (500, 160) - (640, 360)) * depth / focal
    assert face.pose[3:] == pytest.approx((x, y, depth), rel=0.08)


@pytest.mark.parametrize("turn", [(24, 0), (-22, 12), (20, -12)])
def test_a_head_that_faces_a_wide_lens_reads_the_same_off_centre(turn):
    image = scene(("collins", 640, 360, 260), size=HD)
    lens = np.array([[640, 0, 640], [0, 640, 360], [0, 0, 1]])
    aside = lens @ from_angles(np.array([[*turn, 0]]))[0] @ np.linalg.inv(lens)
    centred, cornered = only(image, fov=90), only(cv2.warpPerspective(image, aside, HD), fov=90)
    assert abs(cornered.pose.head_x) > 150
    assert cornered.pose[:3] == pytest.approx(centred.pose[:3], abs=4)
    assert distance(cornered, centred) < 0.5


def test_controls_tell_a_broad_smile_from_shut_lips():
    smiling, shut = (only(portrait(name)).controls for name in PORTRAITS)
    assert smiling.mouth_height > 7 > 2 > shut.mouth_height
    assert smiling.mouth_width > shut.mouth_width + 7


def test_the_left_brow_is_the_subjects():
    raised = pulled(portrait("collins"), (236, 122), (22, 10), (0, -8))
    before, after = only(portrait("collins")).controls, only(raised).controls
    assert after.brow_left - before.brow_left > max(after.brow_right - before.brow_right, 0) + 0.5


@pytest.mark.parametrize("count", SCHEMES)
def test_schemes_are_vertices_of_the_mesh(count):
    face = only(portrait("hopper"), landmarks=count)
    assert np.array_equal(face.landmarks, face.mesh[SCHEMES[count]])
