"""Search a picture for anything that may be a face, far harder than tracking can afford to.

The detector sees the picture at every scale and turned four ways, and with its edges mirrored,
which makes a whole face of a half. Each candidate is scored again in three closer views: faces
keep their score, and lettering, hands and cloth lose it.
"""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from mien.geometry.crops import Square, crop, resize
from mien.tracking.blaze import Blaze, merge_overlapping, pad_for_network
from mien.tracking.roles import Detection

HINT = 0.2
"""The least score that is reported."""
CLEAR = 0.68
"""A score that little but a face reaches."""

_FINEST_SCALE = 0.6  # Brings a face of 20 pixels to 12.
_LEAST_SIDE = 384  # A smaller picture is searched more finely, as that costs little.
_COARSEST_SIDE = 40
_LARGEST_FACE = 90  # Pixels at the network's input.
_TILE = 1024  # Keeps the network's memory flat.
_RIM = 12

_MIRRORED_SIDES = (192, 96)
_MIRRORED_RIM = 32
_CUT_BONUS = 0.15  # Half a face cannot score as a whole one does.

# Few faces are turned, and three more views bring three times the false finds.
_LEAST_TURNED = 0.45
_TURNED_DOUBT = 0.1

_VIEW = 96
_FACES_IN_VIEW = (42, 28, 60)

Cells = tuple[np.ndarray, np.ndarray]  # Scores (n,) and squares (n, 4).


class _Candidate(NamedTuple):
    square: Square
    score: float
    turned: bool = False
    mirrored: bool = False


class Sweep(Blaze):
    """It keeps no state, so threads may share one."""

    def sweep(self, image: np.ndarray, finest_turned: bool = True) -> list[Detection]:
        """Possible faces from 20 pixels wide, the best first.

        Without `finest_turned`, which doubles the cost, those that are sideways or upside down are
        found from 40 pixels.
        """
        candidates = [*self._in_turns(image, finest_turned), *self._at_edges(image)]
        candidates.sort(key=lambda one: (one.mirrored, one.turned * _TURNED_DOUBT - one.score))
        found: list[Detection] = []
        for one in candidates:
            clear = [face for face, score in found if score >= CLEAR and echoes(face, one.square)]
            if clear and (one.turned or any(_holds(face, one.square) for face in clear)):
                continue
            score = self._score(image, one) - one.turned * _TURNED_DOUBT
            if score >= HINT:
                found.append(Detection(one.square, score + _CUT_BONUS * _is_cut(one.square, image)))
        kept: list[Detection] = []
        for square, score in sorted(found, key=lambda one: -one.score):
            # A clear face may be another one, behind a smaller.
            same = _holds if score >= CLEAR else echoes
            if not any(same(better.square, square) for better in kept):
                kept.append(Detection(square, score))
        return kept

    def _in_turns(self, image: np.ndarray, finest_turned: bool) -> Iterator[_Candidate]:
        longer = max(image.shape[:2])
        levels = [_scaled(image, max(longer * _FINEST_SCALE, min(_LEAST_SIDE, 2 * longer)))]
        while (side := max(levels[-1].shape[:2]) / 2) >= _COARSEST_SIDE:
            levels.append(_scaled(levels[-1], side))
        turned = levels if finest_turned else levels[1::2]
        for turn, chosen in enumerate((levels, turned, turned, turned)):
            cells = [self._level(level, longer / max(level.shape[:2]), turn) for level in chosen]
            yield from (_Candidate(*one, turned=turn > 0) for one in _merged(cells))

    def _at_edges(self, image: np.ndarray) -> Iterator[_Candidate]:
        cells, level = [], image
        for side in _MIRRORED_SIDES:
            level, zoom = _scaled(level, side), max(image.shape[:2]) / side
            wider = _framed(level, _MIRRORED_RIM, cv2.BORDER_REFLECT)
            scores, squares = self._level(wider, zoom, 0)
            squares[:, :2] -= _MIRRORED_RIM * zoom
            cells.append((scores, squares))
        cut = (one for one in _merged(cells) if _is_cut(one.square, image))
        return (_Candidate(*one, mirrored=True) for one in cut)

    def _level(self, level: np.ndarray, zoom: float, turn: int) -> Cells:
        """One scale, seen after `turn` quarter turns. Squares are in the whole picture's pixels."""
        step = _TILE - _LARGEST_FACE
        starts = (range(0, max(side - _LARGEST_FACE, 1), step) for side in level.shape[:2])
        cells = []
        for top, left in product(*starts):
            tile = level[top : top + _TILE, left : left + _TILE]
            padded, corner = pad_for_network(_framed(tile, _RIM, cv2.BORDER_CONSTANT))
            view = np.ascontiguousarray(np.rot90(padded, turn))
            scores, squares = self.cells(view, _LEAST_TURNED if turn else HINT)
            places = (squares[:, :2] @ (1, 1j) - _middle(view)) * 1j**turn + _middle(padded)
            places += complex(left - corner[0] - _RIM, top - corner[1] - _RIM)
            sides, tilts = squares[:, 2], squares[:, 3] + turn * math.pi / 2
            placed = np.column_stack([places.real * zoom, places.imag * zoom, sides * zoom, tilts])
            cells.append((scores[sides < _LARGEST_FACE], placed[sides < _LARGEST_FACE]))
        return _joined(cells)

    def _score(self, image: np.ndarray, candidate: _Candidate) -> float:
        """The mean of the candidate's own score and those of the closer views."""
        face, total = candidate.square, candidate.score
        border = cv2.BORDER_REFLECT if candidate.mirrored else cv2.BORDER_CONSTANT
        for number, side in enumerate(_FACES_IN_VIEW):
            view = crop(image, face._replace(side=face.side * _VIEW / side), _VIEW, border)
            # The network is not symmetric, so a mirror image is a second opinion.
            scores, squares = self.cells(cv2.flip(view, 1) if number else view, HINT / 2)
            centred = np.hypot(*(squares[:, :2] - _VIEW / 2).T) < side * 0.4
            same = centred & (np.abs(np.log(squares[:, 2] / side)) < 0.5)
            total += float(scores[same].max(initial=0))
            if total / (number + 2) < HINT:
                break
        return total / (len(_FACES_IN_VIEW) + 1)


def echoes(face: Square, other: Square) -> bool:
    """Whether `other` may be the same head. The detector also fires on a head and shoulders."""
    shift = math.hypot(face.x - other.x, face.y - other.y)
    return _holds(face, other) or (shift < 0.45 * other.side and other.side < 4 * face.side)


def _holds(face: Square, other: Square) -> bool:
    """Whether hiding `face` hides `other` too."""
    shift = math.hypot(face.x - other.x, face.y - other.y)
    return shift + other.side / 2 < face.side * 0.9


def _is_cut(face: Square, image: np.ndarray) -> bool:
    """Whether an edge of the picture runs through a face."""
    height, width = image.shape[:2]
    return abs(min(face.x, face.y, width - face.x, height - face.y)) < face.side * 0.4


def _scaled(image: np.ndarray, longer_side: float) -> np.ndarray:
    scale = longer_side / max(image.shape[:2])
    return resize(image, *(max(round(side * scale), 1) for side in image.shape[1::-1]))


def _framed(image: np.ndarray, rim: int, border: int) -> np.ndarray:
    return cv2.copyMakeBorder(image, rim, rim, rim, rim, border)


def _middle(image: np.ndarray) -> complex:
    return complex(image.shape[1], image.shape[0]) / 2


def _joined(cells: list[Cells]) -> Cells:
    return np.concatenate([one[0] for one in cells]), np.concatenate([one[1] for one in cells])


def _merged(cells: list[Cells]) -> list[Detection]:
    return merge_overlapping(*_joined(cells)) if cells else []
