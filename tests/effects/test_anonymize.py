from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.core.errors import SettingsError
from mien.effects.anonymize import STYLES, Anonymizer, hide
from mien.effects.bare_mesh import MOVES, bare_shapes, read_moves
from mien.effects.carrying import Evidence, Motion, Step, places_in_clip
from mien.effects.covers import FILL
from mien.effects.sweep import Sweep
from mien.geometry.crops import Square
from mien.tracking.roles import Detection
from mien.workflows.samples import paste, portrait
from tests.scenes import MOUTH_CORNERS, PUPILS, only, scene, with_lids_down

SIZE = (240, 180)
STILL = np.zeros((20, 20, 2), np.float16)
FACE = Square(100, 100, 40)


def features(name, *place):
    """Which pixels of a scene hold the eyes and the corners of the mouth."""
    marks, canvas = np.zeros((400, 400, 3), np.uint8), np.zeros((*SIZE[::-1], 3), np.uint8)
    for x, y in PUPILS[name] + MOUTH_CORNERS[name]:
        marks[y - 10 : y + 10, x - 10 : x + 10] = 255
    paste(canvas, marks, *place)
    return canvas[..., 0] > 100


@pytest.mark.parametrize(
    "place",
    [
        (120, 90, 60),
        (120, 130, 620),
        (120, 90, 150, 90),
        (120, 90, 150, 180),
        (0, 90, 200),
        (120, 12, 200),
    ],
    ids=["small", "huge", "sideways", "upside down", "cut by a side", "cut by the top"],
)
def test_a_hard_face_is_covered(analyzer, place):
    image = scene(("hopper", *place), size=SIZE)
    nobody = analyzer.process(image)[:0]
    hidden, wanted = Anonymizer()(image, nobody), features("hopper", *place)
    assert wanted.any() and (hidden[wanted] == FILL).all()


def test_the_rest_of_the_picture_is_left_alone(analyzer):
    image = scene(("collins", 60, 90, 110), size=SIZE)
    before, hidden = image.copy(), Anonymizer()(image, analyzer.process(image))
    assert np.array_equal(image, before) and np.array_equal(hidden[:, 120:], image[:, 120:])
    assert not Sweep().sweep(scene(size=(3, 1))) and not Sweep().sweep(scene(size=SIZE))


@pytest.mark.full
def test_a_small_face_where_tiles_meet_in_a_large_photo():
    found = Sweep().sweep(
        scene(("hopper", 1640, 100, 90), ("collins", 3000, 90, 90), size=(3200, 200))
    )
    assert sorted(round(one.square.x, -1) for one in found if one.score > 0.5) == [1640, 3000]


@given(
    st.builds(
        Square, st.floats(-60, 160), st.floats(-60, 160), st.floats(2, 900), st.floats(-4, 4)
    ),
    st.sampled_from(STYLES),
)
def test_no_detail_is_left_in_a_face_whatever_its_tilt(face, style):
    stripes = np.zeros((100, 100, 3), np.uint8)
    stripes[::2] = 255
    y, x = np.indices((100, 100)) + 0.5
    inside = np.hypot(x - face.x, y - face.y) < face.side * 0.6
    hidden = hide(stripes, [face], style, None)
    assert face.side < 20 or (np.abs(hidden[inside] - 127.0) < 100).all()
    assert style != "fill" or (hidden[inside] == FILL).all()


def clip_of(scores, flow=STILL, cut_at=None):
    """Ten frames a second, with a find at `FACE` in those that have a score."""
    return places_in_clip(
        [
            Evidence(
                (400, 200), [Detection(FACE, score)] * (score > 0), Step(0.1, flow, at == cut_at)
            )
            for at, score in enumerate(scores)
        ]
    )


def covered_frames(places):
    return [index for index, found in enumerate(places) if found]


def test_a_face_is_covered_before_and_after_its_track_and_through_a_gap():
    frames = covered_frames(clip_of([0] * 40 + [0.9] * 10 + [0] * 50 + [0.9] * 10 + [0] * 40))
    assert set(range(12, 138)) <= set(frames) <= set(range(9, 141))


def test_weak_signs_keep_a_track_but_start_none():
    assert not covered_frames(clip_of([0.3] * 50))
    assert len(covered_frames(clip_of([0.9] * 10 + [0.3] * 100))) == 110


def test_a_stray_find_and_a_cut_end_a_cover_soon():
    assert 3 < len(covered_frames(clip_of([0] * 20 + [0.5] + [0] * 20))) < 12
    assert 10 < len(covered_frames(clip_of([0.9] * 10 + [0] * 30, cut_at=10))) < 16


def test_a_lost_face_is_covered_where_it_was_and_where_it_may_have_gone():
    flow = STILL.copy()
    flow[6:14, :, 0] = 0.025  # Ten pixels a frame, in a band of the picture.
    places = clip_of([0] * 3 + [0.9] + [0] * 3, flow)
    assert sorted(round(one.x) for one in places[0]) == [70, 100]
    assert sorted(round(one.x) for one in places[6]) == [100, 130]


def test_one_find_that_is_too_small_does_not_shrink_the_cover():
    finds = [Detection(FACE._replace(side=side), 0.8) for side in (40, 40, 26, 40, 40)]
    places = places_in_clip([Evidence(SIZE, [one], Step(0.04, STILL, False)) for one in finds])
    assert places[2][0].side > 38


def test_motion_is_measured_in_parts_of_the_frame():
    motion = Motion()
    motion.step_to(portrait("collins"), 1.0)
    step = motion.step_to(np.roll(portrait("collins"), 12, axis=1), 1.5)
    assert np.median(step.flow, axis=(0, 1)) * 400 == pytest.approx([12, 0], abs=1)
    assert (step.seconds, step.cut) == (0.5, False)


def test_the_live_effect_holds_a_cover_when_the_face_is_lost(analyzer):
    image, effect = scene(("collins", 120, 90, 150), size=SIZE), Anonymizer(" Fill")
    faces = analyzer.process(image)
    effect(image, faces)
    later = effect(scene(size=SIZE), replace(faces[:0], time=0.2, frame=1))
    assert (later[features("collins", 120, 90, 150)] == FILL).all()
    with pytest.raises(SettingsError, match="fill, blur, pixelate, mesh"):
        Anonymizer("smudge")


def test_the_bare_mesh_wears_the_expression_and_no_build():
    def drawn(image):
        return bare_shapes(read_moves(only(image).mesh[None])[0])[0]

    def span(shape, first, second):
        return np.linalg.norm(shape[first] - shape[second])

    smiling, plain = drawn(portrait("collins")), drawn(portrait("hopper"))
    assert span(smiling, 61, 291) > span(plain, 61, 291) + 8
    shut = drawn(with_lids_down("hopper", 0, 1))
    assert span(shut, 159, 145) < 0.75 * span(plain, 159, 145)
    resting = bare_shapes(np.array([[0.0] * len(MOVES), [0.04] * len(MOVES)]))
    assert np.array_equal(*resting)


def test_the_bare_mesh_is_drawn_where_the_face_was_and_from_no_pixel_of_it(analyzer):
    image = portrait("hopper")
    faces = analyzer.process(image)
    first, second = (hide(one, [Square(200, 190, 150)], "mesh", faces) for one in (image, ~image))
    assert np.array_equal(first[110:270, 130:275], second[110:270, 130:275])
    assert first[190, 200].min() > 120 and first[156:162, 160:176].min() < 40  # Nose; an eye.
