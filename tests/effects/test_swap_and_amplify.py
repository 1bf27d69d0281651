from dataclasses import replace

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mien
from mien.core.errors import InputError, SettingsError
from mien.effects.amplify import GAINS, Amplify
from mien.effects.head import Head
from mien.effects.surroundings import surrounded_triangles
from mien.effects.swap import Swap
from mien.geometry.mean_face import closed_triangles, rim, triangles
from mien.geometry.rotations import from_vectors
from mien.geometry.triangulation import areas
from mien.media.photo import read_photo, write_photo
from mien.workflows.effects import amplify, swap
from mien.workflows.samples import portrait
from tests.scenes import PUPILS, difference, scene

COLLINS, HOPPER = portrait("collins"), portrait("hopper")


@pytest.fixture(scope="module")
def collins(analyzer):
    return analyzer.process(COLLINS)


@pytest.fixture(scope="module")
def hopper(analyzer):
    return analyzer.process(HOPPER)


def with_mesh(faces, mesh):
    return replace(faces, values={**faces.values, "mesh": mesh})


def at(image, faces, vertex):
    x, y, _ = faces.mesh[0, vertex].astype(int)
    return image[y, x].astype(int)


def test_wearing_ones_own_face_changes_little(collins):
    worn = Swap(COLLINS, collins.mesh[0])(COLLINS, collins)
    assert difference(worn[130:230, 150:250], COLLINS[130:230, 150:250]) < 2.5


def test_a_mark_goes_to_the_same_place_on_the_wearer(collins, hopper):
    marked = cv2.circle(HOPPER.copy(), hopper.mesh[0, 205, :2].astype(int), 3, (0, 0, 0), -1)
    plain, worn = (Swap(image, hopper.mesh[0])(COLLINS, collins) for image in (HOPPER, marked))
    assert at(worn, collins, 205).sum() < at(plain, collins, 205).sum() / 2


def test_the_wearer_keeps_eyes_teeth_hair_and_outline(collins, hopper):
    change = np.abs(Swap(HOPPER, hopper.mesh[0])(COLLINS, collins).astype(int) - COLLINS).max(2)
    assert change[150:190, 170:230].mean() > 10
    teeth = collins.mesh[0, [13, 14], :2].mean(axis=0).astype(int)
    assert all(change[y, x] <= 2 for x, y in [*PUPILS["collins"], teeth])
    assert max(at(change, collins, vertex) for vertex in rim()) <= 2
    assert change[100:114, 215:235].mean() < 1  # Her fringe.


def test_the_wearers_light_carries_over(collins, hopper):
    dim = (COLLINS * np.interp(range(400), (150, 250), (0.3, 0.9))[:, None] * (0.7, 0.8, 1)).astype(
        np.uint8
    )
    worn = Swap(HOPPER, hopper.mesh[0])(dim, collins)
    for cheek in (np.s_[165:190, 155:180], np.s_[165:190, 220:245]):
        assert np.allclose(worn[cheek].mean((0, 1)), dim[cheek].mean((0, 1)), rtol=0.1)
    grey = np.dstack([COLLINS[..., 1]] * 3)
    assert np.ptp(Swap(HOPPER, hopper.mesh[0])(grey, collins), axis=2).max() <= 1


def test_a_swap_fades_in_and_out_but_does_not_outlast_a_cut(collins, hopper):
    effect = Swap(HOPPER, hopper.mesh[0])
    shown = [collins[:0]] + [collins] * 6 + [collins[:0]] * 6 + [collins] * 5
    frames = [effect(COLLINS, replace(faces, time=n / 25)) for n, faces in enumerate(shown)]
    changes = np.array([difference(frame, COLLINS) for frame in frames])
    assert changes[0] == changes[12] == 0 < changes[6]
    assert np.abs(np.diff(changes)).max() < changes[6] / 4
    assert np.array_equal(effect(HOPPER, replace(collins[:0], time=len(shown) / 25)), HOPPER)


@pytest.mark.parametrize("kind", ["swap", "amplify"])
def test_faces_without_points_or_at_the_edge_do_no_harm(kind, collins, hopper):
    effect = Swap(HOPPER, hopper.mesh[0]) if kind == "swap" else Amplify(3)
    for mesh in (collins.mesh * np.nan, collins.mesh + 2000):
        assert np.array_equal(effect(COLLINS, with_mesh(collins, mesh)), COLLINS)
    no_irises = collins.mesh.copy()
    no_irises[:, 468:] = np.nan
    assert np.array_equal(effect(COLLINS, with_mesh(collins, no_irises)), effect(COLLINS, collins))
    for mesh in (collins.mesh - (200, 0, 0), collins.mesh / 20):
        assert 0 < difference(effect(COLLINS, with_mesh(collins, mesh)), COLLINS) < 15


def test_gain_one_and_ones_own_neutral_change_nothing(collins):
    assert np.array_equal(Amplify(1)(COLLINS, collins), COLLINS)
    assert np.array_equal(Amplify(3, Head.of(collins.mesh[0]).surface)(COLLINS, collins), COLLINS)


@pytest.mark.parametrize("gain", [0, 2, 3])
def test_a_raised_brow_moves_by_the_gain(gain, collins):
    head = Head.of(collins.mesh[0])
    raised = np.exp(-((head.surface - head.surface[105]) ** 2).sum(axis=1) / 800)
    effect = Amplify(gain, head.surface + np.outer(raised, (0, 2, 0)))
    x, y = head.points[105, :2].astype(int)
    dot = effect(cv2.circle(np.zeros_like(COLLINS), (x, y), 2, (255,) * 3, -1), collins)[..., 0]
    risen = y - np.average(np.arange(400), weights=dot.sum(axis=1))
    assert risen == pytest.approx(2 * (gain - 1) * head.scale, rel=0.12)


@given(st.floats(*GAINS), st.floats(-50, 50), st.floats(-25, 25))
def test_no_gain_or_turn_folds_the_skin(collins, gain, yaw, pitch):
    turn = from_vectors(np.radians([[pitch, yaw, 0]]))[0]
    head = Head.of(collins.mesh[0] @ turn.T)
    points, shifts = Amplify(gain).movement(head)
    sheet = np.vstack([triangles(), surrounded_triangles()[len(closed_triangles()) :]])
    shown = sheet[areas(points, sheet) > 0]
    assert areas(points[:, :2] + shifts, shown).min() / head.scale**2 > -1.5
    assert np.abs(shifts[-len(rim()) :]).max() < 1e-6


def test_a_neutral_applies_to_the_largest_face_alone(analyzer, hopper):
    image = scene(("collins", 180, 180, 340), ("hopper", 520, 180, 200))
    result = Amplify(2, Head.of(hopper.mesh[0]).surface)(image, analyzer.process(image))
    assert difference(result[:, :350], image[:, :350]) > 1
    assert np.array_equal(result[:, 400:], image[:, 400:])


def test_files_say_that_they_were_altered(tmp_path):
    write_photo(face := tmp_path / "face.png", HOPPER)
    write_photo(empty := tmp_path / "empty.png", scene())
    assert "Altered" in Image.open(swap(face, face, tmp_path / "a.png").output).info["Description"]
    assert np.array_equal(read_photo(amplify(face, tmp_path / "b.png", 1).output), HOPPER)
    for pair in ((face, empty), (empty, face)):
        with pytest.raises(InputError, match=r"empty\.png: no face"):
            swap(*pair, tmp_path / "c.png")
    with pytest.raises(mien.MienError, match="also an input"):
        swap(face, empty, face)
    with pytest.raises(SettingsError, match="gain"):
        amplify(face, tmp_path / "c.png", np.nan)
    assert not (tmp_path / "c.png").exists()


@pytest.mark.full
def test_the_commands(command, clip, tmp_path):
    write_photo(tmp_path / "a.png", HOPPER)
    write_photo(tmp_path / "b.png", COLLINS)
    assert "of 50 frames" in command("swap", "a.png", clip, "-o", "s.mp4").stdout
    with av.open(str(tmp_path / "s.mp4")) as swapped:
        assert "Altered" in swapped.metadata["comment"]
    assert "the neutral in" in command("amplify", clip, "--neutral-end", 1, "-o", "n.mp4").stdout
    assert "caricature" in command("amplify", "a.png", "--tracker", "clm", "-o", "c.png").stdout
    assert "2 faces" in command("average", "a.png", "b.png", "--mirror", "-o", "mean.png").stdout
    command("morph", "a.png", "b.png", "--at", "25 %; 0.5", "--colour", "0,1", "-o", "m.png")
    assert "Shape 0.25, colour 0.1" in Image.open(tmp_path / "m_000.png").info["Description"]
