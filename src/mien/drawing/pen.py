"""Smooth lines, dots and text on an RGB picture, at sub-pixel places."""

import cv2
import numpy as np

from mien.drawing.fonts import font_for

Colour = tuple[int, int, int]

WHITE = (255, 255, 255)
INK = (18, 20, 26)

_FRACTION_BITS = 4


def _fixed(points: np.ndarray) -> np.ndarray:
    """OpenCV counts from the first pixel's centre, in sixteenths."""
    return np.round((np.asarray(points)[..., :2] - 0.5) * 2**_FRACTION_BITS).astype(np.int32)


def lines(image: np.ndarray, runs: list[np.ndarray], colour: Colour, width: float) -> None:
    """Join the points (n, 2) of each run."""
    fixed = [_fixed(run) for run in runs]
    cv2.polylines(image, fixed, False, colour, max(round(width), 1), cv2.LINE_AA, _FRACTION_BITS)


def dots(image: np.ndarray, points: np.ndarray, colour: Colour, radius: float) -> None:
    """Filled circles."""
    size = round(radius * 2**_FRACTION_BITS)
    for centre in _fixed(points).tolist():
        cv2.circle(image, centre, size, colour, cv2.FILLED, cv2.LINE_AA, _FRACTION_BITS)


def tint(image: np.ndarray, box: tuple[int, int, int, int], colour: Colour, opacity: float) -> None:
    """Lay a colour over the part of a box that is in the picture."""
    left, top, right, bottom = (max(side, 0) for side in box)
    region = image[top:bottom, left:right]
    if region.size:
        region[:] = cv2.add(
            cv2.convertScaleAbs(region, alpha=1 - opacity), _scaled(colour, opacity)
        )


def _scaled(colour: Colour, factor: float) -> np.ndarray:
    return np.array([*colour, 0]) * factor


def text_width(words: str, size: int) -> int:
    """Pixels."""
    return int(cv2.getTextSize((0, 0), words, (0, 0), font_for(words), size, 500)[2])


def text(
    image: np.ndarray, words: str, left: int, baseline: int, colour: Colour, size: int
) -> None:
    """One line of text, `size` pixels high."""
    cv2.putText(image, words, (left, baseline), colour, font_for(words), size, 500)
