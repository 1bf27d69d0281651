import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from tests.scenes import centre, follow, scene

STEPS = st.lists(st.tuples(st.integers(-10, 10), st.integers(-10, 10)), min_size=7, max_size=7)


@settings(max_examples=8, phases=[Phase.explicit, Phase.generate])
@example([(0, 0)] * 7, [(0, 0)] * 6 + [(0, -1)], 170, -17, 10)
@given(STEPS, STEPS, st.integers(170, 260), st.integers(-25, 25), st.sampled_from([10, 25, 60]))
def test_two_people_keep_their_ids_on_any_path(first, second, width, tilt, rate):
    starts = np.array([(150, 180), (490, 180)])
    paths = (starts + np.cumsum(np.stack([first, second], axis=1), axis=0)).tolist()
    images = [
        scene(("collins", *left, width, tilt), ("hopper", *right, width, -tilt))
        for left, right in paths
    ]
    for faces, places in zip(follow(images, rate, measure=""), paths, strict=True):
        assert faces.ids.tolist() == [0, 1]
        found = np.array([centre(face) for face in faces])
        assert found == pytest.approx(np.array(places), abs=width / 10)
