import numpy as np
import pytest

import mien
from mien.workflows.samples import portrait
from tests.scenes import only, pulled, scene

MOUTH_UNITS = [f"au{unit}" for unit in (10, 12, 14, 15, 17, 18, 20, 23, 24, 25, 26)]


def changes(before, after):
    first, second = (only(image).action_units._asdict() for image in (before, after))
    return {name: second[name] - first[name] for name in first}


def test_a_broad_smile_and_shut_lips():
    smiling, shut = (only(portrait(name)).action_units for name in ("collins", "hopper"))
    assert min(smiling.au06, smiling.au12, smiling.au25) > 0.5
    assert max(smiling.au04, smiling.au15, smiling.au24, smiling.au43) < 0.2
    assert max(shut.au12, shut.au25, shut.au26, shut.au43) < 0.3


def test_raised_brows_move_the_brow_units_and_leave_the_mouth_alone():
    raised = pulled(portrait("collins"), (202, 118), (55, 14), (0, -13))
    moved = changes(portrait("collins"), raised)
    assert moved["au01"] + moved["au02"] > 0.15
    assert max(abs(moved[name]) for name in MOUTH_UNITS) < 0.08


def test_lowered_corners_move_the_mouth_and_leave_the_brows_alone():
    lowered = pulled(pulled(portrait("collins"), (166, 207), 13, (5, 13)), (231, 209), 13, (-5, 13))
    moved = changes(portrait("collins"), lowered)
    assert moved["au12"] < -0.2
    assert max(abs(moved[name]) for name in ("au01", "au02", "au04")) < 0.08


@pytest.mark.parametrize("tilt", [-30, 30])
def test_a_tilted_head_reads_the_same(tilt):
    moved = changes(*(scene(("collins", 320, 180, 340, angle)) for angle in (0, tilt)))
    assert max(map(abs, moved.values())) < 0.15


def test_blendshapes_are_off_by_default_and_follow_the_smile():
    assert "blendshapes" not in mien.Analyzer().fields
    smiling, shut = (
        only(portrait(name), measure="blendshapes").blendshapes for name in ("collins", "hopper")
    )
    assert len(smiling) == 48
    assert 0 <= np.min([smiling, shut]) <= np.max([smiling, shut]) <= 1
    for name in ("mouthSmileLeft", "mouthSmileRight", "cheekSquintLeft"):
        assert getattr(smiling, name) > 0.5 > getattr(shut, name)


@pytest.mark.parametrize(
    ("shift", "towards", "away"), [(14, "Left", "Right"), (-14, "Right", "Left")]
)
def test_a_mouth_pulled_to_the_images_right_goes_to_the_subjects_left(shift, towards, away):
    lopsided = pulled(portrait("hopper"), (205, 238), (42, 20), (shift, 0))
    shapes = only(lopsided, measure="blendshapes").blendshapes._asdict()
    assert shapes[f"mouth{towards}"] > 0.05 + shapes[f"mouth{away}"]
