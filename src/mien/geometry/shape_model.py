"""The 3D point distribution model of the 66 landmarks: x = sR(mean + modes q) + t.

The model's axes are the camera's for a head that faces the lens. Its unit is the millimetre, on a
face with 63 mm between the pupils, and its origin lies between the eyes.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from mien.geometry.alignment import Alignment, align
from mien.geometry.rotations import from_vectors

MODES = 24
WEIGHTS_FILE = "shape_model.npz"


class ShapeFit(NamedTuple):
    """Each face's pose-free shape (66, 3), and the alignment behind it.

    The alignment's rotation is off by two small rotation vectors: one that the view decides, and
    one that the build of the face does.
    """

    shape: np.ndarray
    alignment: Alignment
    by_view: np.ndarray
    by_build: np.ndarray

    @property
    def rotation(self) -> np.ndarray:
        """Each head's rotation (3, 3)."""
        return self.alignment.rotation @ from_vectors(self.by_view + self.by_build)


def view_terms(rotations: np.ndarray) -> np.ndarray:
    """Powers (n, 8) of the direction from which a head is seen. Roll does not change them."""
    x, y = rotations[:, 2, 0], rotations[:, 2, 1]
    return np.array([x, y, x * x, y * y, x * y, x * x * x, x * x * y, x * y * y]).T


def each_row(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix`, one row at a time, so that rounding does not depend on the other rows."""
    return (np.ascontiguousarray(rows)[:, None] @ matrix)[:, 0]


@dataclass(frozen=True)
class ShapeModel:
    """Trained by `training/shape_model.py`."""

    mean: np.ndarray  # (66, 3)
    modes: np.ndarray  # (24, 66, 3), each one standard deviation long
    rigidity: np.ndarray  # (66,), the weight of each point in alignment
    view_bias: np.ndarray  # (8, 198), how the mesh's shapes bend with `view_terms`
    surface_bias: np.ndarray  # (8, 1434), the same for all 478 points
    projection: np.ndarray  # (198, 24), from a shape's offset from the mean to q
    pose_correction: np.ndarray  # (207, 3), from `view_terms`, the shape and 1 to a rotation vector

    def fit(self, points: np.ndarray) -> ShapeFit:
        """Separate pose from shape in points (n, 66, 3), given in pixels."""
        aligned = align(points.astype(float), self.mean, self.rigidity)
        view, correction = view_terms(aligned.rotation), self.pose_correction
        shape = aligned.shape.reshape(-1, 198) - each_row(view, self.view_bias)
        by_build = each_row(shape, correction[8:-1]) + correction[-1]
        return ShapeFit(shape.reshape(-1, 66, 3), aligned, each_row(view, correction[:8]), by_build)

    def surface(self, meshes: np.ndarray, alignment: Alignment) -> np.ndarray:
        """Whole meshes (n, 478, 3) free of pose, given the alignment of their 66 points."""
        bias = each_row(view_terms(alignment.rotation), self.surface_bias)
        return alignment.undo(meshes) - bias.reshape(meshes.shape)

    def signature(self, shapes: np.ndarray) -> np.ndarray:
        """q (n, 24) of pose-free shapes, in standard deviations of the training faces."""
        return each_row((shapes - self.mean).reshape(len(shapes), -1), self.projection)


@cache
def shipped_shape_model() -> ShapeModel:
    """The model that comes with mien."""
    with (files("mien") / "weights" / WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
        return ShapeModel(**{name: arrays[name] for name in arrays.files})
