"""The published features that need only the landmarks."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mien.core.protocols import Batch
from mien.core.schemes import SCHEMES

_EYE_CORNERS = (36, 45)


@dataclass(frozen=True)
class SignatureFeatures:
    """The shape model's 24 coefficients."""

    kind: ClassVar[str] = "signature-1"
    needs: ClassVar[tuple[str, ...]] = ("signature",)

    def __call__(self, batch: Batch) -> np.ndarray:
        return batch.values["signature"].astype(np.float32)


@dataclass(frozen=True)
class LandmarkFeatures:
    """x and y of the 68 points, free of place, size and tilt. A turn of the head stays in them."""

    kind: ClassVar[str] = "landmarks-1"
    needs: ClassVar[tuple[str, ...]] = ("mesh",)

    def __call__(self, batch: Batch) -> np.ndarray:
        return np.array([_normalised(mesh[SCHEMES[68]]) for mesh in batch.values["mesh"]])


def _normalised(points: np.ndarray) -> np.ndarray:
    places = points[:, :2].astype(float) @ (1, 1j)
    places -= places.mean()
    eye_line = places[_EYE_CORNERS[1]] - places[_EYE_CORNERS[0]]
    places *= np.exp(-1j * np.angle(eye_line)) / places.std()
    return np.concatenate([places.real, places.imag]).astype(np.float32)
