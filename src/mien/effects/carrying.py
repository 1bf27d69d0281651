"""Carry the places of faces through the frames in which they are not seen.

A `Carrier` runs either way in time. Forwards it covers a face after it was lost, backwards before
it was found, and so each gap from both ends.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from mien.effects.sweep import echoes
from mien.geometry.crops import Square, resize
from mien.tracking.finder import separation
from mien.tracking.looks import is_cut, scene_of
from mien.tracking.roles import Detection

SURE = 0.5
"""A score that starts a track. Lower ones only keep it going."""

_FLOW_SIDE = 256
_GRID = 20

# A lost face is held for longer the more often it was seen, so that a stray find soon goes.
_LEAST_HOLD = 0.35
_MOST_HOLD = 3.0
_HOLD_PER_SECOND_SEEN = 20.0  # For each unit of score above `_STRAY`.
_STRAY = 0.45
_HINTED_HOLDS = 4  # Weak signs alone keep a face covered for so many times as long.
_GROWTH = 0.15  # Of a lost face's cover, reached after a second.
_SECONDS_TO_HALVE = 1.5
_SAME_FACE = 0.6
_JITTER = 0.2
_STEADYING = 0.3


@dataclass(frozen=True, slots=True)
class Step:
    """What happened between two frames. `flow` (20, 20, 2) is in parts of the frame's sides."""

    seconds: float
    flow: np.ndarray
    cut: bool

    def backwards(self) -> "Step":
        """The same step, from the later frame to the earlier."""
        return replace(self, flow=-self.flow)


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that is kept of a frame: about 2 kB. `step` leads to it from the frame before."""

    size: tuple[int, int]
    found: list[Detection]
    step: Step


class Motion:
    """Measures the step to each frame of one source."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._flow.setFinestScale(1)
        self._last: tuple[np.ndarray, np.ndarray, float] | None = None

    def step_to(self, image: np.ndarray, time: float) -> Step:
        """The first frame's step is one of no time and no motion."""
        grey = cv2.cvtColor(resize(image, _FLOW_SIDE, _FLOW_SIDE), cv2.COLOR_RGB2GRAY)
        scene = scene_of(image)
        last_grey, last_scene, last_time = self._last or (grey, scene, time)
        self._last = grey, scene, time
        dense = self._flow.calc(last_grey, grey, None)  # type: ignore[call-overload]
        flow = cv2.resize(dense, (_GRID, _GRID), interpolation=cv2.INTER_AREA) / _FLOW_SIDE
        return Step(abs(time - last_time), flow.astype(np.float16), is_cut(last_scene, scene))


@dataclass(slots=True, eq=False)
class _Track:
    """A lost face has moved with what lay on it, or that was a passing hand and it has stayed."""

    moved: Square
    stayed: Square
    hold: float = _LEAST_HOLD
    lost: float = 0.0  # Seconds since any sign of it.
    unsure: float = 0.0  # Seconds since it was surely seen.

    def distance(self, square: Square) -> float:
        return min(separation(self.moved, square), separation(self.stayed, square))

    def is_held(self, last_step: float) -> bool:
        """It always lasts for one more frame, however late that comes."""
        in_time = self.lost <= self.hold and self.unsure <= self.hold * _HINTED_HOLDS
        return in_time or self.unsure <= last_step

    def is_echo_of(self, other: "_Track") -> bool:
        """A track that was seen often is not dropped so: it may be someone behind the other."""
        stray = self.hold < min(other.hold, _MOST_HOLD / 2)
        return stray and echoes(other.moved, self.moved)

    def places(self) -> list[Square]:
        growth = 1 + _GROWTH * min(self.unsure, 1)
        return [one._replace(side=one.side * growth) for one in (self.moved, self.stayed)]


class Carrier:
    """Takes the frames of one source in order, or in reverse."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._size: tuple[int, int] | None = None

    def places(self, seen: Evidence) -> list[Square]:
        """Where faces may be in the next frame."""
        for track in self._tracks:
            _advance(track, seen.step, self._size or seen.size, seen.size)
        self._size = seen.size
        free = list(self._tracks)
        for square, score in sorted(seen.found, key=lambda one: -one.score):
            near = min(free, key=lambda track: track.distance(square), default=None)
            if near and near.distance(square) < _SAME_FACE:
                free.remove(near)
                _meet(near, square, score, seen.step.seconds)
            elif score >= SURE:
                self._tracks.append(_Track(square, square))
        present = [track for track in self._tracks if not track.unsure]
        lost = [track for track in self._tracks if track.unsure]
        self._tracks = present + [
            track
            for track in lost
            if track.is_held(seen.step.seconds) and not any(map(track.is_echo_of, present))
        ]
        return distinct_places([place for track in self._tracks for place in track.places()])


def places_in_clip(frames: Sequence[Evidence]) -> list[list[Square]]:
    """Where faces may be in each frame, by what came before it and by what came after."""
    forwards, backwards = Carrier(), Carrier()
    places = [forwards.places(seen) for seen in frames]
    for index in reversed(range(len(frames))):
        step = frames[min(index + 1, len(frames) - 1)].step.backwards()
        earlier = backwards.places(replace(frames[index], step=step))
        places[index] = distinct_places(places[index] + earlier)
    return places


def distinct_places(places: list[Square]) -> list[Square]:
    """Without those that an earlier one all but equals."""
    kept: list[Square] = []
    for place in places:
        if not any(_alike(place, other) for other in kept):
            kept.append(place)
    return kept


def _alike(first: Square, second: Square) -> bool:
    return separation(first, second) < _JITTER


def _advance(track: _Track, step: Step, size: tuple[int, int], new_size: tuple[int, int]) -> None:
    def shifted(square: Square, flow: np.ndarray) -> Square:
        shift = 0 if step.cut else np.median(flow.reshape(-1, 2).astype(float), axis=0)
        x, y = ((np.divide(square[:2], size) + shift) * new_size).tolist()
        return Square(x, y, square.side * max(new_size) / max(size), square.tilt)

    reach = np.add.outer(np.array([-0.3, 0.3]) * track.moved.side, track.moved[:2])
    (left, top), (right, bottom) = (reach / size * _GRID).clip(0, _GRID - 1).astype(int)
    track.moved = shifted(track.moved, step.flow[top : bottom + 1, left : right + 1])
    track.stayed = shifted(track.stayed, step.flow)  # Most of the picture moves with the camera.
    track.lost += max(step.seconds, 1e-3)
    track.unsure += max(step.seconds, 1e-3)
    if step.cut:  # It may be only a flash.
        track.hold = min(track.hold, track.lost + _LEAST_HOLD)


def _meet(track: _Track, square: Square, score: float, seconds: float) -> None:
    track.lost = 0.0
    if score < SURE:
        # Weak finds are poorly placed, so they only draw the track towards them.
        track.moved = _between(track.moved, square._replace(side=track.moved.side), _STEADYING)
        return
    track.unsure = 0.0
    track.hold = min(track.hold + _HOLD_PER_SECOND_SEEN * (score - _STRAY) * seconds, _MOST_HOLD)
    share = _STEADYING if _alike(track.moved, square) else 1.0
    place = _between(track.moved, square, share)
    # A profile is sometimes found much too small, so a cover grows at once but shrinks slowly.
    side = max(place.side, track.moved.side * 0.5 ** (seconds / _SECONDS_TO_HALVE))
    track.moved = track.stayed = place._replace(side=side)


def _between(first: Square, second: Square, share: float) -> Square:
    x, y, side = (a + share * (b - a) for a, b in zip(first[:3], second[:3], strict=True))
    turn = math.remainder(second.tilt - first.tilt, math.tau)
    return Square(x, y, side, first.tilt + share * turn)
