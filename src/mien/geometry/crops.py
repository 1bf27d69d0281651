"""Cut scaled and rotated windows out of pictures.

Points are (x, y) from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
"""

import math
from typing import NamedTuple

import cv2
import numpy as np


class Square(NamedTuple):
    """A window: its centre and side in pixels, and its clockwise tilt in radians."""

    x: float
    y: float
    side: float
    tilt: float = 0.0

    def matrix(self, size: int) -> np.ndarray:
        """The (2, 3) map from a crop of this window, `size` pixels wide, to the picture."""
        cos, sin = self.side * math.cos(self.tilt), self.side * math.sin(self.tilt)
        return np.array(
            [
                [cos / size, -sin / size, self.x - (cos - sin) / 2],
                [sin / size, cos / size, self.y - (sin + cos) / 2],
            ]
        )


def tilt_of(across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """The clockwise tilt in radians of a face with these two axes, each with x and y first.

    Either axis shrinks to nothing in some pose, and then the other decides.
    """
    return np.arctan2(across[1] - down[0], across[0] + down[1])


def levelled(x: float, y: float, tilt: float) -> tuple[float, float]:
    """A vector of the picture, in the axes of a window with this tilt."""
    cos, sin = math.cos(tilt), math.sin(tilt)
    return x * cos + y * sin, y * cos - x * sin


def crop(
    image: np.ndarray, window: Square, size: int, border: int = cv2.BORDER_CONSTANT
) -> np.ndarray:
    """The window as a (size, size) picture. What lies outside `image` is black by default."""
    height, width = image.shape[:2]
    # Large windows are halved first: plain interpolation would skip pixels, and keep their noise.
    step = 2 ** max(int(math.log2(window.side / size * 1.25)), 0)
    reach = window.side / 2 * (abs(math.cos(window.tilt)) + abs(math.sin(window.tilt))) + 2 * step
    left, right = _span(window.x, reach, width, step)
    top, bottom = _span(window.y, reach, height, step)
    if left >= right or top >= bottom:
        return np.zeros((size, size, *image.shape[2:]), image.dtype)
    region = image[top:bottom, left:right]
    for _ in range(step.bit_length() - 1):
        region = _halve(region)

    matrix = window.matrix(size)
    matrix[:, 2] += (matrix[:, 0] + matrix[:, 1]) / 2 - (left, top)
    matrix /= step
    matrix[:, 2] -= 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(region, matrix, (size, size), flags=flags, borderMode=border)


def resize(image: np.ndarray, width: int, height: int) -> np.ndarray:
    """Scale a picture without aliasing, several times faster than by area."""
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        image = _halve(image)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR)


def _halve(image: np.ndarray) -> np.ndarray:
    size = (image.shape[1] // 2, image.shape[0] // 2)
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def _span(centre: float, reach: float, limit: int, step: int) -> tuple[int, int]:
    """The pixels within reach, on a grid of `step` that does not move with the window."""
    first = max(math.floor((centre - reach) / step), 0)
    last = min(math.ceil((centre + reach) / step), limit // step)
    return first * step, last * step
