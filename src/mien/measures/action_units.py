"""Estimates of FACS action units, each from its own part of the face."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.core.settings import Settings
from mien.measures.calibration import Calibration
from mien.measures.scores import LogitSmoother, logit, sigmoid
from mien.models.network import shipped_network

UNITS = (1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 18, 20, 23, 24, 25, 26, 43)

ACTION_UNITS = Field.of(
    "action_units", "Estimates, from 0 at rest to 1.", *(f"au{unit:02}" for unit in UNITS)
)
UNIT_LOGITS = Field("unit_logits", (len(UNITS),), "Before smoothing and calibration.")

# A calibration moves a person's resting value here. One that rests far lower is raised only so far,
# or the smallest twitch would read as action.
_RESTING = 0.03
_LARGEST_RISE = 1.0


class ActionUnits:
    needs = ("part_features", "surface", "calibrated")
    adds = (ACTION_UNITS, UNIT_LOGITS)

    def __init__(self, settings: Settings, calibration: Calibration | None) -> None:
        self._smooth = LogitSmoother(settings.smooth)
        self._shift = np.zeros(len(UNITS))
        if calibration:
            shift = logit(_RESTING) - logit(calibration.values(ACTION_UNITS))
            self._shift = np.minimum(shift, _LARGEST_RISE)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        inputs = batch.values["part_features"], batch.values["surface"]
        (logits,) = shipped_network("action_units")(*inputs)
        adjusted = self._smooth(logits, batch) + batch.values["calibrated"][:, None] * self._shift
        return {"action_units": sigmoid(adjusted), "unit_logits": logits}
