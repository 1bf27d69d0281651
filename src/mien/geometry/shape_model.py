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
    """Each face's rotation (3, 3) and pose-free shape (66, 3), and the alignment behind them."""

    rotation: np.ndarray
    shape: np.ndarray
    alignment: Alignment


def view_terms(rotations: np.ndarray) -> np.ndarray:
    """Powers (n, 8) of the direction from which a head is seen. Roll does not change them."""
    x, y = rotations[:, 2, 0], rotations[:, 2, 1]
    return np.array([x, y, x * x, y * y, x * y, x * x * x, x * x * y, x * y * y]).T


def pose_features(alignment: Alignment) -> np.ndarray:
    """What the correction of a rotation is predicted from: the view, the shape and a constant."""
    count = len(alignment.shape)
    parts = view_terms(alignment.rotation), alignment.shape.reshape(count, -1), np.ones((count, 1))
    return np.concatenate(parts, axis=1)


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
    pose_correction: np.ndarray  # (207, 3), from `pose_features` to a small rotation

    def fit(self, points: np.ndarray) -> ShapeFit:
        """Separate pose from shape in points (n, 66, 3), given in pixels."""
        aligned = align(points.astype(float), self.mean, self.rigidity)
        correction = from_vectors(each_row(pose_features(aligned), self.pose_correction))
        bias = each_row(view_terms(aligned.rotation), self.view_bias).reshape(aligned.shape.shape)
        return ShapeFit(aligned.rotation @ correction, aligned.shape - bias, aligned)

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
