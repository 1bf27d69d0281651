"""Train the last layer on a frozen network's features."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from mien.classify.heads import LinearDecider

_PENALTY = 100.0


def fit_head(features: np.ndarray, labels: np.ndarray) -> LinearDecider:
    """A logistic regression, on features whose whole variance is brought to 1."""
    mean = features.mean(axis=0)
    spread = float(np.sqrt(features.var(axis=0).sum())) or 1.0
    regression = LogisticRegression(C=_PENALTY, max_iter=500)
    regression.fit((features - mean) / spread, labels)
    weights = regression.coef_.astype(float) / spread
    offsets = regression.intercept_ - weights @ mean
    if len(weights) == 1:  # Two labels get one row: the second against the first.
        weights, offsets = np.pad(weights, ((1, 0), (0, 0))), np.pad(offsets, (1, 0))
    return LinearDecider(np.array(1.0), weights, offsets)
