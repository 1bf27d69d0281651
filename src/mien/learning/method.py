"""What a method is: a choice of features and a choice of estimator."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mien.classify.parts import Decider, Features

# From features, labels counted from 0 (each present), and `Samples.groups`.
Trainer = Callable[[np.ndarray, np.ndarray, np.ndarray], Decider]


@dataclass(frozen=True)
class Method:
    """Training is seeded, so the same samples give the same decider."""

    name: str
    features: Features
    train: Trainer
    resting: Callable[[np.ndarray, np.ndarray], list[int]] | None = None
    """If the method can tell: which labels look like a face at rest."""
