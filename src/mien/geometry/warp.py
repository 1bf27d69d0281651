"""The piecewise-affine warp.

Points are (x, y) from the picture's top left corner, so the first pixel's centre is (0.5, 0.5).
"""

import math

import cv2
import numpy as np

from mien.geometry.triangulation import areas

_NO_AREA = 1e-4  # Square pixels.


class Warp:
    """Triangles laid over a picture of `size` (width, height), to carry values to its pixels.

    `points` (k, 3) have depth. A triangle that shows its back is left out, and of two that cover
    a pixel, the nearer has it. One warp serves any number of sources, and threads may share it.
    """

    def __init__(self, points: np.ndarray, triangles: np.ndarray, size: tuple[int, int]) -> None:
        points = points.astype(float)
        area = areas(points, triangles)
        shown = np.flatnonzero(area > _NO_AREA)
        self._shown = shown[np.argsort(-points[triangles[shown], 2].sum(axis=1))]
        self._triangles = triangles[self._shown]
        corners = points[self._triangles, :2]
        self._owners = _rasterise(corners, *size)
        # How a corner's share of a pixel changes with x and y, and what it is at (0, 0).
        after, before = np.roll(corners, -1, axis=1), np.roll(corners, 1, axis=1)
        (x1, y1), (x2, y2) = after.transpose(2, 0, 1), before.transpose(2, 0, 1)
        self._shares = np.array([y1 - y2, x2 - x1, x1 * y2 - x2 * y1]) / (
            2 * area[self._shown, None]
        )
        self.x = np.arange(size[0], dtype=np.float32) + 0.5
        self.y = np.arange(size[1], dtype=np.float32)[:, None] + 0.5

    def flat(self, values: np.ndarray, outside: float = 0) -> np.ndarray:
        """A value for each triangle, as a picture (height, width)."""
        return self._painted(values[self._shown], outside)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """A value for each point, as a picture (height, width) that is 0 outside the triangles."""
        along_x, along_y, constant = (self._shares * values[self._triangles]).sum(axis=2)
        picture, part = self._painted(along_x), self._painted(along_y)
        picture *= self.x
        part *= self.y
        picture += part
        picture += self._painted(constant, out=part)
        return picture

    def places(self, source: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's x and y in a picture where the same points lie at `source` (k, 2)."""
        return self.spread(source[:, 0]), self.spread(source[:, 1])

    def shifted(self, shifts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's x and y when the points move by `shifts` (k, 2), and the outside stays."""
        x, y = self.places(shifts)
        x += self.x
        y += self.y
        return x, y

    def _painted(
        self, values: np.ndarray, outside: float = 0, out: np.ndarray | None = None
    ) -> np.ndarray:
        table = np.append(outside, values).astype(np.float32)
        return table.take(self._owners, out=out, mode="clip")


def coarse(
    points: np.ndarray, size: tuple[int, int], step: float
) -> tuple[np.ndarray, tuple[int, int]]:
    """Points and a size for a quicker `Warp`, whose pixels are about `step` wide, or 1 at least.

    Its pictures are to be resized to `size`.
    """
    width, height = (math.ceil(side / max(step, 1)) for side in size)
    return points * (width / size[0], height / size[1], 1), (width, height)


def displace(image: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
    """Replace each pixel of an RGB picture with that `x` and `y` further on. They may be coarse."""
    height, width = image.shape[:2]
    # One block is reused from frame to frame, where four would each be paged in afresh.
    block = np.empty((4, height, width, 4), np.uint8)
    (padded, moved), (across, down) = block[:2], block[2:].view(np.float32)[..., 0]
    cv2.resize(x, (width, height), across)
    cv2.resize(y, (width, height), down)
    cv2.cvtColor(image, cv2.COLOR_RGB2RGBA, padded)  # Four channels go twice as fast as three.
    method = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    cv2.remap(padded, across, down, method, moved, cv2.BORDER_REPLICATE)
    cv2.cvtColor(moved, cv2.COLOR_RGBA2RGB, image)


def sample(image: np.ndarray, x: np.ndarray, y: np.ndarray, sharp: bool = False) -> np.ndarray:
    """What a picture shows at these places, or at its nearest edge. `sharp` is slower."""
    method = cv2.INTER_CUBIC if sharp else cv2.INTER_LINEAR
    return cv2.remap(image, x - 0.5, y - 0.5, method, borderMode=cv2.BORDER_REPLICATE)


def _rasterise(corners: np.ndarray, width: int, height: int) -> np.ndarray:
    """For each pixel, the number from 1 of the last triangle (n, 3, 2) over its centre, or 0.

    Neighbours work out the edge between them alike, so no pixel falls through.
    """
    ordered = np.take_along_axis(corners, corners[..., 1:].argsort(axis=1), axis=1) - 0.5
    (x0, y0), (x1, y1), (x2, y2) = ordered.transpose(1, 2, 0)
    first, last = np.ceil([y0, y2]).clip(0, height).astype(int)
    owner, row = np.repeat(np.arange(len(corners)), last - first), _runs(first, last - first)

    def crossing(xa: np.ndarray, ya: np.ndarray, xb: np.ndarray, yb: np.ndarray) -> np.ndarray:
        slope = (xb - xa) / np.maximum(yb - ya, 1e-12)
        return xa[owner] + (row - ya[owner]) * slope[owner]

    long = crossing(x0, y0, x2, y2)
    short = np.where(row < y1[owner], crossing(x0, y0, x1, y1), crossing(x1, y1, x2, y2))
    ends = np.ceil([np.minimum(long, short), np.maximum(long, short)])
    left, right = ends.clip(0, width).astype(int)
    owners = np.zeros(height * width, np.intp)
    owners[_runs(row * width + left, right - left)] = np.repeat(owner + 1, right - left)
    return owners.reshape(height, width)


def _runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Runs of whole numbers, end to end."""
    numbers = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    numbers += np.arange(len(numbers))
    return numbers
