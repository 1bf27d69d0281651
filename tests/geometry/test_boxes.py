import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.geometry.boxes import box_around, overlap

PLACE, SIDE = st.integers(-10, 10), st.integers(1, 12)
BOXES = st.builds(lambda x, y, w, h: (x, y, x + w, y + h), PLACE, PLACE, SIDE, SIDE)


def pixels(box):
    return {(x, y) for x in range(box[0], box[2]) for y in range(box[1], box[3])}


@given(BOXES, st.lists(BOXES, min_size=1, max_size=4))
def test_overlap_equals_a_count_of_pixels(box, others):
    own = pixels(box)
    counted = [len(own & other) / min(len(own), len(other)) for other in map(pixels, others)]
    assert overlap(np.array(box), np.array(others)) == pytest.approx(counted)


@given(st.lists(st.tuples(PLACE, PLACE, PLACE), min_size=1, max_size=8))
def test_a_box_touches_its_outermost_points(points):
    xs, ys, _ = zip(*points, strict=True)
    assert box_around(np.array(points)).tolist() == [min(xs), min(ys), max(xs), max(ys)]
