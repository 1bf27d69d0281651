"""Deciders that give a face the label of the nearest taught one."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from mien.classify.scoring import Scorer

_NO_DISTANCE = 1e-6
_BINS_AT_ONCE = 128


def _nearness(distances: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Of each label's nearest sample. Only ratios of distances count, so their unit does not."""
    nearest = np.minimum.reduceat(distances, counts.cumsum() - counts)
    return -np.log(np.maximum(nearest.astype(float), _NO_DISTANCE))


@dataclass(frozen=True, eq=False)
class SubspaceDecider(Scorer):
    """Euclidean distance along a few axes: the eigenfaces or the Fisherfaces."""

    kind: ClassVar[str] = "subspace-neighbour-1"

    mean: np.ndarray  # (features,)
    axes: np.ndarray  # (axes, features)
    taught: np.ndarray  # (samples, axes), sorted by label
    counts: np.ndarray  # (labels,), how many of the samples each label has

    def scores(self, row: np.ndarray) -> np.ndarray:
        place = self.axes @ (row - self.mean)
        return _nearness(np.linalg.norm(self.taught - place, axis=1), self.counts)


@dataclass(frozen=True, eq=False)
class HistogramDecider(Scorer):
    """The chi-square distance between histograms of whole counts."""

    kind: ClassVar[str] = "histogram-neighbour-1"

    taught: np.ndarray  # (bins, samples), sorted by label
    counts: np.ndarray  # (labels,), how many of the samples each label has

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.taught.sum(axis=0, dtype=float)

    def scores(self, row: np.ndarray) -> np.ndarray:
        # (a - b)² / (a + b) is a + b - 4ab / (a + b), and most bins have no such last term.
        distances, filled = self._totals + row.sum(), np.flatnonzero(row)
        for start in range(0, len(filled), _BINS_AT_ONCE):
            bins = filled[start : start + _BINS_AT_ONCE]
            ours, theirs = row[bins].astype(np.float32), self.taught[bins].astype(np.float32)
            theirs /= theirs + ours[:, None]
            distances -= 4 * (ours @ theirs)
        return _nearness(distances, self.counts)
