"""Rings of points around a face, so that hair, neck and background follow when it is reshaped."""

from functools import cache

import numpy as np

from mien.effects.blend import ramp
from mien.effects.head import facing
from mien.geometry.mean_face import POINTS, closed_triangles, rim

_RINGS = np.array([0.12, 0.3, 0.52, 0.76, 1])  # Shares of the reach.
_NEAR = 0.1  # The same: the distance over which the face's own movements are averaged.


@cache
def surrounded_triangles() -> np.ndarray:
    """`closed_triangles`, and then those of the rings."""
    loops = np.vstack([rim(), POINTS + np.arange(len(_RINGS) * len(rim())).reshape(-1, len(rim()))])
    inner, outer = loops[:-1], loops[1:]
    inner_next, outer_next = np.roll(inner, -1, axis=1), np.roll(outer, -1, axis=1)
    halves = np.dstack([inner, outer, outer_next]), np.dstack([inner, outer_next, inner_next])
    return np.vstack([closed_triangles(), *(half.reshape(-1, 3) for half in halves)])


def weighted_sums(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`weights @ values`, on this thread: the BLAS library's own would crowd out the tracker."""
    return np.vecdot(weights[:, None], values.T.astype(weights.dtype, order="C"))


class Surroundings:
    """A face's points (468, 3), with rings behind them that end `reach` pixels further out."""

    def __init__(self, face: np.ndarray, reach: float) -> None:
        edge = face[rim(), :2]
        outward = edge - edge.mean(axis=0)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        # On a turned head, the cheek and the nose stand out beyond the rim.
        beyond = (outward @ face[:, :2].T).max(axis=1) - (outward * edge).sum(axis=1)
        distances = _RINGS[:, None] * (reach + beyond)
        rings = (edge + distances[..., None] * outward).reshape(-1, 2)
        behind = np.full((len(rings), 1), face[:, 2].max() + 10 * reach)
        self.points = np.vstack([face, np.hstack([rings, behind])])

        # Where skin turns out of sight, it lies over other skin or over the rings. There all take
        # their movement from one smooth field, or the picture would tear.
        own = np.append(ramp(facing(face), 0, 0.2), np.zeros(len(rings)))
        self._led = np.flatnonzero(own < 1)
        self._own = own[self._led, None]
        flat = ((self.points[:, :2] - edge[0]) / (_NEAR * reach)).astype(np.float32, order="F")
        x, y = (axis[self._led, None] - axis[:POINTS] for axis in flat.T)
        nearness = np.square(np.square(1 / (1 + x * x + y * y)))
        fading = np.append(np.ones(POINTS), ramp(distances - beyond, reach, -0.1 * reach))
        self._leaders = (
            nearness * (fading[self._led] / nearness.sum(axis=1)).astype(np.float32)[:, None]
        )

    def follow(self, shifts: np.ndarray) -> np.ndarray:
        """The movement of all `points`, given that of the face's (468, 2). The last ring stays."""
        whole = np.zeros((len(self.points), 2))
        whole[:POINTS] = shifts
        whole[self._led] = self._own * whole[self._led] + (1 - self._own) * weighted_sums(
            self._leaders, shifts
        )
        return whole
