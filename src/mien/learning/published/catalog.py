"""Which features and which estimator make each published method."""

from importlib.util import find_spec

from mien.classify.eye_features import EyeBandFeatures, EyeSiftFeatures
from mien.classify.pixel_features import GreyFaceFeatures, PatternFeatures
from mien.classify.point_features import LandmarkFeatures, SignatureFeatures
from mien.core.errors import SettingsError
from mien.learning.method import Method
from mien.learning.published.head import fit_head
from mien.learning.published.neighbours import fit_eigenfaces, fit_fisherfaces, fit_patterns
from mien.learning.published.sharpness import calibrated
from mien.learning.published.svm import fit_svm

_WITHOUT_TORCH = (
    Method("signature-svm", SignatureFeatures(), calibrated(fit_svm)),
    Method("landmarks-svm", LandmarkFeatures(), calibrated(fit_svm)),
    Method("fisherfaces", GreyFaceFeatures(), calibrated(fit_fisherfaces)),
    Method("eigenfaces", GreyFaceFeatures(), calibrated(fit_eigenfaces)),
    Method("lbp", PatternFeatures(), calibrated(fit_patterns)),
    Method("eyes-svm", EyeBandFeatures(), calibrated(fit_svm)),
    Method("eyes-sift", EyeSiftFeatures(), calibrated(fit_svm)),
)


def published_method(name: str, network: str | None) -> Method:
    if name == "eyes-cnn":
        _require(name, "torch")
        from mien.learning.published.eyes_cnn import train_eyes_cnn

        return Method(name, EyeBandFeatures(), train_eyes_cnn)
    if name == "pretrained-cnn":
        _require(name, "torch", "transformers")
        from mien.learning.published.frozen_network import DEFAULT_NETWORK, network_features

        return Method(name, network_features(network or DEFAULT_NETWORK), calibrated(fit_head))
    return next(method for method in _WITHOUT_TORCH if method.name == name)


def _require(method: str, *packages: str) -> None:
    if not all(map(find_spec, packages)):
        raise SettingsError(
            f"training {method} needs PyTorch and the rest of mien's `train` extra; "
            'in mien\'s folder, run: pip install ".[train]"'
        )
