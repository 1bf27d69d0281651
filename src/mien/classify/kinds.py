"""Every kind of part that a classifier's file may name."""

from mien.classify.parts import Decider, Features

_FEATURES: tuple[type[Features], ...] = ()
_DECIDERS: tuple[type[Decider], ...] = ()

FEATURES = {features.kind: features for features in _FEATURES}
DECIDERS = {decider.kind: decider for decider in _DECIDERS}
