"""Train a method on some samples, and answer for others."""

import warnings
from typing import NamedTuple

import numpy as np

from mien.classify.parts import Decider
from mien.learning.method import Method
from mien.learning.samples import Samples
from mien.learning.splits import Fold, labels_are_people

_LEAST_TO_LABEL = 0.5


class Answers(NamedTuple):
    """Each tested sample's label, its likeliest one, and whether in use it would get none."""

    truth: np.ndarray
    likeliest: np.ndarray
    unlabelled: np.ndarray

    @property
    def accuracy(self) -> float:
        """The share of samples whose likeliest label is their own."""
        return float(np.mean(self.truth == self.likeliest))


def trained(method: Method, samples: Samples, rows: np.ndarray, numbers: np.ndarray) -> Decider:
    """Train on some of the samples, given their labels as numbers from 0."""
    # A method that tunes itself by holding out groups must not hold out a whole label.
    groups = samples.takes if labels_are_people(samples) else samples.groups
    with warnings.catch_warnings():
        # One photo of each of many people is meant, and is no regression problem.
        warnings.filterwarnings("ignore", "The number of unique classes")
        return method.train(samples.features[method.features.kind][rows], numbers, groups[rows])


def run_trial(method: Method, samples: Samples, fold: Fold) -> Answers:
    """A label that the training rows lack is never the answer."""
    features, truth = samples.features[method.features.kind], samples.labels[fold.test]
    taught, numbers = np.unique(samples.labels[fold.train], return_inverse=True)
    if len(taught) == 1:
        chances = np.ones((len(truth), 1))
    else:
        decider = trained(method, samples, fold.train, numbers)
        chances = decider(features[fold.test])
    return Answers(truth, taught[chances.argmax(axis=1)], chances.sum(axis=1) < _LEAST_TO_LABEL)


def pooled(trials: list[Answers]) -> Answers:
    """Several trials' answers as one."""
    return Answers(*map(np.concatenate, zip(*trials, strict=True)))
