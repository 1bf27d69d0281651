"""One face, worn by others.

Colours are logarithms here, so that a face is the sum of its light, which changes slowly from
place to place, and its detail. The wearer gives the light, and the face that is worn the detail.
"""

from typing import NamedTuple

import cv2
import numpy as np

from mien.core.faces import Faces
from mien.effects.blend import blend, local_mean, ramp
from mien.effects.chart import Chart, chart_at, chart_points
from mien.effects.head import Head, facing, heads_in, window_around
from mien.effects.presence import Presence
from mien.geometry.mean_face import closed_triangles
from mien.geometry.warp import Warp, coarse, sample
from mien.series.steadying import TrackSteadier

_LIGHT_SCALE = 1 / 3  # Pixels to the mm, of the chart on which light is read.
_LIGHT_REACH = 7  # Millimetres.
_SCALES = [2 ** (step / 2) for step in range(-3, 7)]
_GRAIN = 0.9  # Millimetres. The map is worked out this finely, and then enlarged.
_BLACK = 12  # Added before the logarithm, which would blow up the noise in shadows.
_HALF_HIDDEN = 0.3  # The sine of the turn at which the nose begins to hide a cheek.
_STEADY_SECONDS = 0.06
_GREY = np.array([0.3, 0.59, 0.11], np.float32)


class _Look(NamedTuple):
    """What a face shows on the small chart."""

    light: np.ndarray
    bare: np.ndarray  # 0 where hair or a hat hides the skin.
    contrast: np.ndarray  # The strength of its shadows, its highlights and its colours.


class Swap:
    """An `Effect`: everyone wears the face that has this `mesh` in this RGB `image`.

    They keep their own outline, expression and light, their eyes and the inside of their mouth.
    """

    def __init__(self, image: np.ndarray, mesh: np.ndarray) -> None:
        head = Head.of(mesh)
        self._scale = head.scale * 1.25  # A finer chart would hold no more.
        chart = chart_at(_scale_for(self._scale))
        look = _look(image, head)
        pixels, inside = chart.unwrap(image, head)
        detail = _logarithm(pixels) - chart.fitted(look.light)
        known = cv2.blur(inside.astype(np.float32), (5, 5)) * inside
        # A side that is turned away, or out of the picture, is taken from the other.
        turned = head.rotation[2, 0]
        far = ramp((chart.warp.x / chart.size[0] - 0.5) * np.sign(turned), -0.015, 0.015)
        mirrored = known[:, ::-1] * np.maximum(far * (abs(turned) > _HALF_HIDDEN), 1 - known)
        layer = np.dstack([detail, chart.fitted(look.bare) * known])
        self._layer = layer + (layer[:, ::-1] - layer) * mirrored[..., None].astype(np.float32)
        self._contrast = look.contrast
        self._layers: dict[float, tuple[np.ndarray, np.ndarray]] = {}
        self.presence = Presence()
        self._steadiers = [TrackSteadier(_STEADY_SECONDS) for _ in _Look._fields]

    def __call__(self, image: np.ndarray, faces: Faces) -> np.ndarray:
        """An altered copy of an RGB frame."""
        result = image.copy()
        for id, head, strength in self.presence.step(image, heads_in(faces), faces.time):
            rows, columns = window_around(head.points, image)
            if not (region := result[rows, columns]).size:
                continue
            parts = zip(self._steadiers, _look(image, head), strict=True)
            look = _Look(*(steadier.steady(id, faces.time, part) for steadier, part in parts))
            points = head.points - (columns.start, rows.start, 0)
            region[:] = self._worn(region, points, head.scale, look, strength)
        return result

    def _worn(
        self, region: np.ndarray, points: np.ndarray, scale: float, look: _Look, strength: float
    ) -> np.ndarray:
        chart, size = chart_at(_scale_for(min(scale, self._scale))), region.shape[1::-1]
        small_points, small_size = coarse(points, size, _GRAIN * scale)
        warp = Warp(small_points, closed_triangles(), small_size)
        # Skin fades as it turns out of sight, and keeps clear of where the map ends.
        share = cv2.erode(
            warp.spread(ramp(facing(points), 0, 0.3) * strength / 255), np.ones((3, 3))
        )
        maps = (*warp.places(chart_points() * chart.scale), share)
        x, y, share = (cv2.resize(one, size) for one in maps)
        worn = sample(self._lit(chart, look), x, y)
        share = cv2.multiply(share, cv2.extractChannel(worn, 3), dtype=cv2.CV_32F)
        return blend(region, cv2.cvtColor(worn, cv2.COLOR_RGBA2RGB), share)

    def _lit(self, chart: Chart, look: _Look) -> np.ndarray:
        """The face in the wearer's light, as RGBA on the chart."""
        if chart.scale not in self._layers:
            layer = chart.fitted(self._layer)
            highlights = (layer[..., :3] @ _GREY).clip(0)
            detail = np.dstack([layer[..., :3], highlights])
            self._layers[chart.scale] = detail, layer[..., 3] * chart.zones.worn
        detail, cover = self._layers[chart.scale]
        # Hard highlights would look painted on a softly lit face, and red lips in a grey photo.
        dark, bright, *colours = look.contrast / self._contrast
        dark, bright, colour = np.clip([dark, bright, min(colours)], (0.6, 0.25, 0), 1)
        tones = dark * _GREY + colour * (np.eye(3) - _GREY)
        toned = cv2.transform(detail, np.column_stack([tones, np.full(3, bright - dark)]))
        toned += chart.fitted(look.light)
        levels = cv2.exp(toned)
        levels = cv2.addWeighted(levels, 1, levels, 0, -_BLACK, dtype=cv2.CV_8U)
        lit = cv2.cvtColor(levels, cv2.COLOR_RGB2RGBA)
        lit[..., 3] = cv2.convertScaleAbs(cover * chart.fitted(look.bare), alpha=255)
        return lit


def _scale_for(scale: float) -> float:
    return next((one for one in _SCALES if one >= scale * 0.9), _SCALES[-1])


def _logarithm(pixels: np.ndarray) -> np.ndarray:
    return cv2.log(pixels.astype(np.float32) + _BLACK)


def _look(image: np.ndarray, head: Head) -> _Look:
    chart = chart_at(_LIGHT_SCALE)
    pixels, inside = chart.unwrap(image, head)
    levels, zones = _logarithm(pixels), chart.zones
    seen = chart.warp.spread(ramp(facing(head.points), -0.1, 0.2)).clip(0) * inside
    # Hair is what is much darker than the nearest cheek, or of quite another colour.
    apart = levels - local_mean(levels, zones.cheeks * seen, 20 * chart.scale)
    unlike = np.maximum(-apart @ _GREY, 2.5 * _colourfulness(apart))
    hair = cv2.dilate(ramp(unlike, 0.3, 0.7) * zones.fringe * inside, np.ones((3, 3)))
    bare = 1 - cv2.GaussianBlur(hair, (0, 0), 2.5 * chart.scale)
    light = local_mean(levels, zones.skin * seen * (1 - hair), _LIGHT_REACH * chart.scale)
    detail, weights = levels - light, zones.worn * bare * seen + 1e-6
    grey = detail @ _GREY
    parts = np.array([grey.clip(None, 0), grey.clip(0), *map(_colourfulness, (detail, light))])
    return _Look(light, bare, np.sqrt((parts**2 * weights).sum(axis=(1, 2)) / weights.sum()) + 1e-4)


def _colourfulness(levels: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(levels @ (np.eye(3, dtype=np.float32) - _GREY).T) @ np.ones(3, "f"))
