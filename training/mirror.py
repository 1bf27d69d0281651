"""Mirror images of meshes."""

from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from mien.core.schemes import MIRROR_66, SCHEMES
from mien.geometry.alignment import align
from training.datasets import Dataset

_FLIP = np.array([-1, 1, 1], np.float32)


def mirrored(meshes: np.ndarray, root: Path) -> np.ndarray:
    """Meshes (n, 478, 3) reflected in x = 0, with left and right vertices swapped."""
    return meshes[:, _partners(root)] * _FLIP


@cache
def _partners(root: Path) -> np.ndarray:
    """Each vertex's opposite, found on the mean smiling face, whose lips are apart."""
    genki = Dataset(root, "genki")
    mean = np.nanmean(genki.meshes()[genki.labels.label == "smile"], axis=0).astype(float)
    known, reflected = SCHEMES[66], mean * _FLIP
    alignment = align(reflected[None, known[MIRROR_66]], mean[known], np.full(66, 1 / 66))
    partners = linear_sum_assignment(
        cdist(mean, alignment.undo(reflected[None])[0], "sqeuclidean")
    )[1]
    assert np.array_equal(partners[partners], np.arange(478))
    assert np.array_equal(partners[known], known[MIRROR_66])
    return partners
