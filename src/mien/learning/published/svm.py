"""Train the support vector machine that four of the methods share."""

import numpy as np
from sklearn.svm import SVC

from mien.classify.svm import SvmDecider

_PENALTY = 10.0
_GAMMA_TIMES_VARIANCE = 0.25
_SHARPNESS = 1.5


def svm_for(features: np.ndarray) -> SVC:
    """Untrained. Each method's features share one unit, so none is scaled against the others."""
    variance = float(features.var(axis=0, dtype=np.float32).sum()) or 1.0
    return SVC(C=_PENALTY, gamma=_GAMMA_TIMES_VARIANCE / variance, decision_function_shape="ovo")


def fit_svm(features: np.ndarray, labels: np.ndarray) -> SvmDecider:
    svm = svm_for(features).fit(features, labels)
    # With two labels, scikit-learn turns LIBSVM's signs around.
    sign = -1 if len(svm.classes_) == 2 else 1
    return SvmDecider(
        sharpness=np.array(_SHARPNESS),
        vectors=features[svm.support_],
        counts=svm.n_support_,
        weights=sign * svm.dual_coef_,
        offsets=sign * svm.intercept_,
        gamma=np.array(svm.gamma),
    )
