"""The mean shape and colour of many faces."""

import threading
from collections.abc import Sequence

import cv2
import numpy as np

from mien.effects.mould import Mould, placed, placement
from mien.geometry.mean_face import mean_surface

MOST_TURN = 25  # Degrees from the usual direction. Further round, half a face is guesswork.

# The frame in mm: a head with its hair and neck, and how far down in it the eyes are.
_WIDTH, _HEIGHT, _EYES = 240, 300, 138
_USUAL_WIDTHS = 400, 1600
_MANY = 20  # With so many faces, their differences blur more than quick sampling does.


def alike_in_turn(rotations: np.ndarray) -> np.ndarray:
    """Which of these heads (n, 3, 3) look about the same way as most of them do."""
    views = rotations[:, 2]
    usual = np.median(views, axis=0)
    apart = np.degrees(np.arccos((views @ usual / np.linalg.norm(usual)).clip(-1, 1)))
    return apart <= max(MOST_TURN, apart.min() + 1)


class Average:
    """Takes all the faces' points (468, 3) first, and then each one's photo, from any thread.

    The picture is upright, and 4 wide to 5 high. Without a `width` in pixels, the face is about as
    large as in the photos.
    """

    def __init__(self, faces: Sequence[np.ndarray], width: int | None = None) -> None:
        upright = mean_surface()
        placements = [placement(points, upright) for points in faces]
        shape = sum(placed(one, *place) for one, place in zip(faces, placements, strict=True))
        if width is None:
            usual = np.median([_WIDTH / abs(factor) for factor, _ in placements])
            width = int(np.clip(usual, *_USUAL_WIDTHS)) // 8 * 8
        scale, height = width / _WIDTH, round(width * _HEIGHT / _WIDTH)
        self.points = placed(np.divide(shape, len(faces)), scale, width / 2 + 1j * _EYES * scale)
        self._mould = Mould(self.points, (width, height))
        self._sharp = len(faces) < _MANY
        # Whole numbers add up alike in any order, so the threads do not change the result.
        self._sums = np.zeros((4, height, width))
        self._lock = threading.Lock()

    def add(self, image: np.ndarray, points: np.ndarray) -> None:
        """Count the face that has these points in an RGB photo."""
        pixels, weights = self._mould.press(image, points, self._sharp)
        counts = np.ceil(weights * 4096)
        layers = [*(counts * channel for channel in cv2.split(pixels)), counts]
        with self._lock:
            for layer, total in zip(layers, self._sums, strict=True):
                cv2.accumulate(layer, total)

    def picture(self) -> np.ndarray:
        """The mean so far, as RGB."""
        return np.dstack(tuple(np.rint(self._sums[:3] / self._sums[3]))).astype(np.uint8)
