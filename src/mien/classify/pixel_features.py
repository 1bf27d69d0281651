"""The published features that read the whole face's pixels."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import cv2
import numpy as np

from mien.classify.aligned import aligned_faces, grey
from mien.core.protocols import Batch
from mien.models.network import Network

FACE_SIZE = 64
# OpenCV's grid is 8 by 8 inside a border of one pixel. Such a cell's counts fit in a byte.
_CELL = 12
PATTERN_FACE_SIZE = 8 * _CELL + 2


def prepared_faces(batch: Batch, size: int) -> np.ndarray:
    """Grey, equalised and blurred: `uint8` (faces, size, size)."""
    equalised = (cv2.equalizeHist(grey(face)) for face in aligned_faces(batch, size))
    return np.array([cv2.GaussianBlur(face, (3, 3), 0) for face in equalised])


def pattern_counts(face: np.ndarray) -> np.ndarray:
    """How often each of the 256 local binary patterns occurs in each of 64 cells."""
    counter = cv2.face.LBPHFaceRecognizer.create()
    counter.train([face], np.zeros(1, np.int32))
    return np.rint(counter.getHistograms()[0].ravel() * _CELL**2).astype(np.uint8)


@dataclass(frozen=True)
class GreyFaceFeatures:
    """The prepared face's pixels, row by row."""

    kind: ClassVar[str] = "grey-face-1"
    needs: ClassVar[tuple[str, ...]] = ("mesh",)

    def __call__(self, batch: Batch) -> np.ndarray:
        return prepared_faces(batch, FACE_SIZE).reshape(-1, FACE_SIZE**2)


@dataclass(frozen=True)
class PatternFeatures:
    """Histograms of the prepared face's local binary patterns."""

    kind: ClassVar[str] = "binary-patterns-1"
    needs: ClassVar[tuple[str, ...]] = ("mesh",)

    def __call__(self, batch: Batch) -> np.ndarray:
        return np.array([pattern_counts(face) for face in prepared_faces(batch, PATTERN_FACE_SIZE)])


@dataclass(frozen=True, eq=False)
class NetworkFeatures:
    """What a frozen network makes of the face in colour."""

    kind: ClassVar[str] = "frozen-network-1"
    needs: ClassVar[tuple[str, ...]] = ("mesh",)

    onnx: np.ndarray  # From one `uint8` picture (1, size, size, 3) to (1, features).
    size: np.ndarray

    @cached_property
    def _network(self) -> Network:
        return Network(self.onnx.tobytes())

    def __call__(self, batch: Batch) -> np.ndarray:
        faces = aligned_faces(batch, int(self.size))
        return np.concatenate([self._network(face[None])[0] for face in faces])
