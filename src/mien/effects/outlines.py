"""Match two people's hair, ears, neck and shoulders, where the mesh has no points."""

import cv2
import numpy as np

from mien.effects.blend import ramp
from mien.effects.mould import Mould, placed, placement
from mien.geometry.mean_face import mean_surface, rim
from mien.geometry.warp import sample

# All in mm. Optical flow is read in a frame of its own, around the face midway between the two.
_PIXEL = 1.6
_SIDE, _EYES = 480, 210
_SMOOTHING = 7
_FURTHEST = 55
_STEEPEST = 1.2  # How fast the flow may change from place to place. At 2 it would fold.

Photo = tuple[np.ndarray, np.ndarray]


class Outlines:
    """Optical flow between two photos, each with its face's points, once the faces coincide."""

    def __init__(self, first: Photo, second: Photo) -> None:
        side = round(_SIDE / _PIXEL)
        upright = placed(mean_surface(), 1 / _PIXEL, (_SIDE / 2 + 1j * _EYES) / _PIXEL)
        one, other = (placed(points, *placement(points, upright)) for _, points in (first, second))
        self._points = (one + other) / 2
        mould = Mould(self._points, (side, side))
        (one, seen), (other, also_seen) = mould.press(*first), mould.press(*second)
        one, other = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (one, other))
        finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
        finder.setFinestScale(0)
        finder.setPatchSize(12)
        there, back = (finder.calc(*pair, None) for pair in ((one, other), (other, one)))  # type: ignore[call-overload]
        flow = (there - back) / 2 * np.minimum(seen, also_seen)[..., None]
        flow /= (1 + (np.linalg.norm(flow, axis=2, keepdims=True) * _PIXEL / _FURTHEST) ** 4) ** 0.5

        outside = np.pad(np.ones((side - 2, side - 2), np.uint8), 1)
        cv2.fillPoly(outside, [np.rint(self._points[rim(), :2]).astype(np.int32)], (0,))
        free = ramp(cv2.distanceTransform(outside, cv2.DIST_L2, 5) * _PIXEL, -3, 16) * outside
        self._flow = _unfolded(_blurred(flow) * free[..., None], free[..., None])

    def nudges(self, points: np.ndarray, x: np.ndarray, y: np.ndarray, share: float) -> np.ndarray:
        """How far the second photo's parts lie from the first's, as x + iy in pixels.

        It is for these places around a face with these points, `share` of the way to the second.
        """
        factor, offset = placement(points, self._points)
        places = ((x + 1j * y) * factor + offset).astype(np.complex64)
        flow = np.zeros_like(places)
        for _ in range(4):  # The flow is known by where each part lies midway.
            midway = places - (share - 0.5) * flow
            flow = sample(self._flow, midway.real, midway.imag).view(np.complex64)[..., 0]
        return flow / factor


def _blurred(picture: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), _SMOOTHING / _PIXEL)


def _unfolded(flow: np.ndarray, free: np.ndarray) -> np.ndarray:
    """The flow, smoothed further where it is steep."""
    for _ in range(30):
        steepness = np.linalg.norm(np.gradient(flow, axis=(0, 1)), axis=(0, 3))
        too_steep = (_blurred((steepness > _STEEPEST).astype(np.float32)) * 4).clip(0, 1)
        if not too_steep.any():
            break
        flow = flow + too_steep[..., None] * (_blurred(flow) * free - flow)
    return flow
