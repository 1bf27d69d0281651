"""The small grey picture of a face that the networks read."""

import cv2
import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.geometry.crops import Square, crop

SIZE = 48

_SIDE_MM = 150.0  # From above the brows to the chin, which is as much as FER+ shows.
_FIRST_INNER_POINT = 17


def face_window(points: np.ndarray, placement: np.ndarray) -> Square:
    """The window for one face's 66 points. It follows the features, not the outline."""
    x, y = points[_FIRST_INNER_POINT:, :2].astype(float).mean(axis=0).tolist()
    tilt, pixels_per_mm = placement[:2].tolist()
    return Square(x, y, _SIDE_MM * pixels_per_mm, tilt)


def face_crop(image: np.ndarray, window: Square) -> np.ndarray:
    """Grey `uint8` (48, 48), from an RGB picture."""
    return cv2.cvtColor(crop(image, window, SIZE, cv2.BORDER_REPLICATE), cv2.COLOR_RGB2GRAY)


class FaceCrop:
    needs = ("rough_points", "placement")
    adds = (Field("crop", (SIZE, SIZE), "The face, small, level and grey."),)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        windows = map(face_window, batch.values["rough_points"], batch.values["placement"])
        images = (frame.image for frame in batch.frames)
        return {"crop": np.array(list(map(face_crop, images, windows)))}
