"""Turn the scores of the published estimators into probabilities, without moving their choice."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np


def softmax(scores: np.ndarray) -> np.ndarray:
    """Along the last axis."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Scorer(ABC):
    """A decider that always picks a label. It takes faces one by one, so none sways another."""

    kind: ClassVar[str]

    sharpness: np.ndarray  # How much the log odds grow with each unit of score.

    @abstractmethod
    def scores(self, row: np.ndarray) -> np.ndarray:
        """A number for each label, highest for the one that the method picks."""

    def __call__(self, features: np.ndarray) -> np.ndarray:
        return np.array([softmax(self.sharpness * self.scores(row)) for row in features])
