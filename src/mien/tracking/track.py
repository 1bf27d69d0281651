"""What is remembered of one person, and how well a sighting agrees with it."""

import math

from mien.geometry.crops import Square
from mien.tracking.finder import coincide
from mien.tracking.lookout import NEXT_FRAME_SECONDS
from mien.tracking.looks import Seen, differ_all_over, difference

MEMORY_SECONDS = 10.0

_COAST_SECONDS = 2.0  # A hidden face is taken to keep moving for this long at most.
_VELOCITY_SECONDS = 0.2
_LOOK_SECONDS = 0.7
_PATIENCE_IN_A_CROWD = 5

_SOON_SECONDS = 2.5
_HALF_HIDDEN_SECONDS = 0.3
_SHRINKING_SECONDS = 1.0

# Limits on the difference of looks. One person under two ids can be joined afterwards, and two
# under one id cannot be parted, so these lean towards a new id.
_ALIKE_IN_VIEW = 0.27
_ALIKE_SOON = 0.2
_ALIKE_LATER = 0.11
_UNMISTAKABLE = 0.045
_JUMP = 0.06
_JUMP_OVER_USUAL = 4


class Track:
    """One person's place, motion and look, as last seen."""

    def __init__(self, id: int, seen: Seen, time: float) -> None:
        self.id = id
        self.square = seen.sighting.square
        self.outline = seen.sighting.outline
        self.seen_at = time
        self.visible = True
        self.across_cut = False
        self._velocity = 0j  # Pixels a second; x is the real part.
        self._last, self._usual_look = seen, seen.look
        self._usual_change = self._most_change = 0.0

    def expected(self, time: float) -> Square:
        """Where the face is if it kept moving."""
        shift = self._velocity * min(time - self.seen_at, _COAST_SECONDS)
        return self.square._replace(x=self.square.x + shift.real, y=self.square.y + shift.imag)

    def explains(self, seen: Seen, time: float) -> bool:
        """Whether a mere box may be what is left in view of this person, however it looks."""
        return (
            seen.sighting.outline is None
            and not self.across_cut
            and time - self.seen_at < _HALF_HIDDEN_SECONDS
            and coincide(self.expected(time), seen.sighting.square)
        )

    def cost(self, seen: Seen, time: float) -> float:
        """Low if the sighting is likely this person, and infinite if it cannot be."""
        gap = time - self.seen_at
        square, look = seen.sighting.square, seen.look

        def distance(place: Square) -> float:
            return math.hypot(square.x - place.x, square.y - place.y) / self.square.side

        # While hidden, a person may have kept going or stopped.
        shift = min(distance(self.expected(time)), distance(self.square) + 0.25)
        growth = abs(math.log(square.side / self.square.side))
        change = difference(look, self._last.look)
        unlike = min(difference(look, self._usual_look), change + 0.02)
        if self.visible and self._is_replaced(seen, change, gap):
            return math.inf
        if self.across_cut:
            # Sitters before one backdrop differ less than one lively person does from themselves.
            most_unlike, reach = min(_UNMISTAKABLE + self._most_change, _ALIKE_LATER), 1.0
        elif gap > _SOON_SECONDS:
            most_unlike, reach = _ALIKE_LATER, 1.0
        else:
            most_unlike, reach = _ALIKE_IN_VIEW if self.visible else _ALIKE_SOON, 1.0 + gap / 4
        if unlike < _UNMISTAKABLE and gap <= _SOON_SECONDS:
            reach += 3.0
        if shift > reach or growth > 0.7 or unlike > most_unlike:
            return math.inf
        return shift + growth + 8 * unlike + (0.0 if self.visible else 0.15)

    def _is_replaced(self, seen: Seen, change: float, gap: float) -> bool:
        """Whether a clear face changed all over between two frames, as at a cut to someone else."""
        return (
            gap <= NEXT_FRAME_SECONDS
            and change > max(_JUMP, _JUMP_OVER_USUAL * self._usual_change)
            and seen.sighting.clear
            and self._last.sighting.clear
            and differ_all_over(seen.look, self._last.look)
        )

    def rescale(self, x: float, y: float) -> None:
        """Follow a change in the size of the frames, by these factors."""
        old = self.square
        self.square = Square(old.x * x, old.y * y, old.side * math.sqrt(x * y), old.tilt)
        self._velocity = 0j

    def update(self, seen: Seen, time: float, crowded: bool) -> None:
        """Take in a sighting. In a crowd it may be half hidden, so it teaches less."""
        sighting, gap = seen.sighting, time - self.seen_at
        # The detector and the mesh centre a face differently, and that step is not motion.
        alike = (self.outline is None) == (sighting.outline is None)
        # Nor is the shrinking of a box around what a neighbour leaves in view.
        shrinking = crowded and sighting.outline is None
        if gap > 0 and alike and not shrinking:
            weight = min(gap, 0.2) / (_PATIENCE_IN_A_CROWD if crowded else 1)
            step = complex(sighting.square.x - self.square.x, sighting.square.y - self.square.y)
            self._velocity -= math.expm1(-weight / _VELOCITY_SECONDS) * (
                step / gap - self._velocity
            )
            share = -math.expm1(-weight / _LOOK_SECONDS)
            self._usual_look = self._usual_look + share * (seen.look - self._usual_look)
        self._usual_change = (self._usual_change + difference(seen.look, self._last.look)) / 2
        self._most_change = max(self._most_change, difference(seen.look, self._usual_look))
        self._last = seen
        self.across_cut = False
        least_side = self.square.side * math.exp(-gap / _SHRINKING_SECONDS) * shrinking
        self.square = sighting.square._replace(side=max(sighting.square.side, least_side))
        self.outline = sighting.outline
        self.seen_at = time
