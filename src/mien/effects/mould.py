"""A face's shape in a frame, into which photos of other faces are pressed."""

import cv2
import numpy as np

from mien.core.schemes import SCHEMES
from mien.effects.surroundings import Surroundings, surrounded_triangles
from mien.geometry.mean_face import hole_rows, mean_surface
from mien.geometry.triangulation import areas
from mien.geometry.warp import Warp, sample

_REACH = 110  # Millimetres. Hair and ears go most of the way with the face's outline.
_SLIT = 25  # Square millimetres. An eye or a mouth that is open less has nothing to show.
_EDGE = 0.08  # This share of a photo beyond its edge, the edge's colour counts for half.


def as_complex(points: np.ndarray) -> np.ndarray:
    """Points as x + iy, in which turning and scaling is one product."""
    return points[..., 0] + 1j * points[..., 1]


def placement(points: np.ndarray, onto: np.ndarray) -> tuple[complex, complex]:
    """The factor and offset that best lay one face's points on another's, by their features."""
    own, other = as_complex(points[SCHEMES[66]]), as_complex(onto[SCHEMES[66]])
    centred = own - own.mean()
    factor = np.vdot(centred, other) / np.vdot(centred, centred)
    return complex(factor), complex(other.mean() - factor * own.mean())


def placed(points: np.ndarray, factor: complex, offset: complex) -> np.ndarray:
    """Points (k, 3), turned, scaled and moved in the picture's plane."""
    flat = as_complex(points) * factor + offset
    return np.column_stack([flat.real, flat.imag, points[:, 2] * abs(factor)])


class Mould:
    """A face's `points` (468, 3) in a frame of `size` (width, height). Threads may share it."""

    def __init__(self, points: np.ndarray, size: tuple[int, int]) -> None:
        self._points = points
        self._scale = abs(placement(mean_surface(), points)[0])
        self._around = Surroundings(points, _REACH * self._scale)
        self._warp = Warp(self._around.points, surrounded_triangles(), size)
        self.pixels = self._warp.x, self._warp.y

    def press(
        self,
        image: np.ndarray,
        points: np.ndarray,
        sharp: bool = True,
        nudges: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray]:
        """A photo whose face has these points, reshaped; and how much each pixel counts.

        A pixel counts little beyond the photo's edge, or if it comes out of a shut eye or mouth.
        With `nudges`, as x + iy, each pixel shows what another would have.
        """
        factor, offset = placement(points, self._points)
        laid = placed(points, factor, offset)
        x, y = self._warp.shifted(self._around.follow((laid - self._points)[:, :2]))
        if nudges is not None:
            nudged = self._warp.x + nudges.real, self._warp.y + nudges.imag
            x, y = (
                sample(own - plain, *nudged) + moved
                for own, plain, moved in zip((x, y), self.pixels, nudged, strict=True)
            )
        if abs(factor) < 0.7:  # Sampling would skip pixels, and keep their noise.
            shrink = abs(factor) / 0.9
            image = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
            factor /= shrink
        turn, move = 1 / factor, -offset / factor
        x, y = (
            cv2.addWeighted(x, turn.real, y, -turn.imag, move.real),
            cv2.addWeighted(x, turn.imag, y, turn.real, move.imag),
        )
        weights = self._warp.flat(self._openness(laid), outside=1)
        for places, side in ((x, image.shape[1]), (y, image.shape[0])):
            if places.min() < 0 or places.max() > side:
                beyond = (np.abs(places - side / 2) - side / 2).clip(0) / (_EDGE * side)
                weights /= 1 + beyond * beyond
        return sample(image, x, y, sharp), weights

    def _openness(self, laid: np.ndarray) -> np.ndarray:
        """For each triangle, 1 unless it is in an eye or a mouth that must be pulled open."""
        weights, slit = np.ones(len(surrounded_triangles())), _SLIT * self._scale**2
        for rows in hole_rows():
            has, needs = (
                max(areas(points, surrounded_triangles()[rows]).sum(), 0) + slit
                for points in (laid, self._points)
            )
            weights[rows] = min(1.5 * has / needs, 1) ** 2
        return weights
