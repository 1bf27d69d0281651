"""Faces laid flat on the mean face, where each part of anyone's face has the same place."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from mien.core.schemes import CONTOURS
from mien.effects.blend import ramp
from mien.effects.head import Head, window_around
from mien.geometry.mean_face import closed_triangles, mean_surface, rim
from mien.geometry.warp import Warp, sample

_SIZE = np.array([168, 180])  # Millimetres.
_EYES = 84, 60
_DRAWING_SCALE = 4


@cache
def chart_points() -> np.ndarray:
    """Each point's place (468, 3) in mm. The sides of the head are unrolled a little."""
    surface = mean_surface()
    surface[:, 0] *= 1 + 0.003 * surface[:, 2].clip(0)
    return surface + np.append(_EYES, 0)


class Zones(NamedTuple):
    """Pictures of the chart, from 0 to 1."""

    worn: np.ndarray  # What a swap replaces.
    skin: np.ndarray  # Bare skin, which shows the light.
    cheeks: np.ndarray  # The part of that which hair seldom covers.
    fringe: np.ndarray  # Where hair or a hat may hang.


class Chart:
    """The chart at `scale` pixels to the mm."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        width, height = np.rint(_SIZE * scale).astype(int).tolist()
        self.size = width, height
        self.warp = Warp(chart_points() * scale, closed_triangles(), self.size)
        self.zones = Zones(*(self.fitted(zone) for zone in _zones()))

    def fitted(self, picture: np.ndarray) -> np.ndarray:
        """A picture of another chart, at this one's size."""
        method = cv2.INTER_AREA if picture.shape[1] > self.size[0] else cv2.INTER_LINEAR
        return cv2.resize(picture, self.size, interpolation=method)

    def unwrap(self, image: np.ndarray, head: Head) -> tuple[np.ndarray, np.ndarray]:
        """A face's pixels on the chart, and which of them lie inside the picture."""
        rows, columns = window_around(head.points, image)
        region, points = image[rows, columns], head.points[:, :2] - (columns.start, rows.start)
        shrink = head.scale / self.scale
        while shrink > 1.5 and min(region.shape[:2]) > 2:
            region, points, shrink = cv2.pyrDown(region), points / 2 + 0.25, shrink / 2
        x, y = self.warp.places(points)
        inside = (x > 0) & (x < region.shape[1]) & (y > 0) & (y < region.shape[0])
        return sample(region, x, y, sharp=self.scale > 1), inside


@cache
def chart_at(scale: float) -> Chart:
    """Charts are made once."""
    return Chart(scale)


@cache
def _zones() -> Zones:
    def distance(*lines: list[int], filled: bool = True, outside: bool = False) -> np.ndarray:
        canvas: np.ndarray = np.ones(_SIZE[::-1] * _DRAWING_SCALE, np.uint8)
        drawn = [(chart_points()[line, :2] * _DRAWING_SCALE).astype(np.int32) for line in lines]
        if filled:
            cv2.fillPoly(canvas, drawn, (0,))
        else:
            cv2.polylines(canvas, drawn, False, (0,))
        return (
            cv2.distanceTransform(1 - canvas if outside else canvas, cv2.DIST_L2, 5)
            / _DRAWING_SCALE
        )

    edge = distance(rim().tolist(), outside=True)
    eyes = distance(CONTOURS["right_eye"], CONTOURS["left_eye"])
    brows = distance(CONTOURS["right_brow"], CONTOURS["left_brow"], filled=False)
    lips, mouth = distance(CONTOURS["outer_lips"]), distance(CONTOURS["inner_lips"])
    nostrils = distance(CONTOURS["nose_base"], filled=False)
    y, x = np.indices(edge.shape, np.float32) / _DRAWING_SCALE
    x, y = np.abs(x - _EYES[0]), y - _EYES[1]
    worn = ramp(edge, 2, 17) * ramp(y, -50, -30) * ramp(eyes, 0.5, 3) * ramp(mouth, 0, 1.8)
    features = ramp(eyes, 2, 6) * ramp(brows, 5, 9) * ramp(lips, 0, 3) * ramp(nostrils, 2, 6)
    skin = ramp(edge, 2, 7) * features
    cheeks = skin * ramp(x, 52, 44) * ramp(y, 4, 10) * ramp(y, 48, 40)
    fringe = np.maximum(ramp(y, -14, -22) * ramp(brows, 3, 7), ramp(x, 52, 60) * ramp(y, 50, 30))
    return Zones(worn, skin, cheeks, fringe)
