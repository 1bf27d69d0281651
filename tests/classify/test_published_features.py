import cv2
import numpy as np
import pytest

from mien.classify.aligned import aligned_window
from mien.classify.eye_features import EyeBandFeatures, EyeSiftFeatures
from mien.classify.pixel_features import GreyFaceFeatures, PatternFeatures
from mien.classify.point_features import LandmarkFeatures, SignatureFeatures
from mien.core.protocols import Batch
from mien.workflows.samples import portrait
from tests.scenes import MOUTH_CORNERS, PUPILS, pulled, scene, with_irises_moved

EYE_FEATURES = [EyeBandFeatures(), EyeSiftFeatures()]
FACE_FEATURES = [SignatureFeatures(), LandmarkFeatures(), GreyFaceFeatures(), PatternFeatures()]
each_kind = pytest.mark.parametrize("features", FACE_FEATURES + EYE_FEATURES, ids=lambda f: f.kind)


def distance(analyzer, features, first, second):
    one, other = (features(analyzer.inspect(image, features.needs)) for image in (first, second))
    return np.linalg.norm(one.astype(float) - other)


@each_kind
def test_place_size_and_tilt_matter_less_than_whose_face_it_is(analyzer, features):
    face, moved = scene(("collins", 320, 180, 340)), scene(("collins", 250, 170, 400, 20))
    other = scene(("hopper", 320, 180, 340))
    assert distance(analyzer, features, face, moved) < 0.9 * distance(
        analyzer, features, face, other
    )


@each_kind
def test_a_face_is_described_the_same_alone_and_among_others(analyzer, features):
    pair = scene(("collins", 160, 180, 300), ("hopper", 480, 180, 300))
    both = analyzer.inspect(pair, features.needs)
    alone = Batch(both.frames[1:], both.ids[1:], {k: v[1:] for k, v in both.values.items()})
    assert np.array_equal(features(both)[1:], features(alone))


@pytest.mark.parametrize("name", PUPILS)
def test_the_window_puts_the_eyes_level_and_holds_the_mouth(analyzer, name):
    (mesh,) = analyzer.inspect(portrait(name), ["mesh"]).values["mesh"]
    to_window = cv2.invertAffineTransform(aligned_window(mesh).matrix(1))
    places = np.array(PUPILS[name] + MOUTH_CORNERS[name]) @ to_window[:, :2].T + to_window[:, 2]
    assert places[:2] == pytest.approx(np.array([[0.27, 0.25], [0.73, 0.25]]), abs=0.05)
    assert places[2:, 1] == pytest.approx(0.7, abs=0.08)


@pytest.mark.parametrize("features", EYE_FEATURES, ids=lambda f: f.kind)
def test_eye_features_follow_the_irises_more_than_the_mouth(analyzer, features):
    face = portrait("collins")
    glance, grimace = with_irises_moved("collins", (5, 0)), pulled(face, (198, 205), 8, (5, 0))
    assert distance(analyzer, features, face, glance) > 1.5 * distance(
        analyzer, features, face, grimace
    )


def test_a_cell_of_one_pattern_does_not_overflow(analyzer):
    batch = analyzer.inspect(portrait("hopper").copy(), ["mesh"])
    batch.frames[0].image[:] = 128
    counts = PatternFeatures()(batch).reshape(64, 256)
    assert (counts.max(axis=1) == 144).all() and (counts.sum(axis=1) == 144).all()
