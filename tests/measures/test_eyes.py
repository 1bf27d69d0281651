import json

import numpy as np
import pytest

import mien
from mien.media.photo import write_photo
from mien.workflows.calibrate import calibrate
from mien.workflows.samples import PORTRAITS, paste, portrait
from tests.scenes import follow, only, with_irises_moved, with_lids_down

COLLINS = portrait("collins")


@pytest.mark.parametrize("name", PORTRAITS)
def test_open_eyes_on_the_lens_with_and_without_glasses(name):
    face = only(portrait(name))
    assert min(face.eye_open) > 0.85
    assert np.hypot(*face.gaze) < 8
    assert face.eye_contact > 0.5


@pytest.mark.parametrize("name", PORTRAITS)
def test_shut_eyes_have_no_gaze_and_no_contact(name):
    face = only(with_lids_down(name, 0, 1))
    assert max(face.eye_open) < 0.25
    assert np.isnan(face.gaze).all()
    assert face.eye_contact < 0.01
    assert face.pose.pitch == pytest.approx(only(portrait(name)).pose.pitch, abs=4)


def test_left_is_the_subjects_left_and_one_open_eye_gives_the_gaze():
    face = only(with_lids_down("collins", 1))
    assert face.eye_open.left < 0.3 < 0.8 < face.eye_open.right
    assert np.hypot(*face.gaze) < 10


@pytest.mark.parametrize("sign", [-1, 1])
def test_gaze_has_the_heads_signs_and_a_mirror_negates_its_yaw(sign):
    image = with_irises_moved("collins", (5 * sign, 0))
    face, mirrored = only(image), only(image[:, ::-1])
    assert 8 < face.gaze.yaw * sign < 35
    assert face.eye_contact < 0.1
    assert mirrored.gaze.yaw == pytest.approx(-face.gaze.yaw, abs=3)


def test_a_tilted_head_keeps_its_eyes_open_and_turns_its_gaze_with_it():
    for image, contact in ((COLLINS, True), (with_irises_moved("collins", (5, 0)), False)):
        canvas = np.full((500, 500, 3), 128, np.uint8)
        paste(canvas, image, 250, 250, 400, 40)
        face = only(canvas)
        assert min(face.eye_open) > 0.85
        assert (face.eye_contact > 0.5) == contact
    assert face.gaze.yaw > 4
    assert face.gaze.pitch < -4  # Her right-hand side is now lower.


def test_an_eye_outside_the_picture_is_not_measured():
    face = follow([COLLINS[:, :width] for width in range(300, 230, -6)])[-1][0]
    assert np.isnan(face.eye_open.left)
    assert face.eye_open.right > 0.8


def test_contact_outlasts_noise_and_a_blink_but_not_shut_eyes():
    random, shut = np.random.default_rng(0), with_lids_down("collins", 0, 1)
    images = [COLLINS] * 15 + [shut] * 4 + [COLLINS] * 10 + [shut] * 40
    noisy = [(one + random.normal(0, 4, one.shape)).clip(0, 255).astype(np.uint8) for one in images]
    faces = [frame[0] for frame in follow(noisy, measure="eyes")]
    assert min(face.eye_contact for face in faces[:29]) > 0.5
    assert all(np.isnan(face.gaze.yaw) for face in faces[15:19])
    assert faces[-1].eye_contact < 0.05


def test_a_calibration_makes_a_persons_own_look_the_lens(tmp_path):
    squint = with_irises_moved("collins", (3, 0))
    write_photo(tmp_path / "me.png", squint)
    calibrate(tmp_path / "me.png").save(tmp_path / "me.json")
    plain, fitted = only(squint), only(squint, calibration=tmp_path / "me.json")
    assert plain.eye_contact < 0.5 < 0.8 < fitted.eye_contact
    assert fitted.gaze == pytest.approx((0, 0), abs=0.3)
    assert only(COLLINS, calibration=tmp_path / "me.json").gaze.yaw < -3


def test_a_calibration_with_shut_eyes_says_so_and_leaves_gaze_alone(command, tmp_path):
    write_photo(tmp_path / "me.png", with_lids_down("collins", 0, 1))
    assert "not on the lens" in command("calibrate", "me.png", "-o", "me.json").stderr
    assert only(COLLINS, calibration=tmp_path / "me.json").gaze == only(COLLINS).gaze

    record = json.loads((tmp_path / "me.json").read_text())
    for gaze in ([1], [40, 0], "up", [float("nan"), 0]):
        (tmp_path / "me.json").write_text(json.dumps(record | {"gaze": gaze}))
        with pytest.raises(mien.MienError, match="gaze must be a yaw and a pitch"):
            mien.Analyzer(calibration=tmp_path / "me.json")
