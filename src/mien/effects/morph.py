"""The faces between two faces."""

import cv2
import numpy as np

from mien.effects.blend import blend
from mien.effects.mould import Mould, as_complex, placed, placement
from mien.effects.outlines import Outlines


class Morph:
    """Between two RGB photos, each with its face's points (468, 3).

    The frame has the first photo's proportions, and its size unless `width` is given. The second
    is scaled to fill that frame, and trimmed around its face if its proportions are others.
    """

    def __init__(
        self,
        first: tuple[np.ndarray, np.ndarray],
        second: tuple[np.ndarray, np.ndarray],
        width: int | None = None,
    ) -> None:
        height, own_width = first[0].shape[:2]
        width = width or own_width
        self.size = width, max(round(height * width / own_width), 1)
        start = _filling(*first, self.size, np.zeros(2))
        self._ends = start, _filling(*second, self.size, start[1][:, :2].mean(axis=0))
        self._outlines = Outlines(*self._ends)

    def at(self, shape: float, colour: float | None = None) -> np.ndarray:
        """The picture with these shares, from 0 to 1, of the second face's shape and colour."""
        shape, colour = float(shape), float(shape if colour is None else colour)
        if shape == colour and shape in (0, 1):
            return self._ends[int(shape)][0].copy()
        points = self.points_at(shape)
        mould = Mould(points, self.size)
        # Hair and clothes go with the colour: alone, they would look bent into the other's shape.
        nudges = self._outlines.nudges(points, *mould.pixels, colour)
        first, kept = mould.press(*self._ends[0], nudges=-colour * nudges)
        second, taken = mould.press(*self._ends[1], nudges=(1 - colour) * nudges)
        return blend(first, second, colour * taken / (colour * taken + (1 - colour) * kept))

    def points_at(self, shape: float) -> np.ndarray:
        """Where the face's points are. It turns and grows evenly, and does not shrink midway."""
        (_, first), (_, second) = self._ends
        factor, offset = placement(second, first)
        mixed = first + shape * (placed(second, factor, offset) - first)
        centre = (1 - shape) * as_complex(first).mean() + shape * as_complex(second).mean()
        return placed(mixed, factor**-shape, centre - factor**-shape * as_complex(mixed).mean())


def _filling(
    image: np.ndarray, points: np.ndarray, size: tuple[int, int], place: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A photo and its points in a frame that it fills, with the face as near `place` as can be."""
    own = np.array(image.shape[1::-1])
    scale = (size / own).max()
    scaled = np.maximum(np.rint(own * scale).astype(int), size)
    points = points * (*(scaled / own), scale)
    left, top = np.rint(points[:, :2].mean(axis=0) - place).clip(0, scaled - size).astype(int)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    image = cv2.resize(image, scaled.tolist(), interpolation=method)
    return image[top : top + size[1], left : left + size[0]], points - (left, top, 0)
