"""Teach mien labels of your own."""

import os
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from mien.classify.model import Model
from mien.core.errors import InputError, SettingsError
from mien.learning.datasets import read_dataset
from mien.learning.extraction import Describer, Progress, extract
from mien.learning.method import Method
from mien.learning.methods import DEFAULT, method_named
from mien.learning.samples import Samples
from mien.learning.trial import trained
from mien.media.photo import as_rgb, read_photo
from mien.pipeline.taught import check_names

Pictures = Sequence[Any]  # Paths of photos, RGB arrays or Pillow images.


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Labels faces as it was taught to. Give it to an `Analyzer`, or use it as in scikit-learn.

    `name` is its column in the table. `network` is for the method `pretrained-cnn`. With `cropped`,
    each picture is one face already.
    """

    def __init__(
        self,
        method: str = DEFAULT,
        *,
        name: str = "taught",
        network: str | None = None,
        cropped: bool = False,
    ) -> None:
        self.method = method
        self.name = name
        self.network = network
        self.cropped = cropped

    @classmethod
    def train(
        cls,
        data: str | os.PathLike[str],
        method: str = DEFAULT,
        *,
        name: str = "taught",
        network: str | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> Self:
        """Learn from a folder for each label, or a CSV. The other keywords are `Analyzer`'s.

        `skipped_` lists the files that gave no face, and `counts_` each label's samples.
        """
        classifier = cls(method, name=name, network=network, cropped=bool(settings.get("cropped")))
        dataset = read_dataset(data)
        labels = classifier._checked(dataset.name, [item.label for item in dataset.items])
        chosen = method_named(method, network)
        samples = extract(dataset, [chosen.features], progress, **settings)
        if lost := sorted(set(labels) - set(samples.labels)):
            paths = {str(item.path) for item in dataset.items if item.label == lost[0]}
            path, reason = next(one for one in samples.skipped if one.path in paths)
            raise InputError(dataset.name, f"has no usable file of {lost[0]!r}: {path} {reason}")
        if samples.skipped and progress is None:
            path, reason = samples.skipped[0]
            message = f"skipped {len(samples.skipped)} of the files (see skipped_): {path} {reason}"
            warnings.warn(message, stacklevel=2)
        return classifier._learn(chosen, samples)

    def fit(self, X: Pictures, y: Sequence[Any], groups: Sequence[Any] | None = None) -> Self:
        """Learn from pictures of one face each. `groups` says who is in each, if that is known."""
        if not len(X) == len(y) == len(X if groups is None else groups):
            raise SettingsError("the pictures, their labels and their groups must be as many")
        for number, label in enumerate(y):
            if pd.isna(label) or not str(label).strip():
                raise SettingsError(f"picture {number} has no label")
        self._checked("the labels", list(map(str, y)))
        chosen = method_named(self.method, self.network)
        features = {chosen.features.kind: self._described(chosen.features, X)}
        takes = np.arange(len(X)).astype(str)
        people = np.full(len(X), "") if groups is None else np.asarray(groups).astype(str)
        return self._learn(
            chosen, Samples(features, np.asarray(y), people, people, takes, takes, [])
        )

    def fit_samples(self, samples: Samples) -> Self:
        """Learn from faces that a `Describer` has already given the method's features."""
        self._checked("the labels", samples.labels.tolist())
        return self._learn(method_named(self.method, self.network), samples)

    def predict_proba(self, X: Pictures) -> np.ndarray:
        """(pictures, classes). What a row lacks of 1 is the chance that no label fits."""
        return self.model.decider(self._described(self.model.features, X))

    def predict(self, X: Pictures) -> np.ndarray:
        """Each picture's likeliest label, as scikit-learn expects: also where none fits."""
        chances = self.predict_proba(X)
        return self.classes_[chances.argmax(axis=1)]

    @property
    def model(self) -> Model:
        """What an `Analyzer` runs."""
        check_is_fitted(self, "model_")
        return replace(self.model_, name=self.name)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file, such as `gestures.mien`. Its stem is the name that it is loaded under."""
        check_names([(Path(path).stem, self.model.labels)])
        self.model.save(path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file from `save` or `mien train`."""
        model = Model.load(path)
        classifier = cls(model.method, name=model.name)
        classifier.model_, classifier.classes_ = model, np.array(model.classes or model.labels)
        return classifier

    def _checked(self, source: str, labels: list[str]) -> tuple[str, ...]:
        distinct = tuple(sorted(set(labels)))
        if len(distinct) < 2:
            found = f"only the label {distinct[0]!r}" if distinct else "no label"
            raise InputError(source, f"has {found}; add another, such as a resting face")
        check_names([(self.name, distinct)])
        return distinct

    def _described(self, features: Any, pictures: Pictures) -> np.ndarray:
        if isinstance(pictures, str | os.PathLike) or not len(pictures):
            raise SettingsError("expected a list of pictures")
        describer, rows = Describer([features], cropped=self.cropped), []
        for number, picture in enumerate(pictures):
            is_path = isinstance(picture, str | os.PathLike)
            image = read_photo(picture) if is_path else as_rgb(picture)
            rows.append(describer.picture(image, picture if is_path else f"picture {number}"))
        return np.array([row[features.kind] for row in rows])

    def _learn(self, method: Method, samples: Samples) -> Self:
        self.classes_, codes = np.unique(samples.labels, return_inverse=True)
        features = samples.features[method.features.kind]
        decider = trained(method, samples, np.arange(len(samples)), codes)
        labels = tuple(map(str, self.classes_))
        classes = tuple(self.classes_.tolist()) if self.classes_.dtype.kind in "biuf" else ()
        self.model_ = Model(self.name, method.name, labels, method.features, decider, classes)
        self.skipped_, self.counts_ = samples.skipped, Counter(samples.labels.tolist())
        self.resting_ = (
            [labels[code] for code in method.resting(features, codes)] if method.resting else []
        )
        return self
