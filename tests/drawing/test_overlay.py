import numpy as np
import pytest

import mien
from tests.scenes import scene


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
