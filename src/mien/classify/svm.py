"""A trained one-against-one support vector machine with a Gaussian kernel."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from mien.classify.scoring import Scorer

_LEAD = 1e-3


@dataclass(frozen=True, eq=False)
class SvmDecider(Scorer):
    """The arrays are laid out as in LIBSVM."""

    kind: ClassVar[str] = "svm-1"

    vectors: np.ndarray  # (vectors, features), sorted by label
    counts: np.ndarray  # (labels,), how many of the vectors each label has
    weights: np.ndarray  # (labels - 1, vectors), against each of the other labels
    offsets: np.ndarray  # (pairs,), for (0, 1), (0, 2), ... (1, 2), ...
    gamma: np.ndarray

    @cached_property
    def _centred(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Around their centre, distances through dot products lose no precision."""
        centre = self.vectors.mean(axis=0).astype(np.float32)
        vectors = self.vectors.astype(np.float32) - centre
        return centre, vectors, np.square(vectors).sum(axis=1, dtype=float)

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, ...]:
        return np.triu_indices(len(self.counts), 1)

    def margins(self, row: np.ndarray) -> np.ndarray:
        """For each pair of labels, how far the first is ahead."""
        centre, vectors, squares = self._centred
        row = row.astype(np.float32) - centre
        kernel = np.exp(-self.gamma * (squares - 2 * (vectors @ row) + row @ row))
        pulls = np.add.reduceat(self.weights * kernel, self.counts.cumsum() - self.counts, axis=1)
        first, second = self._pairs
        return pulls[second - 1, first] + pulls[first, second] + self.offsets

    def scores(self, row: np.ndarray) -> np.ndarray:
        """Each label's margin against its strongest rival."""
        margins, (first, second) = self.margins(row), self._pairs
        duels = np.full((len(self.counts),) * 2, np.inf)
        duels[first, second], duels[second, first] = margins, -margins
        scores = duels.min(axis=1)
        # Where every label loses to some other, the votes still decide.
        winner = np.bincount(np.where(margins > 0, first, second)).argmax()
        scores[winner] = scores.max() + _LEAD
        return scores
