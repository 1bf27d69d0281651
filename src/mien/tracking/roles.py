"""What the tracker needs of a detector and of a landmark fitter. There are two of each."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from mien.geometry.crops import Square

MARGIN = 1.5  # An outline's window is this many times the face.


class Detection(NamedTuple):
    """A square from the brows to the chin, level with the eyes, and a score from 0 to 1."""

    square: Square
    score: float


class Detector(Protocol):
    """Each search gives candidates, best first. Threads may share one detector."""

    sees_profiles: bool  # If not, what cannot be fitted is no face.

    def search_photo(self, image: np.ndarray) -> list[Detection]:
        """Faces of any size, thoroughly."""

    def search_frame(self, image: np.ndarray) -> list[Detection]:
        """Faces from 40 pixels wide, cheaply enough for a few times a second."""

    def glance(self, image: np.ndarray) -> list[Detection]:
        """Large faces, cheaply enough for every frame."""

    def look_near(self, image: np.ndarray, face: Square) -> list[Detection]:
        """Faces of about the size of `face`, up to its own width away from it."""

    def score_close_up(self, image: np.ndarray, face: Square) -> float:
        """The score of `face` seen large and upright, which few things but real faces keep."""


class Outline(Protocol):
    """A fit, as far as the next frame has to wait for it."""

    @property
    def window(self) -> Square:
        """The part of the picture that was looked at."""

    @property
    def presence(self) -> float:
        """The probability that a face is there, and is fitted."""

    @property
    def clear(self) -> bool:
        """Whether there is no doubt of that."""

    def turn(self) -> float:
        """How far the head is turned to either side, in degrees. A full profile reads about 60."""

    def face(self) -> Square:
        """The square around the points, level with the eyes, in the picture's pixels."""

    def rough_points(self) -> np.ndarray:
        """The 66 landmarks (66, 3), in the picture's pixels."""


class Judged:
    """An outline's `presence` and `clear`, from the logit that its fitter gave it."""

    __slots__ = ()

    logit: float
    sure_logit: ClassVar[float]

    @property
    def presence(self) -> float:
        return (1 + math.tanh(self.logit / 2)) / 2

    @property
    def clear(self) -> bool:
        return self.logit >= self.sure_logit


class Fitter(Protocol):
    """Threads may share one."""

    sees_irises: bool

    def outline(self, image: np.ndarray, face: Square, before: Any = None) -> Outline:
        """Fit to the face that is expected to fill `face`. `before` is its last outline."""

    def refine(self, outlines: Sequence[Any]) -> np.ndarray:
        """The finished mesh points (n, 478, 3), in the pixels of each outline's picture."""
