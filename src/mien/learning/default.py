"""Train the default method: kernel ridge regression on the views that tell the labels apart.

Other people's resting faces are a class of their own, which stands for "none of these".
"""

import numpy as np

from mien.classify.default import (
    VIEW_OF,
    VIEWS,
    DefaultDecider,
    DefaultFeatures,
    shipped_views,
)
from mien.learning.method import Method

# How much each view counts before the samples have their say.
_PRIORS = {"expression": 2, "parts": 1, "units": 0.7, "surface": 1, "texture": 1}
_PRIORS |= {"lids": 0.3, "gaze": 0.3, "head": 0.1, "signs": 0}
_USUAL_SCATTER, _USUAL_SAMPLES = 0.5, 10
_LEAST_SPREAD = 0.02
_BUMP_WIDTH = 2.0
_RIDGE = 0.2
_MOST_BUMPS = 800

_ACTED = 3.0  # Standard deviations from rest, in the sign that is furthest.
_JOINING_SHARE = 0.1  # Of a label's weight.
_FOLDS = 5
_SHARPNESSES = np.geomspace(4, 25, 30)
_USUAL_SHARPNESS = 8.0
# A face is unlike the taught ones if its best score is under a share of what nearly all of theirs
# reach. The limits allow for samples that are all from one sitting.
_FLOOR_SHARE, _FLOORS = 0.6, (0.1, 0.33)


def default_method() -> Method:
    """The method that needs no choosing."""
    return Method("default", DefaultFeatures(), train_default, resting_labels)


def _usual_signs(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    signs = features[:, -VIEWS["signs"] :]
    return np.array([np.median(signs[labels == one], axis=0) for one in range(labels.max() + 1)])


def resting_labels(features: np.ndarray, labels: np.ndarray) -> list[int]:
    """The labels whose usual face does nothing that a resting face does not."""
    return np.flatnonzero(np.abs(_usual_signs(features, labels)).max(axis=1) < _ACTED).tolist()


def _resting_faces(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """mien's own, without those that are half way to a label, such as a turned head."""
    faces = shipped_views()["resting"]
    for usual in _usual_signs(features, labels):
        if abs(usual[sign := np.abs(usual).argmax()]) >= _ACTED:
            faces = faces[faces[:, sign - VIEWS["signs"]] / usual[sign] < 0.5]
    return faces


def train_default(features: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> DefaultDecider:
    """If one label is a face at rest, the resting faces join it. If several are, they stay out."""
    count, folds, taught = labels.max() + 1, _folds(labels, groups), np.bincount(labels)
    weights, at_rest = taught.mean() / taught[labels], resting_labels(features, labels)
    if len(at_rest) < 2 and len(faces := _resting_faces(features, labels)):
        label, share = (at_rest[0], _JOINING_SHARE) if at_rest else (count, 1)
        features = np.concatenate([features, faces])
        labels = np.append(labels, np.full(len(faces), label))
        weights = np.append(weights, np.full(len(faces), share * taught.mean() / len(faces)))
    scales = _scales(features, labels)
    points = (features * scales).astype(float)
    centres = points[_spread_over(labels)].astype(np.float16)

    bumps, penalty = _bumps(points, centres), _RIDGE * _bumps(centres.astype(float), centres)
    penalty += 1e-7 * np.eye(len(centres))  # Two samples may be the same.
    weighted, targets = bumps.T * weights, np.eye(count + 1)[labels]
    gram, moments = weighted @ bumps + penalty, weighted @ targets
    scores, tested = np.zeros((len(labels), count + 1)), np.zeros(len(labels), bool)
    for rows in folds:
        left_out = weighted[:, rows]
        heights = np.linalg.solve(gram - left_out @ bumps[rows], moments - left_out @ targets[rows])
        scores[rows] = bumps[rows] @ heights
        tested[rows] = (np.bincount(labels[rows], minlength=count) < taught)[labels[rows]]
    sharpness, floor = _calibrated(scores[tested, :count], labels[tested], weights[tested])
    return DefaultDecider(
        scales,
        centres,
        (np.linalg.solve(gram, moments) * sharpness).astype(np.float32),
        np.array(floor * sharpness),
    )


def _scales(features: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """A view counts by the spread of the labels in it over their scatter: Fisher's ratio."""
    sizes = np.bincount(labels)
    means = np.array([features[labels == label].mean(axis=0) for label in range(len(sizes))])
    scatter = np.bincount(VIEW_OF, ((features - means[labels]) ** 2).sum(axis=0))
    scatter = (scatter + _USUAL_SAMPLES * _USUAL_SCATTER) / (sum(sizes - 1) + _USUAL_SAMPLES)
    by_chance = scatter * np.mean(1 / sizes) * (1 - 1 / len(sizes))
    spread = np.maximum(np.bincount(VIEW_OF, means.var(axis=0)) - by_chance, 0) + _LEAST_SPREAD
    shares = spread / scatter * [_PRIORS[view] for view in VIEWS]
    return np.sqrt(shares / shares.sum() / _BUMP_WIDTH)[VIEW_OF].astype(np.float32)


def _spread_over(labels: np.ndarray) -> np.ndarray:
    """The samples that get a bump: every one, or as many of each label as there is room for."""
    turns, random = np.zeros(len(labels)), np.random.default_rng(0)
    for label, size in enumerate(np.bincount(labels)):
        turns[labels == label] = random.permutation(size)
    return np.argsort(turns, kind="stable")[:_MOST_BUMPS]


def _bumps(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist

    return np.exp(-cdist(points, centres.astype(float), "sqeuclidean"))


def _folds(labels: np.ndarray, groups: np.ndarray) -> list[np.ndarray]:
    """Groups take turns, in the order of their labels, so each fold has its share of each."""
    _, firsts, members = np.unique(groups, return_index=True, return_inverse=True)
    turns = np.argsort(np.argsort(labels[firsts], kind="stable")) % _FOLDS
    return [np.flatnonzero(turns[members] == fold) for fold in np.unique(turns)]


def _calibrated(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The scores' sharpness and floor, from samples that were scored without their own group."""
    if not len(labels):
        return _USUAL_SHARPNESS, _FLOORS[0]
    logits = _SHARPNESSES[:, None, None] * scores
    surprise = np.log(np.exp(logits).sum(axis=2)) - logits[:, np.arange(len(labels)), labels]
    # A few samples that are all told apart are no reason to be certain.
    doubt = 2 * np.log(_SHARPNESSES / _USUAL_SHARPNESS) ** 2
    floor = np.clip(_FLOOR_SHARE * np.quantile(scores.max(axis=1), 0.05), *_FLOORS)
    return float(_SHARPNESSES[np.argmin(surprise @ weights + doubt)]), float(floor)
