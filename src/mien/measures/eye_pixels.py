"""What the eye network sees in each eye."""

import cv2
import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.geometry.crops import Square, crop
from mien.models.network import shipped_network

HEIGHT, WIDTH = 24, 40  # A pixel is a millimetre.

# The image's left eye comes first. The other is mirrored, so that the nose is to the right of both.
MIRRORING = np.array([[1, 1], [-1, 1]])
_CORNERS = np.array([[36, 39], [42, 45]])


def eye_windows(points: np.ndarray, tilt: float, side: float) -> list[Square]:
    """Two windows of `side` pixels, for one face's 66 points."""
    corners = points[_CORNERS].tolist()
    return [Square((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, side, tilt) for a, b in corners]


def eye_crops(image: np.ndarray, windows: list[Square], height: int, width: int) -> np.ndarray:
    """Grey `uint8` (2, height, width), from an RGB picture."""
    top = (width - height) // 2
    first, second = (
        cv2.cvtColor(crop(image, one, width, cv2.BORDER_REPLICATE), cv2.COLOR_RGB2GRAY)
        for one in windows
    )
    return np.array([first[top : top + height], second[top : top + height, ::-1]])


class EyePixels:
    needs = ("rough_points", "placement")
    adds = (Field("eye_readings", (2, 5), "Each eye's gaze x and y, their spreads, its opening."),)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        placements = batch.values["placement"]
        faces = zip(batch.frames, batch.values["rough_points"], placements.tolist(), strict=True)
        crops = [
            eye_crops(frame.image, eye_windows(points, tilt, WIDTH * scale), HEIGHT, WIDTH)
            for frame, points, (tilt, scale, _, _) in faces
        ]
        (readings,) = shipped_network("eyes")(np.array(crops), placements[:, 2:].astype(np.float32))
        return {"eye_readings": readings}
