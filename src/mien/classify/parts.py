"""The two parts of a classifier.

Each is a frozen dataclass whose fields are all arrays, so that a file can hold it. Its `kind` names
it in files. What a released kind computes never changes: a new version takes a new kind.
"""

from typing import ClassVar, Protocol

import numpy as np

from mien.core.protocols import Batch


class Features(Protocol):
    """Describes faces with numbers."""

    kind: ClassVar[str]
    needs: ClassVar[tuple[str, ...]]

    def __call__(self, batch: Batch) -> np.ndarray:
        """An array with a row for each face."""


class Decider(Protocol):
    """A trained estimator, with no need of the library that trained it."""

    kind: ClassVar[str]

    def __call__(self, features: np.ndarray) -> np.ndarray:
        """Probabilities (faces, labels). What a row lacks of 1 is the chance that none fits.

        A row's result does not depend on the other rows, to the last bit.
        """
