"""A pinhole camera with square pixels and its axis through the picture's centre."""

import math

import numpy as np

from mien.geometry.rotations import from_angles

DEFAULT_FOV = 60.0


def focal_lengths(sizes: np.ndarray, fov: float | None) -> np.ndarray:
    """Pixels, for pictures of `sizes` (n, 2). The default angle spans the longer side."""
    span = sizes.max(axis=1) if fov is None else sizes[:, 0]
    return span / 2 / math.tan(math.radians(fov or DEFAULT_FOV) / 2)


def rays(pixels: np.ndarray, sizes: np.ndarray, focal: np.ndarray) -> np.ndarray:
    """The directions (n, 3) of `pixels` (n, 2), each reaching a depth of 1."""
    return np.column_stack([(pixels - sizes / 2) / focal[:, None], np.ones(len(pixels))])


def turns_towards(directions: np.ndarray) -> np.ndarray:
    """The rotations (n, 3, 3) that turn the camera's axis to `directions` (n, 3)."""
    x, y, z = directions.T
    return from_angles(np.degrees([-np.arctan2(x, z), np.arctan2(y, np.hypot(x, z)), 0 * x]).T)


def straightening(directions: np.ndarray, share: float = 1.0) -> np.ndarray:
    """Maps (n, 3, 3) that undo the stretch of small things seen along `directions`.

    Offsets from a thing's centre become what a camera turned towards it would see, at the same
    distance from its image plane. Only the part `share` of the change of proportions is undone.
    """
    maps = np.zeros((len(directions), 3, 3))
    flat = turns_towards(directions)[:, :2, :2].transpose(0, 2, 1)
    turn_and_scale = (flat + flat[:, ::-1, ::-1] * [[1, -1], [-1, 1]]) / 2
    maps[:, :2, :2] = turn_and_scale + share * (flat - turn_and_scale)
    maps[:, 2, 2] = np.sqrt(np.linalg.det(maps[:, :2, :2]))
    return maps
