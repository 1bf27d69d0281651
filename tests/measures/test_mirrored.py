import pytest

from mien.workflows.samples import PORTRAITS, portrait
from tests.scenes import only


@pytest.mark.parametrize("name", PORTRAITS)
def test_what_has_no_side_is_the_same_in_a_mirror(name):
    face, mirrored = only(portrait(name)), only(portrait(name)[:, ::-1])
    assert mirrored.expression.label == face.expression.label
    assert mirrored.expression[1:] == pytest.approx(face.expression[1:], abs=0.1)
    assert mirrored.smile == pytest.approx(face.smile, abs=0.1)
    assert mirrored.eye_open == pytest.approx(face.eye_open[::-1], abs=0.1)


@pytest.mark.parametrize(("name", "within"), [("collins", 0.1), ("hopper", 0.25)])
def test_action_units_differ_in_a_mirror_by_no_more_than_the_docs_say(name, within):
    face, mirrored = only(portrait(name)), only(portrait(name)[:, ::-1])
    assert list(mirrored.action_units) == pytest.approx(list(face.action_units), abs=within)
