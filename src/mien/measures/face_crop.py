"""The small grey picture of a face that the networks read."""

import cv2
import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.geometry.alignment import align
from mien.geometry.crops import Square, crop, tilt_of
from mien.geometry.shape_model import shipped_shape_model

SIZE = 48

_SIDE_MM = 150.0  # From above the brows to the chin, which is as much as FER+ shows.
_FIRST_INNER_POINT = 17


def face_window(points: np.ndarray, pixels_per_mm: float) -> Square:
    """The window for one face's 66 points. It follows the features, not the outline."""
    x, y = points[_FIRST_INNER_POINT:, :2].astype(float).mean(axis=0).tolist()
    tilt = tilt_of(points[45] - points[36], points[57] - points[27])
    return Square(x, y, _SIDE_MM * pixels_per_mm, float(tilt))


def face_crop(image: np.ndarray, window: Square) -> np.ndarray:
    """Grey `uint8` (48, 48), from an RGB picture."""
    return cv2.cvtColor(crop(image, window, SIZE, cv2.BORDER_REPLICATE), cv2.COLOR_RGB2GRAY)


class FaceCrop:
    """The rough points place the window well enough, and are there before the refined ones."""

    needs = ("rough_points",)
    adds = (Field("crop", (SIZE, SIZE), "The face, small, level and grey."),)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        model, points = shipped_shape_model(), batch.values["rough_points"]
        windows = map(face_window, points, align(points, model.mean, model.rigidity).scale.tolist())
        images = (frame.image for frame in batch.frames)
        return {"crop": np.array(list(map(face_crop, images, windows)))}
