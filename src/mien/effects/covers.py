"""Lay an oval over a whole head: plain, blurred or in blocks."""

import math
from collections.abc import Callable, Iterable

import cv2
import numpy as np

from mien.geometry.crops import Square, resize

FILL = (52, 56, 66)

# In sides of the square from the brows to the chin. The oval holds it even if its tilt is wrong.
_HALF_WIDTH = 0.86
_HALF_HEIGHT = 1.05
_RISE = 0.17
_BLUR_CELL = 0.55
_BLOCK = 0.36
_SOFT_EDGE = 0.12
_MOST_MASK_SIDE = 384

Paint = Callable[[np.ndarray, float], np.ndarray]
"""Makes the cover's pixels from those that it hides, given the face's side."""


def filled(region: np.ndarray, side: float) -> np.ndarray:
    """One colour, whatever lay there."""
    return cv2.repeat(np.full((1, region.shape[1], 3), FILL, np.uint8), len(region), 1)


def blurred(region: np.ndarray, side: float) -> np.ndarray:
    """Made from a few mean colours. A plain blur of every pixel could be sharpened again."""
    cells = _cells(region, side * _BLUR_CELL)
    smooth = cv2.GaussianBlur(cv2.resize(cells, None, fx=8, fy=8), (0, 0), 3)
    return cv2.resize(smooth, region.shape[1::-1])


def pixelated(region: np.ndarray, side: float) -> np.ndarray:
    """About three blocks across the face, however large it is."""
    cells = _cells(region, side * _BLOCK)
    return cv2.resize(cells, region.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def cover(image: np.ndarray, faces: Iterable[Square], paint: Paint) -> np.ndarray:
    """A copy of an RGB picture with each face's head covered."""
    result = image.copy()
    # The largest first, so that a small cover cannot bring back detail from under a large one.
    for face in sorted(faces, key=lambda face: -face.side):
        box, share = _oval(face, image.shape, _SOFT_EDGE if paint is blurred else 0)
        if share is not None:
            painted = paint(result[box], face.side)
            result[box] = cv2.blendLinear(painted, result[box], share, 1 - share)
    return result


def _oval(
    face: Square, shape: tuple[int, ...], softness: float
) -> tuple[tuple[slice, slice], np.ndarray | None]:
    """A part of the picture, and how much of each of its pixels is covered, from 0 to 1."""
    cos, sin = math.cos(face.tilt), math.sin(face.tilt)
    x, y = face.x + sin * _RISE * face.side, face.y - cos * _RISE * face.side
    edge = max(softness, 1.5 / min(face.side, _MOST_MASK_SIDE / 2))
    reach = face.side * _HALF_HEIGHT * (1 + edge)
    left, right = np.clip([math.floor(x - reach), math.ceil(x + reach)], 0, shape[1]).tolist()
    top, bottom = np.clip([math.floor(y - reach), math.ceil(y + reach)], 0, shape[0]).tolist()
    box = slice(top, bottom), slice(left, right)
    if left == right or top == bottom:
        return box, None
    across, down = _samples(left - x, right - left), _samples(top - y, bottom - top)[:, None]
    radius = np.hypot(
        (across * cos + down * sin) / (_HALF_WIDTH * face.side),
        (down * cos - across * sin) / (_HALF_HEIGHT * face.side),
    )
    share = ((1 + edge - radius) / edge).clip(0, 1).astype(np.float32)
    return box, cv2.resize(share, (right - left, bottom - top))


def _samples(start: float, length: int) -> np.ndarray:
    count = min(length, _MOST_MASK_SIDE)
    return start + (np.arange(count, dtype=np.float32) + 0.5) * (length / count)


def _cells(region: np.ndarray, cell: float) -> np.ndarray:
    columns, rows = (max(round(side / cell), 1) for side in region.shape[1::-1])
    small = resize(region, columns * 8, rows * 8)
    return cv2.resize(small, (columns, rows), interpolation=cv2.INTER_AREA)
