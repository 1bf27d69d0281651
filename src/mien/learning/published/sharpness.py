"""Make an estimator as sure as it proves to be on samples that it has not seen."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mien.classify.scoring import Scorer, softmax
from mien.learning.method import Trainer

# One number needs no more, and the trial then costs less than the training itself.
_MOST_TAUGHT, _MOST_TESTED = 1500, 150
_ONE_IN = 4
_LOG_FACTORS = np.linspace(-5, 3, 81)
# Keeps a few easy samples from making it certain of everything. Doubt needs less evidence.
_LOG_SPREADS = np.where(_LOG_FACTORS > 0, 0.5, 2.0)


def calibrated(fit: Callable[[np.ndarray, np.ndarray], Scorer]) -> Trainer:
    """`fit` sets a usual sharpness, which stays where there are no samples to spare."""

    def train(features: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> Scorer:
        scorer = fit(features, labels)
        taught, tested = trial_split(labels, groups)
        if not len(tested):
            # Each label is one group, as when the labels are people. Then samples must do.
            taught, tested = trial_split(labels, np.arange(len(labels)))
        if not len(tested):
            return scorer
        trial = fit(features[taught], labels[taught])
        logits = scorer.sharpness * np.array([trial.scores(row) for row in features[tested]])
        chances = softmax(np.exp(_LOG_FACTORS)[:, None, None] * logits)
        right = chances[:, np.arange(len(tested)), labels[tested]]
        # A wrong label among the samples costs a bounded amount.
        losses = -np.log(right + 1e-4).sum(axis=1) + (_LOG_FACTORS / _LOG_SPREADS) ** 2 / 2
        factor = np.exp(_LOG_FACTORS[losses.argmin()])
        return replace(scorer, sharpness=np.array(scorer.sharpness * factor))

    return train


def trial_split(labels: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows to teach, among them every label, and rows of other groups to test."""
    random = np.random.default_rng(0)
    names, groups = np.unique(groups, return_inverse=True)
    held = (random.permutation(len(names)) % _ONE_IN == 0)[groups]
    held &= np.isin(labels, labels[~held])
    # A group that had to come back for one label is no longer unseen.
    held &= ~np.isin(groups, groups[~held])
    taught, tested = (random.permutation(np.flatnonzero(rows)) for rows in (~held, held))
    one_of_each = taught[np.unique(labels[taught], return_index=True)[1]]
    return np.union1d(taught[:_MOST_TAUGHT], one_of_each), tested[:_MOST_TESTED]
