"""What is remembered of one person, and how well a sighting agrees with it."""

import math

from mien.geometry.crops import Square
from mien.tracking.looks import Seen, difference

MEMORY_SECONDS = 10.0

_COAST_SECONDS = 2.0  # A hidden face is taken to keep moving for this long at most.
_VELOCITY_SECONDS = 0.2
_LOOK_SECONDS = 0.7
_PATIENCE_IN_A_CROWD = 5

_SOON_SECONDS = 2.5

# Limits on the difference of looks.
_ALIKE_SOON = 0.25
_ALIKE_LATER = 0.15
_UNMISTAKABLE = 0.08


class Track:
    """One person's place, motion and look, as last seen."""

    def __init__(self, id: int, seen: Seen, time: float) -> None:
        self.id = id
        self.square = seen.sighting.square
        self.window = seen.sighting.window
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
        unlike = min(difference(look, self._usual_look), difference(look, self._last_look) + 0.02)
        soon = gap <= _SOON_SECONDS and not self.across_cut
        reach = 1.0 + 2.5 * min(gap, 1.0) if soon else 1.0
        if unlike < _UNMISTAKABLE and gap <= _SOON_SECONDS:
            reach += 3.0
        if shift > reach or growth > 0.7 or unlike > (_ALIKE_SOON if soon else _ALIKE_LATER):
            return math.inf
        return shift + growth + 8 * unlike + (0.0 if self.visible else 0.15)

    def update(self, seen: Seen, time: float, crowded: bool) -> None:
        """Take in a sighting. In a crowd it may be half hidden, so it teaches less."""
        sighting, gap = seen.sighting, time - self.seen_at
        # The detector and the mesh centre a face differently, and that step is not motion.
        if gap > 0 and (self.window is None) == (sighting.window is None):
            weight = min(gap, 0.2) / (_PATIENCE_IN_A_CROWD if crowded else 1)
            step = complex(sighting.square.x - self.square.x, sighting.square.y - self.square.y)
            self._velocity -= math.expm1(-weight / _VELOCITY_SECONDS) * (
                step / gap - self._velocity
            )
            share = -math.expm1(-weight / _LOOK_SECONDS)
            self._usual_look = self._usual_look + share * (seen.look - self._usual_look)
        self._last_look = seen.look
        self.across_cut = False
        self.square, self.window = sighting.square, sighting.window
        self.seen_at = time
