"""How the face looks, in FER+'s eight classes, and whether it smiles."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.core.settings import Settings
from mien.measures.calibration import Calibration
from mien.measures.scores import LogitSmoother, logit, sigmoid
from mien.models.network import shipped_network

CLASSES = ("neutral", "happiness", "surprise", "sadness", "anger", "disgust", "fear", "contempt")
FEATURE_COUNT = 256

EXPRESSION = Field(
    "expression",
    (len(CLASSES),),
    "The likeliest class, then each one's probability.",
    tuple(f"expression_{name}" for name in CLASSES),
    named=True,
    labelled=True,
)
SMILE = Field("smile", (), "The probability that the face smiles.", ("smile",))
FEATURES = Field(
    "expression_features", (FEATURE_COUNT,), "The expression network's last hidden layer."
)

# On a calibrated person's resting face, nothing is likelier than this beside neutral.
_RESTING_ODDS = 0.02


class Expression:
    needs = ("pixel_features", "pixel_logits", "surface", "unit_logits", "calibrated")
    adds = (EXPRESSION, SMILE, FEATURES)

    def __init__(self, settings: Settings, calibration: Calibration | None) -> None:
        self._smooth = LogitSmoother(settings.smooth)
        self._excess = np.zeros(len(CLASSES) + 1)
        if calibration:
            resting = np.log(np.maximum(calibration.values(EXPRESSION), 1e-9))
            odds = np.append(resting - resting[0], logit(calibration.values(SMILE)))
            self._excess[1:] = np.maximum(odds[1:] - np.log(_RESTING_ODDS), 0)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        inputs = (batch.values[name] for name in ("pixel_logits", "surface", "unit_logits"))
        hidden, logits = shipped_network("expression")(*inputs)
        logits = self._smooth(logits, batch) - batch.values["calibrated"][:, None] * self._excess
        odds = np.exp(logits[:, :-1])
        return {
            "expression": odds / odds.sum(axis=1, keepdims=True),
            "smile": sigmoid(logits[:, -1]),
            "expression_features": np.concatenate([batch.values["pixel_features"], hidden], axis=1),
        }
