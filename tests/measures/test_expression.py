import numpy as np
import pytest

import mien
from mien.workflows.samples import portrait
from tests.scenes import follow, only, scene


@pytest.mark.parametrize(
    ("width", "tilt", "light"), [(360, 0, 1), (140, 0, 1), (300, 30, 1), (300, 0, 0.35)]
)
def test_a_smile_and_a_resting_face_at_any_size_tilt_and_light(width, tilt, light):
    image = scene(("collins", 160, 180, width, tilt), ("hopper", 480, 180, width, -tilt))
    smiling, resting = mien.analyze_image((image * light).astype(np.uint8))
    assert smiling.expression.label == "happiness"
    assert resting.expression.label in ("neutral", "sadness")  # Her mouth turns down at rest.
    assert smiling.smile > 0.9
    assert resting.smile < 0.5


def test_a_resting_face_reads_neutral():
    assert only(portrait("hopper")).expression.label == "neutral"


def test_probabilities_and_features():
    face = only(portrait("collins"), measure="expression")
    assert sum(face.expression[1:]) == pytest.approx(1)
    assert face.expression.happiness == max(face.expression[1:])
    assert face.expression_features.shape == (256,)


def test_the_table_has_the_label_and_a_held_smile_stays_one(clip):
    table = mien.analyze_video(clip, measure="expression").to_pandas()
    assert list(table.columns[9:12]) == ["expression", "expression_neutral", "expression_happiness"]
    assert table.columns[-1] == "smile"
    assert table.expression[:5].isna().all()
    assert set(table.expression[5:]) == {"happiness"}
    assert table.smile[5:].min() > 0.9


def test_smoothing_steadies_the_scores():
    random, image = np.random.default_rng(0), scene(("hopper", 320, 180, 200))
    noisy = [
        (image + random.normal(0, 8, image.shape)).clip(0, 255).astype(np.uint8) for _ in range(30)
    ]

    def flicker(**settings):
        results = follow(noisy, **settings)[10:]
        return [
            np.abs(np.diff([faces.values[name] for faces in results], axis=0)).mean()
            for name in ("expression", "action_units")
        ]

    assert np.divide(flicker(), flicker(smooth=False)).max() < 0.6
