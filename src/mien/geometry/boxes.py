"""Boxes as (left, top, right, bottom) along the last axis."""

import numpy as np


def box_around(points: np.ndarray) -> np.ndarray:
    """The upright box around points (..., n, 2 or 3)."""
    flat = np.ascontiguousarray(points[..., :2].swapaxes(-1, -2))  # Rows reduce much faster.
    return np.concatenate([flat.min(axis=-1), flat.max(axis=-1)], axis=-1)


def overlap(box: np.ndarray, others: np.ndarray) -> np.ndarray:
    """What `box` shares with each of `others` (n, 4), as a part of the smaller box: 0 to 1."""
    sides = np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    areas = np.prod(others[:, 2:] - others[:, :2], axis=1)
    smaller = np.minimum(areas, np.prod(box[2:] - box[:2]))
    return np.prod(np.maximum(sides, 0), axis=1) / np.maximum(smaller, 1e-9)
