"""A taught classifier as a stage of the pipeline."""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.series.steadying import TrackSteadier

if TYPE_CHECKING:
    from mien.classify.model import Model

_SECONDS = 0.06


def field_of(name: str, labels: tuple[str, ...]) -> Field:
    """A classifier's columns."""
    about = "The taught label that fits, if one does, then each one's probability."
    columns = tuple(f"{name}_{label}" for label in labels)
    return Field(name, (len(labels),), about, columns, named=True, labelled=True, optional=True)


class Taught:
    def __init__(self, model: "Model", smooth: bool) -> None:
        self.needs = model.features.needs
        self.adds = (field_of(model.name, model.labels),)
        self._model = model
        self._steadier = TrackSteadier(_SECONDS) if smooth else None
        # Classifiers share features that have no arrays of their own.
        features: Any = model.features
        self._key = f"features/{features.kind}/{model.name if fields(features) else ''}"

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        features = batch.values.get(self._key)
        if features is None:
            features = self._model.features(batch)
        chances = self._model.decider(features)
        if self._steadier:
            rows = zip(batch.ids, batch.frames, chances, strict=True)
            chances = np.array([self._steadier.steady(id, at.time, row) for id, at, row in rows])
        return {self._model.name: chances, self._key: features}
