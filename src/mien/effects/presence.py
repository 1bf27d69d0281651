"""How strongly an effect shows on each face, so that it never pops on or off."""

from typing import NamedTuple

import numpy as np

from mien.effects.blend import ramp
from mien.effects.head import Head
from mien.geometry.crops import Square, crop

FADE_SECONDS = 0.2

_SIDE_ON = 70, 52  # Degrees of turn, with no effect and with all. Past that the mesh is often lost.
_GLIMPSE = 16
_CHANGED = 14  # Mean grey levels. Past this, a lost face is no longer where it was.


class _Seen(NamedTuple):
    head: Head
    level: float
    glimpse: np.ndarray


class Presence:
    """Fades an effect in on a face that arrives, and out on one that is lost or turns away.

    Those in the first frame, and so in a photo, have it in full at once.
    """

    def __init__(self) -> None:
        self.frames = 0  # In how many the effect has shown.
        self._seen: dict[int, _Seen] = {}
        self._time: float | None = None

    def step(
        self, image: np.ndarray, heads: dict[int, Head], time: float
    ) -> list[tuple[int, Head, float]]:
        """The id, head and strength (0 to 1) of each face to alter, the smallest first."""
        if self._time is None or time <= self._time:
            self._seen, change = {}, 1.0
        else:
            change = (time - self._time) / FADE_SECONDS
        before, self._seen, self._time = self._seen, {}, time
        for id, head in heads.items():
            level = before[id].level if id in before else 0
            wanted = float(ramp(np.array(head.turn), *_SIDE_ON))
            level = min(max(wanted, level - change), level + change)
            self._seen[id] = _Seen(head, level, _glimpse(image, head))
        for id, (head, level, glimpse) in before.items():
            lingers = id not in heads and level > change
            if lingers and np.abs(_glimpse(image, head) - glimpse).mean() < _CHANGED:
                self._seen[id] = _Seen(head, level - change, glimpse)
        shown = [(id, seen.head, seen.level) for id, seen in self._seen.items() if seen.level > 0]
        self.frames += bool(shown)
        return sorted(shown, key=lambda one: one[1].scale)


def _glimpse(image: np.ndarray, head: Head) -> np.ndarray:
    x, y, _ = head.points.mean(axis=0)
    return crop(image, Square(x, y, max(130 * head.scale, _GLIMPSE)), _GLIMPSE).astype(np.int16)
