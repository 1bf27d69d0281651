"""What the effects that run frame by frame have in common."""

from typing import Protocol

import numpy as np

from mien.core.faces import Faces


class Effect(Protocol):
    """One instance serves one source, in order of time."""

    def __call__(self, image: np.ndarray, faces: Faces) -> np.ndarray:
        """An altered copy of an RGB frame. It reads only the fields that all faces have."""
