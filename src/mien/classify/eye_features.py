"""The published features for eye contact."""

from dataclasses import dataclass
from typing import ClassVar

import cv2
import numpy as np

from mien.classify.aligned import aligned_faces, aligned_window, grey
from mien.core.protocols import Batch
from mien.core.schemes import SCHEMES

BAND_HEIGHT, BAND_WIDTH = 32, 96
_BAND_TOP = 6  # The third starts here, so that it holds the brows and the lower lids.

_EYE_POINTS = SCHEMES[68][36:48]
_SIFT_FACE_SIZE = 128
# A descriptor covers six times this many pixels: about the width of an eye.
_KEYPOINT_SIZE = 4.0


@dataclass(frozen=True)
class EyeBandFeatures:
    """The face's top third, grey and equalised, row by row."""

    kind: ClassVar[str] = "eye-band-1"
    needs: ClassVar[tuple[str, ...]] = ("mesh",)

    def __call__(self, batch: Batch) -> np.ndarray:
        rows = slice(_BAND_TOP, _BAND_TOP + BAND_HEIGHT)
        faces = aligned_faces(batch, BAND_WIDTH)
        return np.array([cv2.equalizeHist(grey(face[rows])).ravel() for face in faces])


@dataclass(frozen=True)
class EyeSiftFeatures:
    """An upright SIFT descriptor at each of the twelve landmarks around the eyes."""

    kind: ClassVar[str] = "eye-sift-1"
    needs: ClassVar[tuple[str, ...]] = ("mesh",)

    def __call__(self, batch: Batch) -> np.ndarray:
        faces = aligned_faces(batch, _SIFT_FACE_SIZE)
        return np.array(list(map(_descriptors, faces, batch.values["mesh"])))


def _descriptors(face: np.ndarray, mesh: np.ndarray) -> np.ndarray:
    to_face = cv2.invertAffineTransform(aligned_window(mesh).matrix(_SIFT_FACE_SIZE))
    # OpenCV counts from the first pixel's centre.
    places = mesh[_EYE_POINTS, :2] @ to_face[:, :2].T + to_face[:, 2] - 0.5
    keypoints = [cv2.KeyPoint(x, y, _KEYPOINT_SIZE, 0) for x, y in places.tolist()]
    return cv2.SIFT.create().compute(grey(face), keypoints)[1].astype(np.uint8).ravel()
