"""A fitted face as the effects use it: its points, its pose, and its shape free of pose."""

import math
from typing import NamedTuple, Self

import numpy as np

from mien.core.faces import Faces
from mien.core.schemes import SCHEMES
from mien.geometry.mean_face import POINTS, closed_triangles
from mien.geometry.shape_model import shipped_shape_model


class Head(NamedTuple):
    """`points` (468, 3) are in the picture's pixels, and `surface` is the same in the head's mm."""

    points: np.ndarray
    surface: np.ndarray
    rotation: np.ndarray
    scale: float  # Pixels to the mm.

    @classmethod
    def of(cls, mesh: np.ndarray) -> Self:
        """From one row of `faces.mesh`."""
        model, meshes = shipped_shape_model(), np.nan_to_num(mesh[None].astype(float))
        aligned = model.fit(meshes[:, SCHEMES[66]]).alignment
        surface = model.surface(meshes, aligned)[0, :POINTS]
        return cls(meshes[0, :POINTS], surface, aligned.rotation[0], float(aligned.scale[0]))

    @property
    def turn(self) -> float:
        """Degrees from facing the lens, in any direction."""
        return math.degrees(math.acos(min(self.rotation[2, 2], 1)))


def heads_in(faces: Faces) -> dict[int, Head]:
    """The fitted faces, by id."""
    return {face.id: Head.of(faces.mesh[row]) for row, face in enumerate(faces) if face.fitted}


def facing(points: np.ndarray) -> np.ndarray:
    """How squarely the skin at each point (468, 3) faces the lens: 1 fully, below 0 away."""
    corners = closed_triangles()
    a, b, c = points[corners.T]
    normals = np.cross(b - a, c - a).repeat(3, axis=0)
    sums = np.array([np.bincount(corners.ravel(), axis, POINTS) for axis in normals.T])
    return sums[2] / np.linalg.norm(sums, axis=0)


def window_around(points: np.ndarray, image: np.ndarray) -> tuple[slice, slice]:
    """The rows and columns of a picture that hold these points. There may be none."""
    size = image.shape[1::-1]
    left, top = np.floor(points[:, :2].min(axis=0)).clip(0, size).astype(int)
    right, bottom = np.ceil(points[:, :2].max(axis=0)).clip(0, size).astype(int)
    return slice(top, bottom), slice(left, right)
