"""Cut out a face by its eyes and mouth, as the published methods do."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from mien.core.protocols import Batch
from mien.core.schemes import SCHEMES
from mien.geometry.crops import Square, crop

# Corners stay put when the lids and the gaze move.
_EYE_CORNERS = SCHEMES[68][[[36, 39], [42, 45]]]
_MOUTH_CORNERS = SCHEMES[68][[48, 54]]
# Both in the face's unit, which is about the distance between its eyes.
_SIDE = 2.2
_CENTRE_BELOW_EYES = 0.55


def aligned_window(mesh: np.ndarray) -> Square:
    """From above the brows to the chin, with the eyes level and a quarter of the way down."""
    places = mesh[:, :2].astype(float) @ (1, 1j)
    right, left = places[_EYE_CORNERS].mean(axis=1)
    between, tilt = (right + left) / 2, float(np.angle(left - right))
    # The eyes close up as the head turns, and then the way down to the mouth holds the size.
    unit = max(abs(left - right), 0.8 * abs(places[_MOUTH_CORNERS].mean() - between))
    down = _CENTRE_BELOW_EYES * unit
    x, y = between.real - down * math.sin(tilt), between.imag + down * math.cos(tilt)
    return Square(float(x), float(y), float(_SIDE * unit), tilt)


def aligned_faces(batch: Batch, size: int) -> Iterator[np.ndarray]:
    """Each face as RGB (size, size, 3)."""
    for frame, mesh in zip(batch.frames, batch.values["mesh"], strict=True):
        yield crop(frame.image, aligned_window(mesh), size, cv2.BORDER_REPLICATE)


def grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
