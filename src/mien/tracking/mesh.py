"""Fit the attention mesh: a quick outline first, and the lips, eyes and irises afterwards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mien.core.schemes import SCHEMES
from mien.geometry.boxes import box_around
from mien.geometry.crops import Square, crop, tilt_of
from mien.models.catalog import MESH
from mien.models.network import stored_network
from mien.tracking.roles import MARGIN, Judged

CROP_SIZE = 192

_AXES = [33, 263, 168, 17]  # The outer eye corners, the bridge of the nose and the lower lip.
_SIDES = (234, 454)
_DETAIL_BATCH = 8  # Larger batches fall out of the processor's cache.


@dataclass(frozen=True, slots=True)
class MeshOutline(Judged):
    """The first half of a fit. `points` (468, 3) are in the pixels of the crop."""

    sure_logit = 11.0  # Faces reach about 20, and other things seldom 5.

    window: Square
    points: np.ndarray
    features: np.ndarray
    logit: float

    def rough_points(self) -> np.ndarray:
        return self.placed(self.points[SCHEMES[66]].T).T

    def placed(self, points: np.ndarray) -> np.ndarray:
        """Points (3, n) in the crop's pixels, as the picture's."""
        matrix = self.window.matrix(CROP_SIZE)
        depth = points[2:] * (self.window.side / CROP_SIZE)
        return np.concatenate([matrix[:, :2] @ points[:2] + matrix[:, 2:], depth])

    def turn(self) -> float:
        x, y, z = (self.points[_SIDES[1]] - self.points[_SIDES[0]]).tolist()
        return math.degrees(math.atan2(abs(z), math.hypot(x, y)))

    def face(self) -> Square:
        ends = self.points.take(_AXES, axis=0)
        tilt = float(tilt_of(*(ends[1::2] - ends[::2])))
        cos, sin = math.cos(tilt), math.sin(tilt)
        level = np.array([[cos, sin, 0], [-sin, cos, 0]], np.float32) @ self.points.T
        left, top, right, bottom = box_around(level.T).tolist()
        u, v = (left + right) / 2, (top + bottom) / 2
        x, y = self.window.matrix(CROP_SIZE) @ (u * cos - v * sin, u * sin + v * cos, 1)
        side = max(right - left, bottom - top, 1) * self.window.side / CROP_SIZE
        return Square(float(x), float(y), side, math.remainder(self.window.tilt + tilt, math.tau))


class Mesh:
    """A `Fitter`, made of the two halves of the network."""

    sees_irises = True

    def __init__(self) -> None:
        self._outline = stored_network(MESH, "mesh_outline")
        self._detail = stored_network(MESH, "mesh_detail")

    def outline(self, image: np.ndarray, face: Square, before: object = None) -> MeshOutline:
        """The network needs only to be told where the face is."""
        window = face._replace(side=face.side * MARGIN)
        points, logit, features = self._outline(crop(image, window, CROP_SIZE)[None])
        return MeshOutline(window, points[0], features[0], float(logit[0]))

    def refine(self, outlines: Sequence[MeshOutline]) -> np.ndarray:
        """The finished points (n, 478, 3), in the pixels of each outline's picture."""
        points = np.empty((len(outlines), 3, 478), np.float32)
        for first in range(0, len(outlines), _DETAIL_BATCH):
            group = outlines[first : first + _DETAIL_BATCH]
            (refined,) = self._detail(
                _stack([outline.points for outline in group]),
                _stack([outline.features for outline in group]),
            )
            for row, (outline, in_crop) in enumerate(zip(group, refined, strict=True), first):
                points[row] = outline.placed(in_crop)
        return points.transpose(0, 2, 1)


def _stack(arrays: list[np.ndarray]) -> np.ndarray:
    """A batch, with no copy if it is a batch of one."""
    return arrays[0][None] if len(arrays) == 1 else np.array(arrays)
