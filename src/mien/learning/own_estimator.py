"""Put a user's scikit-learn estimator in the place of a method's own."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mien.core.errors import SettingsError
from mien.learning.method import Method


@dataclass(frozen=True)
class _Fitted:
    """It serves for an evaluation only, since no file can hold it."""

    kind: ClassVar[str] = "scikit-learn"
    estimator: Any
    label_count: int

    def __call__(self, features: np.ndarray) -> np.ndarray:
        if hasattr(self.estimator, "predict_proba"):
            return self.estimator.predict_proba(_flat(features))
        return np.eye(self.label_count)[self.estimator.predict(_flat(features))]


def with_estimator(method: Method, estimator: Any) -> Method:
    """The method's features under `estimator`, which is cloned, and seeded if it has no seed."""
    from sklearn.base import BaseEstimator, clone, is_classifier

    if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
        raise SettingsError(f"expected a scikit-learn classifier such as SVC(), not {estimator!r}")
    unseeded = [
        name
        for name, value in estimator.get_params().items()
        if name.endswith("random_state") and value is None
    ]

    def train(features: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> _Fitted:
        fresh = clone(estimator).set_params(**dict.fromkeys(unseeded, 0))
        return _Fitted(fresh.fit(_flat(features), labels), labels.max() + 1)

    return Method(f"{method.name}+{type(estimator).__name__}", method.features, train)


def _flat(features: np.ndarray) -> np.ndarray:
    return features.reshape(len(features), -1)
