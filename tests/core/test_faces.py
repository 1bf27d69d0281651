import pickle

import numpy as np
import pytest

import mien
from mien.core.schemes import MIRROR_66, SCHEMES
from tests.scenes import scene


@pytest.fixture(scope="module")
def faces(analyzer):
    return analyzer.process(scene(("hopper", 480, 180, 300), ("collins", 160, 180, 300)))


def test_a_face_is_a_row_of_the_arrays(faces):
    assert [face.id for face in faces] == [0, 1]
    assert faces[0].box.right < faces[1].box.left
    assert faces[-1].pose.yaw == faces.pose[1, 0]
    assert faces[0].signature.shape == (24,)
    assert faces[0].landmarks.shape == (478, 3)
    assert isinstance(faces[0].confidence, float)


def test_slices_and_masks_give_faces(faces):
    assert faces[1:].ids.tolist() == [1]
    assert faces[faces.box[:, 0] < 320].ids.tolist() == [0]
    assert not faces[:0]
    with pytest.raises(IndexError):
        faces[2]


def test_what_was_not_measured_is_named():
    (face,) = mien.analyze_image(scene(("collins", 320, 180, 300)), measure="pose")
    with pytest.raises(AttributeError, match=r"'signature' was not measured.*pose"):
        _ = face.signature


def test_faces_pass_between_processes(faces):
    pose = faces[0].pose
    assert pickle.loads(pickle.dumps(faces))[0].pose == pose


def test_schemes():
    assert {count: len(set(vertices)) for count, vertices in SCHEMES.items()} == {
        66: 66,
        68: 68,
        478: 478,
    }
    assert np.array_equal(MIRROR_66[MIRROR_66], np.arange(66))
