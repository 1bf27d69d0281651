"""Distances on the pose-free surface, each within one part of the face, and both sides averaged."""

from pathlib import Path

import numpy as np

from training.mirror import mirrored

X, Y, Z = range(3)
_EYE_CORNERS, _NOSE_BASE, _WINGS = [33, 133], [2], [64, 98, 48]
_UPPER_LID, _LOWER_LID = [160, 159, 158], [144, 145, 153]

# Along one axis, the mean of the first vertices less the mean of the second. y grows downwards.
DISTANCES = {
    "inner brow height": (Y, _EYE_CORNERS, [107, 55]),
    "middle brow height": (Y, _EYE_CORNERS, [105, 52]),
    "outer brow height": (Y, _EYE_CORNERS, [70, 63, 46, 53]),
    "gap between the brows": (X, [336, 285], [107, 55]),
    "upper lid above the pupil": (Y, [468], [159]),
    "lower lid height": (Y, _EYE_CORNERS, _LOWER_LID),
    "eye opening": (Y, _LOWER_LID, _UPPER_LID),
    "cheek height": (Y, _EYE_CORNERS, [118, 119, 101, 50]),
    "nose width": (X, [294, 327, 278], _WINGS),
    "nostril height": (Y, _NOSE_BASE, _WINGS),
    "nose to upper lip": (Y, [39, 37, 0], _NOSE_BASE),
    "mouth width": (X, [291], [61]),
    "lower lip width": (X, [321, 405, 318], [91, 181, 88]),
    "corners above the lips": (Y, [13, 14], [61]),
    "gap between the lips": (Y, [14], [13]),
    "lip thickness": (Y, [13, 17], [0, 14]),
    "nose to lower lip": (Y, [17], _NOSE_BASE),
    "nose to chin": (Y, [152], _NOSE_BASE),
    "lower lip depth": (Z, [17, 14], [0]),
}


def distance_matrix(root: Path) -> np.ndarray:
    """(1434, distances): a flattened surface times this gives every distance, in mm."""
    weights = np.zeros((len(DISTANCES), 478, 3))
    for row, (axis, first, second) in zip(weights, DISTANCES.values(), strict=True):
        row[first, axis] += 1 / len(first)
        row[second, axis] -= 1 / len(second)
    return ((weights + mirrored(weights, root)) / 2).reshape(len(weights), -1).T
