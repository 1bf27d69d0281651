"""Find faces of any size with the full-range BlazeFace network.

The network is all convolutions, so it takes a picture of any size. It finds faces from about 10 to
100 pixels wide, so a picture is searched at several scales, each a quarter of the one before.
"""

import math

import cv2
import numpy as np

from mien.geometry.boxes import overlap
from mien.geometry.crops import Square, crop, resize, tilt_of
from mien.models.catalog import DETECTOR
from mien.models.network import stored_network
from mien.tracking.roles import Detection

_CELL = 4
_SIDE_MULTIPLE = 32
_LEVEL_STEP = 4
_LARGEST_FACE = 80  # Pixels at the network's input; larger faces are left to the next scale.
_FINE_SCALE = 0.3  # Brings a face of 40 pixels to 12.
_CLOSE_SIZE = 96

# Low, because each candidate is checked by the mesh or by a closer look.
_CANDIDATE_SCORE = 0.3
_SAME_FACE_OVERLAP = 0.5

_HINT_SCORE = 0.2
_SMALL_FACE = 22
_CROWD = 4
_CROWD_ZOOM = 5 / 3


class Blaze:
    """A `Detector`."""

    sees_profiles = True

    def __init__(self) -> None:
        self._network = stored_network(DETECTOR, "detector", any_size=True)

    def search_photo(self, image: np.ndarray) -> list[Detection]:
        """Faces from 25 pixels wide in a small photo, and from 40 in a large one."""
        longer = max(image.shape[:2])
        finest = max(longer * _FINE_SCALE, min(longer / 2, 384), 96)
        return self._search(image, min(finest, 1280))

    def search_frame(self, image: np.ndarray) -> list[Detection]:
        """Faces from 40 pixels wide in frames up to 1080p."""
        return self._search(image, min(max(max(image.shape[:2]) * _FINE_SCALE, 192), 768))

    def glance(self, image: np.ndarray) -> list[Detection]:
        """Faces from a tenth of the picture's width, cheaply enough for every frame."""
        return merge_overlapping(*self._pyramid(image, 128, _CANDIDATE_SCORE, one_level=True))

    def look_near(self, image: np.ndarray, face: Square) -> list[Detection]:
        window = Square(face.x, face.y, face.side * 3.2)
        scores, squares = self.cells(crop(image, window, _CLOSE_SIZE))
        squares[:, :3] *= window.side / _CLOSE_SIZE
        squares[:, :2] += (window.x - window.side / 2, window.y - window.side / 2)
        return merge_overlapping(scores, squares)

    def score_close_up(self, image: np.ndarray, face: Square) -> float:
        scores, squares = self.cells(crop(image, face._replace(side=face.side * 1.6), _CLOSE_SIZE))
        centred = np.hypot(*(squares[:, :2] - _CLOSE_SIZE / 2).T) < _CLOSE_SIZE / 5
        return float(scores[centred & (squares[:, 2] > _CLOSE_SIZE * 0.4)].max(initial=0))

    def _search(self, image: np.ndarray, longer_side: float) -> list[Detection]:
        scores, squares = self._pyramid(image, longer_side, _HINT_SCORE)
        # Small faces that stand close together drown each other out, and need a finer scale.
        small = squares[:, 2] * longer_side / max(image.shape[:2]) < _SMALL_FACE
        if len(merge_overlapping(scores[small], squares[small])) >= _CROWD:
            scores, squares = self._pyramid(image, longer_side * _CROWD_ZOOM, _CANDIDATE_SCORE)
        return merge_overlapping(
            scores[scores > _CANDIDATE_SCORE], squares[scores > _CANDIDATE_SCORE]
        )

    def _pyramid(
        self, image: np.ndarray, longer_side: float, least_score: float, one_level: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        height, width = image.shape[:2]
        scale = longer_side / max(height, width)
        level = image
        all_scores, all_squares = [], []
        while True:
            size = max(round(width * scale), 1), max(round(height * scale), 1)
            level = resize(level, *size)
            padded, corner = pad_for_network(level)
            scores, squares = self.cells(padded, least_score)
            last = one_level or min(size) <= _LARGEST_FACE * 0.8
            keep = last | (squares[:, 2] <= _LARGEST_FACE)
            squares[:, :2] -= corner
            squares[:, :3] *= (width / size[0], height / size[1], 1 / scale)
            all_scores.append(scores[keep])
            all_squares.append(squares[keep])
            if last:
                return np.concatenate(all_scores), np.concatenate(all_squares)
            scale = max(scale / _LEVEL_STEP, min(48 / min(height, width), 64 / max(height, width)))

    def cells(
        self, image: np.ndarray, least_score: float = _CANDIDATE_SCORE
    ) -> tuple[np.ndarray, np.ndarray]:
        """Scores (n,) and squares (n, 4) of the cells that see a face."""
        logits, offsets = self._network(image[None])
        floor = math.log(least_score / (1 - least_score))
        rows, columns = np.nonzero(logits[0, 0] > floor)
        values = offsets[0, :12, rows, columns].astype(float).T
        (x, y), (width, height), first_eye, second_eye, _, mouth = values.reshape(6, 2, -1)
        squares = np.column_stack(
            [
                x + (columns + 0.5) * _CELL,
                y + (rows + 0.5) * _CELL,
                np.maximum((width + height) / 2, 1),
                tilt_of(second_eye - first_eye, mouth - (first_eye + second_eye) / 2),
            ]
        )
        return 1 / (1 + np.exp(-logits[0, 0, rows, columns])), squares


def pad_for_network(image: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
    """The picture centred on a canvas that the network takes, and its top left corner there."""
    extra_y, extra_x = (max(-side % _SIDE_MULTIPLE, 64 - side) for side in image.shape[:2])
    left, top = extra_x // 2, extra_y // 2
    borders = top, extra_y - top, left, extra_x - left
    return cv2.copyMakeBorder(image, *borders, cv2.BORDER_CONSTANT), (left, top)


def merge_overlapping(scores: np.ndarray, squares: np.ndarray) -> list[Detection]:
    """One detection for each group of overlapping squares: their mean, with the best score."""
    half = squares[:, 2:3] / 2
    boxes = np.hstack([squares[:, :2] - half, squares[:, :2] + half])
    left = np.argsort(-scores, kind="stable")
    detections = []
    while len(left):
        ratio = squares[left, 2] / squares[left[0], 2]
        same = (overlap(boxes[left[0]], boxes[left]) > _SAME_FACE_OVERLAP) & (
            np.abs(np.log(ratio)) < math.log(1.7)
        )
        weights = scores[left[same]] ** 4
        mean = weights @ squares[left[same]] / weights.sum()
        detections.append(Detection(Square(*mean.tolist()), float(scores[left[0]])))
        left = left[~same]
    return detections
