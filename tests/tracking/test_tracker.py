import numpy as np
import pytest

from mien.workflows.samples import paste, portrait
from tests.scenes import centre, scene

FULL = pytest.mark.full


def ids(results):
    return [faces.ids.tolist() for faces in results]


@pytest.mark.parametrize(
    "names", [("collins", "hopper"), ("hopper", "collins"), ("hopper", "hopper")]
)
@pytest.mark.parametrize(
    ("frames", "offset"),
    [(30, 0), *(pytest.param(*one, marks=FULL) for one in ((80, 0), (50, 25)))],
)
def test_two_people_cross(follow, names, frames, offset):
    places = [(x, 640 - x) for x in np.linspace(120, 520, frames)]
    results = follow(
        scene((names[0], behind, 180 - offset, 220), (names[1], ahead, 180, 220))
        for behind, ahead in places
    )
    assert ids(results)[0] == ids(results)[-1] == [0, 1]
    for faces, place in zip(results, places, strict=True):
        assert 1 in faces.ids
        for face in faces:
            assert centre(face)[0] == pytest.approx(place[face.id], abs=40)  # Half a face.


def test_someone_hidden_for_half_a_second_keeps_their_id(follow):
    images = [
        scene(("collins", 150 + 2 * n, 180, 260), ("hopper", 500, 180, 260)) for n in range(40)
    ]
    for image in images[10:23]:
        image[:, :350] = 30
    assert ids(follow(images)) == [[0, 1]] * 10 + [[1]] * 13 + [[0, 1]] * 17


@pytest.mark.parametrize("rate", [10, 24, 30, 60])
@pytest.mark.parametrize("arrival", [1, 7, 8, 10])
def test_a_newcomer_is_found_within_a_third_of_a_second(follow, rate, arrival):
    alone = scene(("collins", 160, 180, 280))
    both = scene(("collins", 160, 180, 280), ("hopper", 480, 180, 160))
    results = follow([alone] * arrival + [both] * (rate // 3 + 1), rate)
    assert ids(results)[-1] == [0, 1]


def test_a_face_that_leaves_leaves_no_ghost(follow):
    for stay in (7, 8, 9, 10):
        results = follow([scene(("collins", 320, 180, 280))] * stay + [scene()] * 3)
        assert ids(results) == [[0]] * stay + [[]] * 3


@pytest.mark.parametrize("gap", [0, 10])
def test_another_person_in_the_same_place_gets_another_id(follow, gap):
    first, second = (scene((name, 320, 180, 360)) for name in ("collins", "hopper"))
    assert ids(follow([first] * 5 + [scene()] * gap + [second] * 3))[-3:] == [[1]] * 3


def test_dimming_the_light_changes_no_id(follow):
    image = scene(("collins", 320, 180, 360))
    assert ids(follow([image] * 3 + [image // 3] * 3 + [image] * 3)) == [[0]] * 9


def test_a_still_face_does_not_shake_alone_or_among_others(follow):
    random = np.random.default_rng(0)
    image = scene(
        *[(("collins", "hopper")[n % 2], 160 + 320 * n, 180, 320) for n in range(3)],
        size=(960, 360),
    )
    noisy = [
        (image + random.normal(0, 4, image.shape)).clip(0, 255).astype(np.uint8) for _ in range(50)
    ]

    def spread(**settings):
        points = np.array([faces.mesh[:, :468, :2] for faces in follow(noisy, **settings)])[25:]
        eye_corners = np.linalg.norm(points[0, :, 33] - points[0, :, 263], axis=-1)
        return np.sqrt(points.var(axis=0).sum(axis=-1).mean(axis=-1)) / eye_corners

    assert spread().max() < min(0.0008, spread(smooth=False).min() * 0.75)


def test_no_lag_on_a_fast_move(follow):
    places = [150] * 10 + list(range(175, 500, 25)) + [475] * 3
    results = follow(scene(("collins", x, 180, 300)) for x in places)
    assert ids(results) == [[0]] * len(places)
    offsets = [faces[0].mesh[4, 0] - x for faces, x in zip(results, places, strict=True)]
    assert np.ptp(offsets) < 3  # The face moves 25 pixels a frame.


def test_a_cut_to_someone_else_against_the_same_background_and_back(follow):
    first, second = (scene(("collins", 320, 180, 200)) for _ in range(2))
    paste(second, portrait("hopper")[70:310, 100:300], 320, 168, 88)
    assert (
        ids(follow([first] * 5 + [second] * 5 + [first] * 5)) == [[0]] * 5 + [[1]] * 5 + [[0]] * 5
    )


def test_a_still_sitter_is_not_taken_up_by_a_look_alike_after_a_cut(follow):
    first, other = scene(("collins", 320, 180, 200)), scene(("hopper", 320, 180, 200))
    alike = (first * np.linspace(0.4, 1.3, 360)[:, None, None] ** 1.5).clip(0, 255).astype(np.uint8)
    assert ids(follow([first] * 5 + [other] * 5 + [alike] * 5))[::5] == [[0], [1], [2]]


def test_a_hand_over_the_mouth_changes_no_id(follow):
    image = scene(("collins", 320, 180, 360))
    covered = image.copy()
    covered[172:240, 270:370] = (200, 160, 140)
    assert ids(follow([image] * 5 + [covered] * 5 + [image] * 5)) == [[0]] * 15


def test_a_change_of_frame_size_changes_no_id(follow):
    large, small = (
        scene(("hopper", 400, 180, 360)),
        scene(("hopper", 200, 90, 180), size=(320, 180)),
    )
    results = follow([small] * 3 + [large] * 3)
    assert ids(results) == [[0]] * 6
    assert centre(results[3][0]) == pytest.approx(np.multiply(centre(results[2][0]), 2), abs=3)


@pytest.mark.parametrize("arrival", [3, 5, 12])
def test_someone_who_enters_an_empty_view_is_found_at_once(follow, arrival):
    images = [scene()] * arrival + [scene(("collins", 320, 180, 300))]
    assert ids(follow(images))[-2:] == [[], [0]]
