"""The mean face of the shape model's training set, and triangles over its points."""

from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from mien.core.schemes import CONTOURS, IRISES, NOSE_TIP
from mien.geometry.triangulation import delaunay

WEIGHTS_FILE = "surface_modes.npy"
POINTS = IRISES.start  # The skin's points come before the irises'.
HOLES = ("right_eye", "left_eye", "inner_lips")


@cache
def surface_modes() -> np.ndarray:
    """(25, 1434): the shape model's modes, carried over to all 478 points, and then their mean."""
    with (files("mien") / "weights" / WEIGHTS_FILE).open("rb") as file:
        return np.load(file).astype(float)


def mean_surface() -> np.ndarray:
    """The skin's points (468, 3) in mm, in the frame of `ShapeModel.surface`."""
    return surface_modes()[-1].reshape(-1, 3)[:POINTS].copy()


@cache
def closed_triangles() -> np.ndarray:
    """Triangles (n, 3) over the whole face, eyes and mouth too, clockwise as seen from in front."""
    surface = mean_surface()
    flat = surface[:, :2] - surface[NOSE_TIP, :2]
    # With the mouth opened, and the sides of the head spread out, nearest neighbours are joined
    # along the lips, and never across them.
    flat[:, 1] += 3 * np.tanh((flat[:, 1] - flat[CONTOURS["inner_lips"][0], 1]) / 2)
    return delaunay(flat * (1 + 0.003 * surface[:, 2:]))


@cache
def triangles() -> np.ndarray:
    """Those of `closed_triangles` that are skin: the eyes and the mouth's inside are holes."""
    return np.delete(closed_triangles(), np.concatenate(hole_rows()), axis=0)


@cache
def hole_rows() -> list[np.ndarray]:
    """For each of `HOLES`, the rows of `closed_triangles` that fill it."""
    inside = (np.isin(closed_triangles(), CONTOURS[name]).all(axis=1) for name in HOLES)
    return list(map(np.flatnonzero, inside))


@cache
def rim() -> np.ndarray:
    """The 36 points around the face, clockwise from the top of the forehead."""
    edges = {(a, b) for row in closed_triangles().tolist() for a, b in pairwise(row + row[:1])}
    following = {a: b for a, b in edges if (b, a) not in edges}
    loop = [int(mean_surface()[:, 1].argmin())]
    while len(loop) < len(following):
        loop.append(following[loop[-1]])
    return np.array(loop)


def resting_surface() -> np.ndarray:
    """The likeliest face (468, 3) among those with shut lips. The plain mean is half smiling."""
    modes = surface_modes().reshape(-1, 478, 3)[:, :POINTS]
    lips = CONTOURS["inner_lips"]
    gaps = modes[:, lips[15], 1] - modes[:, lips[5], 1]
    return modes[-1] - np.tensordot(gaps[:-1], modes[:-1], 1) * gaps[-1] / (gaps[:-1] @ gaps[:-1])
