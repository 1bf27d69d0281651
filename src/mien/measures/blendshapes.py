"""Blendshape weights under ARKit's names, for driving avatars."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.measures.action_units import UNITS
from mien.measures.calibration import Calibration
from mien.measures.scores import sigmoid
from mien.models.network import shipped_network


def _both(*names: str) -> list[str]:
    return [name + side for name in names for side in ("Left", "Right")]


# The network's outputs, in order.
LEARNED = (
    "browInnerUp",
    *_both("browDown", "browOuterUp", "eyeBlink", "eyeSquint", "eyeWide"),
    *_both("eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp"),
    *_both("jaw", "mouth", "mouthDimple", "mouthFrown", "mouthLowerDown", "mouthPress"),
    *_both("mouthSmile", "mouthStretch", "mouthUpperUp"),
    *("jawOpen", "mouthClose", "mouthFunnel", "mouthPucker"),
    *("mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper"),
)
# The network's teacher never moves these, so they are action units, the same on both sides.
_FROM_UNITS = dict.fromkeys(_both("cheekSquint"), 6) | dict.fromkeys(_both("noseSneer"), 9)
_UNIT_COLUMNS = [UNITS.index(unit) for unit in _FROM_UNITS.values()]
_NAMES = (*LEARNED, *_FROM_UNITS)
# The network has jawRight, but it stays near 0 even for a chin that is pulled that way.
_SHOWN = sorted(set(_NAMES) - {"jawRight"})
_SHOWN_COLUMNS = [_NAMES.index(name) for name in _SHOWN]

BLENDSHAPES = Field.of("blendshapes", "ARKit's weights, from 0 to 1.", *_SHOWN)


class Blendshapes:
    needs = ("surface", "rotation", "action_units", "calibrated")
    adds = (BLENDSHAPES,)

    def __init__(self, calibration: Calibration | None) -> None:
        self._resting = np.zeros(len(_SHOWN))
        if calibration:
            # The action units are calibrated already, and where the eyes looked is no baseline.
            own = [name in LEARNED and "Look" not in name for name in BLENDSHAPES.columns]
            self._resting = np.minimum(calibration.values(BLENDSHAPES), 0.9) * own

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        rotation = batch.values["rotation"].astype(np.float32)
        (logits,) = shipped_network("blendshapes")(batch.values["surface"], rotation)
        from_units = batch.values["action_units"][:, _UNIT_COLUMNS]
        weights = np.hstack([sigmoid(logits.astype(float)), from_units])[:, _SHOWN_COLUMNS]
        resting = batch.values["calibrated"][:, None] * self._resting
        return {"blendshapes": np.maximum(weights - resting, 0) / (1 - resting)}
