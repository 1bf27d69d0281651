"""Decide which of the detector's candidates are faces, and fit landmarks to them.

Neither can be trusted alone: the detector fires on lettering, and the fitter on toys.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mien.geometry.crops import Square
from mien.tracking.roles import MARGIN, Detection, Detector, Fitter, Outline

FITTED = 0.5

# Detector scores.
_WORTH_A_LOOK = 0.4
_WORTH_A_FIT = 0.55
_LIKELY = 0.66
_VERY_LIKELY = 0.74
_CERTAIN = 0.8

# The mesh keeps its confidence in profile but no longer fits. The gap stops a face from flickering.
_TURN_TO_LOSE = 58.0
_TURN_TO_REGAIN = 52.0

_MESH_TO_DETECTOR_SIDE = 1.05
_STILL = 0.02
_SETTLED = 0.12  # A fit that lands this near its crop's centre, in face widths, is not repeated.


@dataclass(frozen=True, slots=True)
class Sighting:
    """A face in one picture. It has no outline if it could not be fitted."""

    square: Square
    confidence: float
    outline: Outline | None

    @property
    def clear(self) -> bool:
        """Whether the fitter has no doubt that this is a face."""
        return self.outline is not None and self.outline.clear


def separation(first: Square, second: Square) -> float:
    """How unlike two squares are: 1 for a shift of one side, or for 2.7 times the size."""
    shift = math.hypot(first.x - second.x, first.y - second.y) / max(first.side, second.side)
    return math.hypot(shift, math.log(first.side / second.side))


def coincide(first: Square, second: Square) -> bool:
    """Whether two squares lie on one face."""
    shift = math.hypot(first.x - second.x, first.y - second.y)
    return shift < 0.36 * max(first.side, second.side)


def distinct(sightings: Iterable[Sighting]) -> list[Sighting]:
    """One sighting for each face: the most confident."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda sighting: -sighting.confidence):
        if not any(coincide(sighting.square, other.square) for other in kept):
            kept.append(sighting)
    return kept


class Finder:
    """Finds faces in single pictures. It keeps no state, so threads may share one."""

    def __init__(self, detector: Detector, fitter: Fitter) -> None:
        self.detector = detector
        self.fitter = fitter

    def confirm(
        self, image: np.ndarray, candidates: Iterable[Detection], known: Sequence[Sighting] = ()
    ) -> list[Sighting]:
        """The candidates that are faces, other than the `known` ones."""
        found = list(known)

        def is_new(square: Square) -> bool:
            return not any(coincide(square, other.square) for other in found)

        for candidate in candidates:
            if is_new(candidate.square):
                sighting = self._examine(image, candidate)
                if sighting and is_new(sighting.square):
                    found.append(sighting)
        return found[len(known) :]

    def follow(self, image: np.ndarray, expected: Square, before: Outline) -> Sighting | None:
        """Fit where a face is expected, given its last fit."""
        # A crop that follows the points' own noise doubles it, so a still face keeps its crop.
        last = before.window._replace(side=before.window.side / MARGIN)
        still = (
            separation(expected, last) < _STILL and abs(expected.tilt - last.tilt) < 1.5 * _STILL
        )
        return self._fit(image, last if still else expected, passes=1, outline=before)

    def recover(self, image: np.ndarray, expected: Square, least_score: float) -> Sighting | None:
        """Look for a known face that the fitter has lost, on less evidence than a new one needs."""
        closer = self._closer_look(image, expected, 0.7)
        if closer is None or closer.score < least_score:
            return None
        return self._fit_detection(image, closer, _TURN_TO_REGAIN)

    def portrait(self, image: np.ndarray, candidates: Sequence[Detection]) -> list[Sighting]:
        """A last try for one large face, which the detector doubts in a tight crop or bad light."""
        face = self.only_face(image, candidates)
        return (
            [face] if face and face.clear and face.square.side >= min(image.shape[:2]) / 4 else []
        )

    def only_face(self, image: np.ndarray, candidates: Sequence[Detection]) -> Sighting | None:
        """The face in a picture that is taken to be a crop of one."""
        height, width = image.shape[:2]
        whole = Square(width / 2, height / 2, max(width, height))
        best = max(candidates, key=lambda found: found.score**2 * found.square.side, default=None)
        seen = self._fit_detection(image, best) if best else None
        if seen and seen.outline:
            return seen
        fallback = seen if best and best.score >= _WORTH_A_FIT else None
        return self._fit(image, whole, passes=2) or fallback

    def _examine(self, image: np.ndarray, candidate: Detection) -> Sighting | None:
        """Gather evidence, the cheapest first, until the candidate is a face or is not."""
        # A box alone always needs the closer look, as the candidate may be a frame old.
        if candidate.score >= _CERTAIN and (seen := self._fit_detection(image, candidate)).outline:
            return seen
        if candidate.score < _WORTH_A_LOOK:
            return None
        closer = self._closer_look(image, candidate.square, 0.45)
        if closer is None or (score := (candidate.score + closer.score) / 2) < _WORTH_A_FIT:
            return None
        sighting = self._fit_detection(image, Detection(closer.square, score))
        if sighting.outline is None:
            return sighting if score >= _LIKELY and self.detector.sees_profiles else None
        if score >= _VERY_LIKELY or self.detector.score_close_up(image, sighting.square) >= _LIKELY:
            return sighting
        return None

    def _closer_look(self, image: np.ndarray, face: Square, limit: float) -> Detection | None:
        nearby = self.detector.look_near(image, face)
        return next((found for found in nearby if separation(found.square, face) < limit), None)

    def _fit_detection(
        self, image: np.ndarray, detection: Detection, most_turn: float = _TURN_TO_LOSE
    ) -> Sighting:
        square = detection.square._replace(side=detection.square.side * _MESH_TO_DETECTOR_SIDE)
        fitted = self._fit(image, square, passes=2, most_turn=most_turn)
        if fitted and separation(fitted.square, square) < 0.5:
            return fitted
        return Sighting(square, detection.score * FITTED, None)

    def _fit(
        self,
        image: np.ndarray,
        square: Square,
        passes: int,
        most_turn: float = _TURN_TO_LOSE,
        outline: Outline | None = None,
    ) -> Sighting | None:
        """Fit `passes` times, each on the crop that the last gave, and once more if unsettled."""
        for done in range(1, passes + 2):
            outline = self.fitter.outline(image, square, outline)
            if outline.presence < FITTED / 10 or outline.turn() > most_turn + 3:
                return None
            previous, square = square, outline.face()
            if done >= passes and separation(square, previous) < _SETTLED:
                break
        if outline is None or outline.presence < FITTED or outline.turn() > most_turn:
            return None
        return Sighting(square, outline.presence, outline)
