"""Every kind of part that a classifier's file may name."""

from mien.classify.default import DefaultDecider, DefaultFeatures
from mien.classify.eye_features import EyeBandFeatures, EyeSiftFeatures
from mien.classify.heads import LinearDecider, NetworkDecider
from mien.classify.neighbours import HistogramDecider, SubspaceDecider
from mien.classify.parts import Decider, Features
from mien.classify.pixel_features import GreyFaceFeatures, NetworkFeatures, PatternFeatures
from mien.classify.point_features import LandmarkFeatures, SignatureFeatures
from mien.classify.svm import SvmDecider

_FEATURES: tuple[type[Features], ...] = (
    DefaultFeatures,
    SignatureFeatures,
    LandmarkFeatures,
    GreyFaceFeatures,
    PatternFeatures,
    NetworkFeatures,
    EyeBandFeatures,
    EyeSiftFeatures,
)
_DECIDERS: tuple[type[Decider], ...] = (
    DefaultDecider,
    SvmDecider,
    SubspaceDecider,
    HistogramDecider,
    LinearDecider,
    NetworkDecider,
)

FEATURES = {features.kind: features for features in _FEATURES}
DECIDERS = {decider.kind: decider for decider in _DECIDERS}
