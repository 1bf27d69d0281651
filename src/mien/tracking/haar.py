"""Find faces with Viola and Jones's cascade, which OpenCV brings along."""

import math
import threading
from importlib.resources import files

import cv2
import numpy as np

from mien.geometry.crops import Square, crop, resize
from mien.tracking.roles import Detection

_CASCADE = "haarcascade_frontalface_alt.xml"
_WINDOW = 20  # The cascade's own size, in pixels.
_SMALLEST_FACE = 34
_CLOSE_FACE = 28
_LOWER = 0.05  # The cascade's square takes in the forehead.
# A face passes the cascade at many neighbouring places and sizes. So many of them score a half.
_FAIR_VOTES = 1.2


class Haar:
    """A `Detector` of faces that are upright and turned by less than about 30 degrees."""

    sees_profiles = False

    def __init__(self) -> None:
        self._own = threading.local()  # A cascade keeps state while it searches.

    def search_photo(self, image: np.ndarray) -> list[Detection]:
        longer = max(image.shape[:2])
        return self._search(image, max(min(longer / 10, _SMALLEST_FACE), longer / 110), 1.15)

    def search_frame(self, image: np.ndarray) -> list[Detection]:
        longer = max(image.shape[:2])
        return self._search(image, max(min(longer / 10, _SMALLEST_FACE), longer / 38), 1.2)

    def glance(self, image: np.ndarray) -> list[Detection]:
        return self._search(image, max(image.shape[:2]) / 7, 1.2)

    def look_near(self, image: np.ndarray, face: Square) -> list[Detection]:
        return self._search_around(image, face, 3.2)

    def score_close_up(self, image: np.ndarray, face: Square) -> float:
        return max((found.score for found in self._search_around(image, face, 1.7)), default=0.0)

    def _search(self, image: np.ndarray, smallest: float, step: float) -> list[Detection]:
        height, width = image.shape[:2]
        scale = _WINDOW / smallest
        small = resize(image, max(round(width * scale), 1), max(round(height * scale), 1))
        rim = math.ceil(min(small.shape[:2]) / 8)  # For a face that fills the picture.
        padded = cv2.copyMakeBorder(small, rim, rim, rim, rim, cv2.BORDER_REPLICATE)
        matrix = np.array([[1, 0, -rim], [0, 1, -rim]]) / scale
        return self._run(padded, step, matrix, 0.0)

    def _search_around(self, image: np.ndarray, face: Square, reach: float) -> list[Detection]:
        """The crop is level with the face, so a known face is found at any tilt."""
        window, size = face._replace(side=face.side * reach), round(_CLOSE_FACE * reach)
        pixels = crop(image, window, size, cv2.BORDER_REPLICATE)
        return self._run(pixels, 1.1, window.matrix(size), face.tilt)

    def _run(
        self, image: np.ndarray, step: float, matrix: np.ndarray, tilt: float
    ) -> list[Detection]:
        """`matrix` maps this image to the picture, and `step` is the ratio of sizes tried."""
        if not hasattr(self._own, "cascade"):
            self._own.cascade = cv2.CascadeClassifier(str(files("cv2") / "data" / _CASCADE))
        grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
        boxes, votes = self._own.cascade.detectMultiScale2(grey, step, 1)
        found = []
        for (left, top, side, _), count in zip(boxes, votes, strict=True):
            x, y = (matrix @ (left + side / 2, top + side * (0.5 + _LOWER), 1)).tolist()
            square = Square(x, y, float(side * math.hypot(*matrix[0, :2])), tilt)
            found.append(Detection(square, float(count / (count + _FAIR_VOTES))))
        return sorted(found, key=lambda one: (-one.score, one.square))
