"""Weighted Procrustes alignment of point sets."""

from typing import NamedTuple

import numpy as np


class Alignment(NamedTuple):
    """points = scale * shape @ rotation.T + origin, with a row for each point set."""

    rotation: np.ndarray
    scale: np.ndarray
    origin: np.ndarray
    shape: np.ndarray

    def undo(self, points: np.ndarray) -> np.ndarray:
        """Other points (n, k, d) of the same things, in the reference's frame."""
        return (points - self.origin[:, None]) @ (self.rotation / self.scale[:, None, None])


def align(points: np.ndarray, reference: np.ndarray, weights: np.ndarray) -> Alignment:
    """Move, turn and scale each of `points` (n, k, d) onto `reference` (k, d).

    `weights` (k,) sum to 1. The sets must have depth and be of one handedness, as faces are.
    """
    centre = (weights @ points)[:, None]
    reference_centre = weights @ reference
    centred, target = points - centre, reference - reference_centre
    weighted = target * weights[:, None]
    left, strengths, right = np.linalg.svd(centred.transpose(0, 2, 1) @ weighted)
    rotation = left @ right
    scale = strengths.sum(axis=1) / (weighted * target).sum()
    shape = centred @ rotation / scale[:, None, None] + reference_centre
    origin = centre[:, 0] - scale[:, None] * (rotation @ reference_centre)
    return Alignment(rotation, scale, origin, shape)
