from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import mien
from mien.core.frame import Frame
from mien.geometry.crops import Square
from mien.tracking.clm.fitter import ClmOutline
from mien.tracking.lookout import Report
from mien.tracking.mesh import MeshOutline
from mien.tracking.roles import Detection
from mien.tracking.tracker import Tracker
from mien.workflows.samples import PORTRAITS, portrait
from tests.scenes import FACE_SHARE, MOUTH_CORNERS, PUPILS, centre, scene


def pupils_of(face):
    """Both sitters look ahead, so without irises the middles of the lids tell."""
    lids = face.mesh[[[160, 158, 153, 144], [385, 387, 373, 380]], :2].mean(axis=1)
    return np.where(np.isnan(irises := face.mesh[[468, 473], :2]), lids, irises)


@pytest.mark.parametrize("name", PORTRAITS)
def test_landmarks_lie_on_the_features(analyzer, name):
    (face,) = analyzer.process(portrait(name))
    assert pupils_of(face) == pytest.approx(np.array(PUPILS[name]), abs=3)
    assert face.mesh[[61, 291], :2] == pytest.approx(np.array(MOUTH_CORNERS[name]), abs=4)
    assert face.mesh[4, 2] < 0 < face.mesh[234, 2]
    assert face.confidence > 0.9


@pytest.mark.parametrize("name", PORTRAITS)
@pytest.mark.parametrize("side", [48, 300, 2500])
@pytest.mark.parametrize("cropped", [False, True])
def test_a_face_that_fills_the_frame(follow, choice, name, side, cropped):
    tight = cv2.resize(portrait(name)[110:260, 125:275], (side, side), interpolation=cv2.INTER_AREA)
    for faces in (
        mien.analyze_image(tight, cropped=cropped, **choice),
        follow([tight], cropped=cropped)[0],
    ):
        (face,) = faces
        pupils = pupils_of(face) * 150 / side + (125, 110)
        assert pupils == pytest.approx(np.array(PUPILS[name]), abs=5)


@pytest.mark.parametrize("name", PORTRAITS)
@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080), (720, 1280)])
def test_the_smallest_face_that_the_docs_promise(choice, follow, analyzer, name, size):
    pixels = 40 if choice["detector"] == "blaze" else max(size) * 0.035
    image = scene((name, 611, 503, pixels / FACE_SHARE[name]), size=size)
    for (face,) in (analyzer.process(image), follow([image])[0]):
        assert face.fitted
        assert centre(face) == pytest.approx((611, 500), abs=pixels / 5)


def test_small_and_large_faces_in_a_4k_photo(analyzer):
    people = ("hopper", 300, 1800, 110), ("collins", 2000, 1080, 2100), ("collins", 3600, 300, 130)
    faces = analyzer.process(scene(*people, size=(3840, 2160)))
    assert [centre(face)[0] for face in faces] == pytest.approx([300, 2000, 3600], abs=15)


def test_twenty_faces(follow, analyzer):
    people = [(PORTRAITS[n % 2], 128 + 256 * (n % 5), 90 + 180 * (n // 5), 170) for n in range(20)]
    image = scene(*people, size=(1280, 720))
    for faces in (analyzer.process(image), follow([image] * 2)[1]):
        assert faces.ids.tolist() == list(range(20))
        assert all(face.fitted for face in faces)


def test_a_face_cut_by_the_edge(choice, analyzer):
    if choice["detector"] == "haar":
        pytest.skip("the cascade needs a whole face")
    (face,) = analyzer.process(portrait("collins")[:, 160:])
    assert face.box.left < 0
    assert pupils_of(face)[1] == pytest.approx((231 - 160, 148), abs=4)


@pytest.mark.parametrize("cropped", [False, True])
@pytest.mark.parametrize(
    "image",
    [
        scene(),
        portrait("hopper")[:, :110],
        portrait("collins")[280:],
        np.zeros((1, 1, 3), np.uint8),
        np.zeros((2, 40_000, 3), np.uint8),
    ],
)
def test_no_face_is_no_guess(follow, choice, image, cropped):
    assert len(mien.analyze_image(image, cropped=cropped, **choice)) == 0
    assert [len(faces) for faces in follow([image] * 2, cropped=cropped)] == [0, 0]


def test_a_face_too_side_on_keeps_its_box_and_its_id(analyzer, monkeypatch):
    """Neither portrait is a profile, so the fitter is made to report one."""
    image = scene(("collins", 320, 180, 360))
    (before,) = analyzer.process(image, 0.0)
    with monkeypatch.context() as patch:
        for outline in (MeshOutline, ClmOutline):
            patch.setattr(outline, "turn", lambda _: 65.0)
        (turned,) = analyzer.process(image, 0.04)
    (after,) = analyzer.process(image, 0.08)
    assert (before.id, turned.id, after.id) == (0, 0, 0)
    assert (before.fitted, turned.fitted, after.fitted) == (True, False, True)
    assert centre(turned) == pytest.approx(centre(before), abs=12)
    assert 0 < turned.confidence < 0.5
    assert np.isnan([*turned.pose, *turned.signature, *turned.landmarks.ravel()]).all()


def test_what_proved_no_face_is_examined_again_only_when_it_looks_more_like_one():
    scores, examined = iter([0.5, 0.52, 0.48, 0.6]), []
    finder = SimpleNamespace(
        detector=SimpleNamespace(glance=lambda _: [Detection(Square(50, 50, 40), next(scores))]),
        confirm=lambda _, candidates: examined.extend(one.score for one in candidates) or [],
    )
    tracker = Tracker(finder)
    for index in range(4):
        frame = Frame(np.full((100, 100, 3), 50 * index, np.uint8), index / 25)
        assert not tracker.step(frame, Report(cut=False, search=None))
    assert examined == [0.5, 0.6]
