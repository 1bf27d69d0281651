from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mien.core.schemes import CONTOURS
from mien.geometry.mean_face import (
    HOLES,
    closed_triangles,
    mean_surface,
    resting_surface,
    rim,
    triangles,
)
from mien.geometry.triangulation import areas, delaunay
from mien.geometry.warp import Warp, coarse, displace, sample

NOISE = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)
FRAME = np.array([[0, 0, 0], [60, 0, 0], [60, 40, 0], [0, 40, 0]], float)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_an_affine_map_is_exact_at_every_pixel(seed, parts):
    random = np.random.default_rng(seed)
    # On a grid, so that edges and corners fall on pixels' centres.
    inner = np.unique(random.integers(1, (60 * parts, 40 * parts, 2), (30, 3)), axis=0) / parts
    points = np.vstack([FRAME, inner])
    matrix = random.normal(size=(2, 2))
    warp = Warp(points, delaunay(points[:, :2]), (60, 40))
    expected = (np.indices((40, 60))[::-1].transpose(1, 2, 0) + 0.5) @ matrix + 7
    assert np.allclose(np.dstack(warp.places(points[:, :2] @ matrix + 7)), expected, atol=1e-3)


def test_a_shift_moves_the_pixels_and_leaves_the_outside():
    half = FRAME * (0.5, 1, 1)
    warp = Warp(half, delaunay(half[:, :2]), (60, 40))
    moved = sample(NOISE, *warp.shifted(np.full((4, 2), (3, 0))))
    assert np.array_equal(moved[:, :30], NOISE[:, 3:33])
    assert np.array_equal(moved[:, 30:], NOISE[:, 30:])


def test_a_coarse_warp_gives_the_same_shift():
    points, size = coarse(FRAME, (60, 40), 3.5)
    shifts = Warp(points, delaunay(points[:, :2]), size).places(np.full((4, 2), (0, 2)))
    displace(moved := NOISE.copy(), *shifts)
    assert np.array_equal(moved[:-2], NOISE[2:])


def test_the_nearer_triangle_shows_and_one_from_behind_does_not():
    points = np.vstack([FRAME[:3] + np.array([0, 0, depth]) for depth in (5, 9, 1)])
    warp = Warp(points, np.array([[0, 1, 2], [3, 4, 5], [8, 7, 6]]), (60, 40))
    assert np.unique(warp.flat(np.array([1, 2, 3]))).tolist() == [0, 1]


def test_the_skin_ends_only_at_the_rim_the_lids_and_the_lips():
    edges = {edge for row in triangles().tolist() for edge in pairwise(row + row[:1])}
    loops = [CONTOURS[name] for name in HOLES] + [[*rim(), rim()[0]]]
    assert {frozenset(edge) for edge in edges if edge[::-1] not in edges} == {
        frozenset(edge) for loop in loops for edge in pairwise(loop)
    }
    assert len(np.unique(triangles())) == 468
    assert (areas(mean_surface(), closed_triangles()) > 0).all()


def test_the_resting_face_has_shut_lips_and_a_narrower_mouth():
    resting, mean = resting_surface(), mean_surface()
    assert abs(resting[14, 1] - resting[13, 1]) < 0.01
    assert 40 < resting[291, 0] - resting[61, 0] < mean[291, 0] - mean[61, 0]
