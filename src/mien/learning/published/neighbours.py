"""Train Eigenfaces, Fisherfaces and the matcher of local binary patterns."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mien.classify.neighbours import HistogramDecider, SubspaceDecider

_MOST_COMPONENTS = 150
# With all n - c components, LDA finds axes on which each label's samples coincide by chance.
_SAMPLES_FOR_A_COMPONENT = 3
_FISHER_SHARPNESS, _EIGEN_SHARPNESS, _PATTERN_SHARPNESS = 5.0, 15.0, 60.0


def fit_eigenfaces(faces: np.ndarray, labels: np.ndarray) -> SubspaceDecider:
    pca, places = _principal(faces, min(len(faces) - 1, _MOST_COMPONENTS))
    return _decider(_EIGEN_SHARPNESS, pca.mean_, pca.components_, places, labels)


def fit_fisherfaces(
    faces: np.ndarray, labels: np.ndarray, components: int | None = None
) -> SubspaceDecider:
    """Too few samples to show how a label varies leave LDA nothing to do, and give Eigenfaces."""
    count = int(labels.max()) + 1
    spare = len({face.tobytes() for face in faces}) - count
    if spare < count:
        return fit_eigenfaces(faces, labels)
    if components is None:
        components = max(min(spare // _SAMPLES_FOR_A_COMPONENT, _MOST_COMPONENTS), count)
    pca, places = _principal(faces, components)
    lda = LinearDiscriminantAnalysis().fit(places.astype(float), labels)
    turn = lda.scalings_[:, : count - 1]
    return _decider(_FISHER_SHARPNESS, pca.mean_, turn.T @ pca.components_, places @ turn, labels)


def fit_patterns(histograms: np.ndarray, labels: np.ndarray) -> HistogramDecider:
    taught = np.ascontiguousarray(histograms[labels.argsort(kind="stable")].T)
    return HistogramDecider(np.array(_PATTERN_SHARPNESS), taught, np.bincount(labels))


def _principal(faces: np.ndarray, components: int) -> tuple[PCA, np.ndarray]:
    pixels = faces.astype(np.float32)
    components = min(components, pixels.shape[1])
    # Copies of one picture have no variance to share out.
    with np.errstate(invalid="ignore"):
        pca = PCA(components, svd_solver="randomized", random_state=0).fit(pixels)
    return pca, (pixels - pca.mean_) @ pca.components_.T


def _decider(
    sharpness: float, mean: np.ndarray, axes: np.ndarray, places: np.ndarray, labels: np.ndarray
) -> SubspaceDecider:
    taught = places[labels.argsort(kind="stable")].astype(np.float32)
    axes = np.ascontiguousarray(axes, np.float32)
    return SubspaceDecider(np.array(sharpness), mean, axes, taught, np.bincount(labels))
