"""The shape model's parameters, and how the landmarks move with them."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mien.geometry.crops import Square, levelled, tilt_of
from mien.geometry.shape_model import MODES, shipped_shape_model, view_terms

RIGID = 6  # The first parameters: scale, three turns, and x and y. Then comes q.

_FACE_MM = 162.0  # The side of the square around the whole mesh.
_CENTRE_MM = np.array([0.0, 29.0, 8.0])
_LARGEST_Q = 3.0


@dataclass(frozen=True)
class Shape:
    """x = scale * rotation (mean + modes q) + origin, in a picture's pixels."""

    scale: float
    rotation: np.ndarray
    origin: np.ndarray
    q: np.ndarray

    @classmethod
    def filling(cls, square: Square, yaw: float = 0.0) -> "Shape":
        """The mean face in a square, turned by `yaw` degrees."""
        rotation = _turn([0, 0, square.tilt]) @ _turn([0, -math.radians(yaw), 0])
        scale = square.side / _FACE_MM
        origin = (square.x, square.y) - scale * (rotation @ _CENTRE_MM)[:2]
        return cls(scale, rotation, origin, np.zeros(MODES))

    @cached_property
    def offsets(self) -> np.ndarray:
        """The landmarks (66, 3), from the origin."""
        model = shipped_shape_model()
        bend = view_terms(self.rotation[None])[0] @ model.view_bias
        own = model.mean + (self.q @ model.modes.reshape(MODES, -1) + bend).reshape(66, 3)
        return own @ (self.scale * self.rotation.T)

    @property
    def points(self) -> np.ndarray:
        """The landmarks (66, 2)."""
        return self.offsets[:, :2] + self.origin

    @cached_property
    def square(self) -> Square:
        """The square that the face fills. Expression does not change it."""
        x, y = (self.origin + self.scale * (self.rotation @ _CENTRE_MM)[:2]).tolist()
        tilt = float(tilt_of(self.rotation[:, 0], self.rotation[:, 1]))
        return Square(x, y, self.scale * _FACE_MM, tilt)

    @property
    def yaw(self) -> float:
        """Degrees that the nose points to the right of the level face."""
        across, _ = levelled(-self.rotation[0, 2], -self.rotation[1, 2], self.square.tilt)
        return math.degrees(math.atan2(across, self.rotation[2, 2]))

    def jacobian(self) -> np.ndarray:
        """How far each landmark moves for a small change of each parameter, (66, 2, 30)."""
        x, y, z = self.offsets.T
        zero, one = np.zeros(66), np.ones(66)
        rigid = np.array([[x, zero, z, -y, one, zero], [y, -z, zero, x, zero, one]])
        modes = (self.scale * self.rotation[:2]) @ shipped_shape_model().modes.transpose(1, 2, 0)
        return np.concatenate([rigid.transpose(2, 0, 1), modes], axis=2)

    def changed(self, by: np.ndarray) -> "Shape":
        """The shape after a change (30,) of its parameters."""
        return Shape(
            self.scale * math.exp(by[0]),
            _turn(by[1:4]) @ self.rotation,
            self.origin + by[4:RIGID],
            np.clip(self.q + by[RIGID:], -_LARGEST_Q, _LARGEST_Q),
        )


def regularised_update(
    jacobian: np.ndarray, q: np.ndarray, precisions: np.ndarray, rigid: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Gauss-Newton with a Gaussian prior on q: the change is `gain @ moves.ravel() + pull`.

    `moves` (66, 2) are what the landmarks ask for, and `precisions` (66,) are one over the variance
    of each. A `rigid` update leaves q alone.
    """
    free = RIGID if rigid else RIGID + MODES
    columns = jacobian.reshape(132, -1)[:, :free]
    weighted = columns.T * precisions.repeat(2)
    prior = np.arange(free) >= RIGID  # q is in standard deviations; the pose has no prior.
    inverse = np.zeros((RIGID + MODES, free))
    inverse[:free] = np.linalg.inv(weighted @ columns + np.diag(prior + 1e-9))
    return inverse @ weighted, -inverse[:, RIGID:] @ q[: free - RIGID]


def nearest_shape(points: np.ndarray) -> Shape:
    """The shape that best explains labelled landmarks (66, 2)."""
    across, down = points[45] - points[36], points[57] - points[27]
    side = float(np.ptp(points, axis=0).max())
    x, y = points.mean(axis=0).tolist()
    shape = Shape.filling(Square(x, y, side, float(tilt_of(across, down))))
    for step in range(7):
        precisions = np.full(66, (1.5 * shape.scale) ** -2)  # Labels are good to about 1.5 mm.
        gain, pull = regularised_update(shape.jacobian(), shape.q, precisions, rigid=step < 3)
        shape = shape.changed(gain @ (points - shape.points).ravel() + pull)
    return shape


def _turn(vector: "np.ndarray | list[float]") -> np.ndarray:
    return cv2.Rodrigues(np.asarray(vector, float))[0]
