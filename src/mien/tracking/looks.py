"""Coarse colours of heads and of scenes, which tell tracks apart without recognising anyone."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from mien.tracking.finder import Sighting

_HEAD = 1.125  # Face widths. More would be mostly background.
_LOOK_SIDE = 6
_CUT = 0.13
_ALL_OVER = 0.03
_STIR = 4  # Grey levels.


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
    # Taken where the face was found. The fitter's crop lags behind a face that moves.
    head, side = sighting.square._replace(side=sighting.square.side * _HEAD), 6 * _LOOK_SIDE
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    samples = cv2.warpAffine(image, head.matrix(side), (side, side), flags=flags)
    return _evenly_lit(cv2.resize(samples, (_LOOK_SIDE, _LOOK_SIDE), interpolation=cv2.INTER_AREA))


def scene_of(image: np.ndarray) -> np.ndarray:
    """The colours of a whole frame, as coarse as a look."""
    return _evenly_lit(cv2.resize(image, (16, 12), interpolation=cv2.INTER_NEAREST))


class Stillness:
    """Tells whether anything the size of a large face has changed since it last said so."""

    def __init__(self) -> None:
        self._cells: np.ndarray | None = None

    def is_broken_by(self, image: np.ndarray) -> bool:
        """Take the next picture. Each cell is a mean of many samples, so noise is no change."""
        cells = cv2.resize(cv2.resize(image, (96, 96)), (24, 24), interpolation=cv2.INTER_AREA)
        if self._cells is not None and cv2.norm(cells, self._cells, cv2.NORM_INF) <= _STIR:
            return False
        self._cells = cells
        return True


def is_cut(scene: np.ndarray, next_scene: np.ndarray) -> bool:
    """Whether most of the picture changed at once."""
    return int(np.count_nonzero(np.abs(scene - next_scene) > _CUT)) > len(scene) * 0.4


def _evenly_lit(colours: np.ndarray) -> np.ndarray:
    """Scaled to a mean of 0.5, so that a change of exposure changes nothing."""
    values = colours.ravel().astype(float)
    return values * (0.5 / max(values.sum() / len(values), 25))


def difference(first: np.ndarray, second: np.ndarray) -> float:
    """How unlike two looks are: about 0.06 for one head two seconds apart, 0.15 for two heads."""
    change = first - second
    return math.sqrt(change @ change / len(change))


def differ_all_over(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether most of two looks differs, which a hand over part of a face does not bring about."""
    exposure = np.median((first + 0.02) / (second + 0.02))
    return bool(np.median(np.abs(first - second * exposure)) > _ALL_OVER)
