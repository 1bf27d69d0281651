import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import mien
from mien.core.errors import SettingsError
from mien.geometry.rotations import from_angles
from mien.outputs.streaming.vmc import VmcSink
from mien.workflows.samples import portrait
from tests.outputs.receivers import Receiver, at, box_only, under
from tests.scenes import scene, with_irises_moved, with_lids_down

RIGHT, UP, FORWARD = np.eye(3)  # The avatar's own.
PRESETS = {"Joy", "Angry", "Sorrow", "Fun", "A", "I", "U", "E", "O", "Blink_L", "Blink_R"}


@pytest.fixture(scope="module")
def look():
    return mien.Analyzer(measure=VmcSink.measures).process


def sent(faces):
    """The messages for a frame, and those on closing."""
    with Receiver() as receiver:
        with VmcSink(receiver.port) as sink:
            sink.write(faces)
            messages = receiver.messages()
        return messages, receiver.messages()


def weights(faces):
    return dict(under("/VMC/Ext/Blend/Val", sent(faces)[0]))


def bones(faces):
    rows = under("/VMC/Ext/Bone/Pos", sent(faces)[0])
    return {row[0]: Rotation.from_quat(row[4:]) for row in rows}


def test_a_smile_goes_out_under_both_sets_of_names_and_is_then_applied(look):
    faces = look(portrait("collins"))
    messages, _ = sent(faces)
    shapes = dict(under("/VMC/Ext/Blend/Val", messages))
    assert PRESETS | {"JawOpen", "EyeBlinkLeft", "BrowInnerUp"} < set(shapes)
    assert shapes["MouthSmileLeft"] == faces[0].blendshapes.mouthSmileLeft > 0.5
    assert shapes["Joy"] + shapes["Fun"] > 0.5 > shapes["Angry"] + shapes["Sorrow"]
    assert all(0 <= weight <= 1 for weight in shapes.values())
    assert [one[0] for one in messages[-3:]] == [
        "/VMC/Ext/Blend/Apply",
        "/VMC/Ext/T",
        "/VMC/Ext/OK",
    ]
    assert messages[-1][1] == 1


def test_left_is_the_persons_left(look):
    left, right = (weights(look(with_lids_down("hopper", eye))) for eye in (1, 0))
    assert left["Blink_L"] - left["Blink_R"] > right["Blink_L"] - right["Blink_R"] + 0.1


def test_a_clockwise_tilt_leans_the_head_to_its_own_left(look):
    level, tilted = (bones(look(scene(("hopper", 320, 180, 300, tilt)))) for tilt in (0, 20))
    lean = (tilted["Head"].apply(UP) - level["Head"].apply(UP)) @ RIGHT
    assert lean == pytest.approx(-np.sin(np.radians(20)), abs=0.05)


def test_the_head_takes_the_measured_pose():
    faces = mien.analyze_image(portrait("hopper"), measure="pose,blendshapes")
    head = bones(at(faces, 0, pose=[30, 20, 10, 0, 0, 500]))["Head"]
    nose = head.apply(FORWARD)
    assert nose @ RIGHT < -0.4 and nose @ UP > 0.3  # The image's right is the person's left.
    assert head.as_matrix() == pytest.approx(from_angles(np.array([[30, 20, 10]]))[0], abs=1e-5)


def test_eyes_that_look_to_the_images_right_turn_to_the_avatars_left(look):
    right, left = (bones(look(with_irises_moved("hopper", (x, 0)))) for x in (4, -4))
    for eye in ("LeftEye", "RightEye"):
        assert (right[eye].apply(FORWARD) - left[eye].apply(FORWARD)) @ RIGHT < -0.1


def test_the_avatar_rests_with_no_face_and_on_close(look):
    faces = look(portrait("collins"))
    for messages in (sent(faces[:0])[0], sent(box_only(faces))[0], sent(faces)[1]):
        assert {weight for _, weight in under("/VMC/Ext/Blend/Val", messages)} == {0}
        assert {row[4:] for row in under("/VMC/Ext/Bone/Pos", messages)} == {(0, 0, 0, 1)}
        assert messages[-1] == ("/VMC/Ext/OK", 0)


def test_the_missing_measure_is_named(analyzer):
    with pytest.raises(SettingsError, match="blendshapes"):
        sent(analyzer.process(portrait("hopper")))
