"""Train the constrained local model's patch experts on faces with known landmarks."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from mien.core.schemes import MIRROR_66
from mien.geometry.crops import Square, crop
from mien.learning.extraction import Progress
from mien.tracking.clm.experts import VIEWS, Experts, window_offsets
from mien.tracking.clm.patches import FACE_PIXELS, LENGTH, Canvas
from mien.tracking.clm.shapes import nearest_shape

_SIZE, _MARGIN = 160, 1.9  # Of the piece that is kept of each photo.
_VIEW_REACH = 19.0  # Degrees. The views overlap, as a fit may choose the wrong one.
_FEWEST_IN_VIEW = 20
_CANVASES = 3000  # For each scale and view, however many photos there are.
_WRONG_PLACES = 7  # For each right one.
_WINDOW = 11
_SHRINKAGE = 30.0


class Example(NamedTuple):
    """A small picture of a face, its 66 landmarks, and what the shape model makes of them."""

    image: np.ndarray
    points: np.ndarray
    square: Square
    yaw: float
    side: float  # In the pixels of the photo that it came from.
    misfit: float  # The mean distance of the points from the model's, as a share of the side.

    def mirrored(self) -> "Example":
        """The same face in a mirror."""
        x, y, side, tilt = self.square
        points = self.points[MIRROR_66] * (-1, 1) + (_SIZE, 0)
        square = Square(_SIZE - x, y, side, -tilt)
        return Example(cv2.flip(self.image, 1), points, square, -self.yaw, self.side, self.misfit)


def example_of(image: np.ndarray, points: np.ndarray) -> Example:
    """Keep only what training needs of an RGB photo, so that thousands fit in memory."""
    shape = nearest_shape(points)
    window = shape.square._replace(side=shape.square.side * _MARGIN)
    inside = cv2.transform(points[None], cv2.invertAffineTransform(window.matrix(_SIZE)))[0]
    square = Square(_SIZE / 2, _SIZE / 2, _SIZE / _MARGIN)
    piece = crop(image, window, _SIZE, cv2.BORDER_REPLICATE)
    # Points with left and right exchanged fit too, as a head that is seen from behind.
    misfit = np.hypot(*(shape.points - points).T).mean() / shape.square.side
    misfit += abs(shape.yaw) > 90
    return Example(piece, inside, square, shape.yaw, shape.square.side, misfit)


def shaken(square: Square, amount: float, random: np.random.Generator) -> Square:
    """A square that is off by about `amount` of its side, and as much in size and tilt."""
    x, y, growth, turn = random.normal(0, amount, 4).tolist()
    side = square.side
    return Square(square.x + x * side, square.y + y * side, side * (1 + growth), square.tilt + turn)


def train_experts(
    examples: Sequence[Example], random: np.random.Generator, progress: Progress | None
) -> Experts:
    """Experts whose check passes every fit."""
    trained = []
    for scale in range(len(FACE_PIXELS)):
        for yaw in VIEWS:
            trained.append(_train_view(_suited(examples, scale, yaw), scale, random))
            if progress:
                progress(len(trained), len(FACE_PIXELS) * len(VIEWS))
    both = np.array(trained, np.float32).reshape(len(FACE_PIXELS), len(VIEWS), 66, LENGTH + 2)
    weights = np.ascontiguousarray(both[..., :LENGTH])
    return Experts(weights, both[..., -2], both[..., -1], np.eye(67)[-1])


def _suited(examples: Sequence[Example], scale: int, yaw: float) -> list[Example]:
    """Those near a view, and sharp enough for the scale; or else the nearest there are."""
    sharp = [one for one in examples if one.side >= FACE_PIXELS[scale] * 0.8]
    pool = sharp if len(sharp) >= len(examples) / 10 else examples
    ranked = sorted(pool, key=lambda one: abs(one.yaw - yaw))
    return ranked[: max(sum(abs(one.yaw - yaw) < _VIEW_REACH for one in pool), _FEWEST_IN_VIEW)]


def _train_view(examples: list[Example], scale: int, random: np.random.Generator) -> np.ndarray:
    """For each landmark: its weights, its bias and its spread."""
    count = min(_CANVASES, len(examples) * 12)
    cells = window_offsets(_WINDOW)
    wrong = cells[np.hypot(*cells.T) > 1.2]
    nearness = 1 / np.hypot(*wrong.T)  # Near misses teach the most.
    patches = np.empty((66, count, 1 + _WRONG_PLACES, LENGTH), np.float16)
    misses = np.empty((66, count, 1 + _WRONG_PLACES))
    for row, index in enumerate(np.resize(random.permutation(len(examples)), count)):
        example = examples[index]
        canvas = Canvas(example.image, shaken(example.square, 0.08 / (scale + 1), random), scale)
        truth = canvas.place(example.points)
        offsets = random.choice(wrong, 1 + _WRONG_PLACES, p=nearness / nearness.sum())
        offsets[0] = 0
        centres = np.rint(truth).astype(int)[:, None] + offsets
        patches[:, row] = canvas.patches(centres)
        misses[:, row] = ((centres - truth[:, None]) ** 2).sum(axis=2)
    return np.array([_train_one(*landmark) for landmark in zip(patches, misses, strict=True)])


def _train_one(patches: np.ndarray, misses: np.ndarray) -> np.ndarray:
    rows = patches.reshape(-1, LENGTH).astype(np.float32)
    is_right = np.arange(len(rows)) % patches.shape[1] == 0
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(C=1 / _SHRINKAGE, solver="newton-cholesky", max_iter=4, tol=1e-3)
        model.fit(rows, is_right)
    chances = model.predict_proba(rows)[:, 1].reshape(misses.shape) + 1e-9
    spread = np.sqrt(((chances * misses).sum(axis=1) / chances.sum(axis=1)).mean() / 2)
    return np.r_[model.coef_[0], model.intercept_, spread]
