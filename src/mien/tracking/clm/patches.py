"""What a patch expert reads: edges and shading around a point, on a level face of one size."""

import cv2
import numpy as np

from mien.geometry.crops import Square, crop

FACE_PIXELS = (30, 50, 80)  # The face's height at each scale, coarse to fine.
CHANNELS = 8

_RIM = 14  # Room for a window and a patch beyond the face.
# A patch is sampled closely at its middle, which places it, and sparsely at its rim.
_NEAR = [(x, y) for y in (-2, 0, 2) for x in (-2, 0, 2)]
_FAR = [(x, y) for y in (-5, 0, 5) for x in (-5, 0, 5) if x or y]
_UPRIGHT = [(0, y) for y in (-9, -7, -3, -1, 1, 3, 7, 9)]  # Lips and lids lie across the face.
TAPS = np.array([*_NEAR, *_FAR, *_UPRIGHT, (-9, 0), (9, 0)])
LENGTH = len(TAPS) * CHANNELS

_FLAT = 4.0  # Contrast below this many grey levels is noise, and is not amplified.


class Canvas:
    """The channels of the crop around a face, at one of the scales."""

    def __init__(self, image: np.ndarray, face: Square, scale: int) -> None:
        self.size = FACE_PIXELS[scale] + 2 * _RIM
        self.window = face._replace(side=face.side * self.size / FACE_PIXELS[scale])
        self.pixels = crop(image, self.window, self.size, cv2.BORDER_REPLICATE)
        self.channels = _channels(cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY))
        self.from_picture = cv2.invertAffineTransform(self.window.matrix(self.size))

    def place(self, points: np.ndarray) -> np.ndarray:
        """A picture's points (n, 2) on the canvas, where pixels' centres are whole numbers."""
        return points @ self.from_picture[:, :2].T + (self.from_picture[:, 2] - 0.5)

    def patches(self, centres: np.ndarray) -> np.ndarray:
        """The patches (..., LENGTH) around whole-numbered centres (..., 2)."""
        steps = (1, self.size)
        places = (centres @ steps)[..., None] + TAPS @ steps
        samples = self.channels.reshape(-1, CHANNELS).take(places, axis=0, mode="clip")
        return samples.reshape(*centres.shape[:-1], LENGTH)


def _channels(grey: np.ndarray) -> np.ndarray:
    """Shading, its slopes, and the strength of edges in four directions, (size, size, 8).

    Dividing by the local contrast does for all patches at once what normalised correlation does for
    each, so neither light nor skin colour changes a response.
    """
    values = grey.astype(np.float32)
    shading = values - cv2.blur(values, (9, 9))
    contrast = cv2.blur(np.abs(shading), (13, 13)) + _FLAT
    x = cv2.Sobel(values, -1, 1, 0, ksize=1) / contrast
    y = cv2.Sobel(values, -1, 0, 1, ksize=1) / contrast
    shading /= contrast
    edges = [np.sqrt(np.abs(one)) for one in (x, y, x + y, x - y, shading)]
    return cv2.GaussianBlur(cv2.merge([shading, x, y, *edges]), (3, 3), 0)
