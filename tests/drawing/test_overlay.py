from pathlib import Path

import numpy as np
import pytest

import mien
from mien.drawing import pen
from mien.drawing.panel import bars_of
from tests.scenes import scene, with_lids_down


def test_draw_marks_the_face_on_a_copy(analyzer):
    image = scene(("collins", 160, 180, 300))
    before, faces = image.copy(), analyzer.process(image)
    changed = (mien.draw(image, faces) != image).any(axis=2)
    assert np.array_equal(image, before)
    x, y = faces[0].landmarks[152, :2].astype(int)
    assert changed[y - 1 : y + 2, x].any()
    assert not changed[:, 420:].any()


def test_another_picture_is_refused(analyzer):
    with pytest.raises(mien.MienError, match="640 by 360"):
        mien.draw(scene(size=(64, 64)), analyzer.process(scene()))


def test_greek_letters_are_not_question_marks():
    def written(words):
        pen.text(canvas := np.zeros((40, 80, 3), np.uint8), words, 4, 30, pen.WHITE, 24)
        return canvas.tobytes()

    assert len({written(letter) for letter in "?ΩλέЖé "}) == 7


def test_a_taught_labels_bar_names_its_classifier():
    classifier = Path(__file__).parents[1] / "learning" / "format1.mien"
    faces = mien.analyze_image(with_lids_down("collins", 0), measure="", classifiers=[classifier])
    assert [name for name, _ in bars_of(faces[0], faces)] == [f"format1: {faces[0].format1.label}"]
