"""What is remembered of one person, and how well a sighting agrees with it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from mien.geometry.crops import Square, crop, resize
from mien.tracking.finder import Sighting
from mien.tracking.mesh import MARGIN

MEMORY_SECONDS = 10.0

_COAST_SECONDS = 1.0  # A hidden face is taken to keep moving for this long at most.
_VELOCITY_SECONDS = 0.2
_LOOK_SECONDS = 0.7
_LOOK_SIDE = 6

# Limits on the difference of looks. One head differs from itself a few seconds later by about 0.1,
# and from another by about 0.2.
_SOON_SECONDS = 1.5
_ALIKE_SOON = 0.25
_ALIKE_LATER = 0.15
_UNMISTAKABLE = 0.08
_CUT = 0.13


@dataclass(frozen=True, slots=True, eq=False)
class Seen:
    """A sighting, with its look."""

    sighting: Sighting
    look: np.ndarray


def with_looks(image: np.ndarray, sightings: list[Sighting]) -> list[Seen]:
    """Take the look of each sighting."""
    return [Seen(sighting, _look_of(image, sighting)) for sighting in sightings]


def _look_of(image: np.ndarray, sighting: Sighting) -> np.ndarray:
    """The colours of a head, too coarse to recognise anyone by."""
    if sighting.outline:
        head = sighting.outline.crop
    else:
        head = crop(image, sighting.square._replace(side=sighting.square.side * MARGIN), 48)
    rim = len(head) // 8  # Mostly background.
    return _evenly_lit(resize(head[rim:-rim, rim:-rim], _LOOK_SIDE, _LOOK_SIDE))


def scene_of(image: np.ndarray) -> np.ndarray:
    """The colours of a whole frame, as coarse as a look."""
    return _evenly_lit(cv2.resize(image, (16, 12), interpolation=cv2.INTER_NEAREST))


def is_cut(scene: np.ndarray, next_scene: np.ndarray) -> bool:
    """Whether most of the picture changed at once."""
    return np.count_nonzero(np.abs(scene - next_scene) > _CUT) > len(scene) * 0.4


def _evenly_lit(colours: np.ndarray) -> np.ndarray:
    """Scaled to a mean of 0.5, so that a change of exposure changes nothing."""
    values = colours.ravel().astype(float)
    return values * (0.5 / max(values.sum() / len(values), 25))


def _difference(first: np.ndarray, second: np.ndarray) -> float:
    change = first - second
    return math.sqrt(change @ change / len(change))


class Track:
    """One person's place, motion and look, as last seen."""

    def __init__(self, id: int, seen: Seen, time: float) -> None:
        self.id = id
        self.square = seen.sighting.square
        self.fitted = seen.sighting.outline is not None
        self.seen_at = time
        self.visible = True
        self.across_cut = False
        self._velocity = 0j  # Pixels a second; x is the real part.
        self._usual_look = self._last_look = seen.look

    def expected(self, time: float) -> Square:
        """Where the face is if it kept moving."""
        shift = self._velocity * min(time - self.seen_at, _COAST_SECONDS)
        return self.square._replace(x=self.square.x + shift.real, y=self.square.y + shift.imag)

    def cost(self, seen: Seen, time: float) -> float:
        """Low if the sighting is likely this person, and infinite if it cannot be."""
        gap = time - self.seen_at
        square, look = seen.sighting.square, seen.look

        def distance(place: Square) -> float:
            return math.hypot(square.x - place.x, square.y - place.y) / self.square.side

        # While hidden, a person may have kept going or stopped.
        shift = min(distance(self.expected(time)), distance(self.square) + 0.25)
        growth = abs(math.log(square.side / self.square.side))
        unlike = min(_difference(look, self._usual_look), _difference(look, self._last_look) + 0.02)
        soon = gap <= _SOON_SECONDS and not self.across_cut
        reach = 1.0 + 2.5 * gap if soon else 1.0
        if unlike < _UNMISTAKABLE and gap <= _SOON_SECONDS:
            reach += 3.0
        if shift > reach or growth > 0.7 or unlike > (_ALIKE_SOON if soon else _ALIKE_LATER):
            return math.inf
        return shift + growth + 8 * unlike + (0.0 if self.visible else 0.15)

    def update(self, seen: Seen, time: float, crowded: bool) -> None:
        """Take in a sighting. In a crowd the fit may be half on a neighbour, so learn nothing."""
        sighting, look = seen.sighting, seen.look
        gap = time - self.seen_at
        # The detector and the mesh centre a face differently, and that step is not motion.
        if gap > 0 and not crowded and self.fitted == (sighting.outline is not None):
            step = complex(sighting.square.x - self.square.x, sighting.square.y - self.square.y)
            self._velocity += -math.expm1(-gap / _VELOCITY_SECONDS) * (step / gap - self._velocity)
            share = -math.expm1(-min(gap, 0.2) / _LOOK_SECONDS)
            self._usual_look = self._usual_look + share * (look - self._usual_look)
        if not crowded:
            self._last_look = look
        self.across_cut = False
        self.square = sighting.square
        self.fitted = sighting.outline is not None
        self.seen_at = time
