"""A few distances on the face that are easy to make on purpose."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch

# Pairs of the 66 points. A brow is measured from the eye's corners, so a blink does not move it.
_ENDS = {
    "mouth_width": ((48, 48), (54, 54)),
    "mouth_height": ((61, 61), (64, 64)),
    "brow_left": ((42, 45), (23, 24)),
    "brow_right": ((39, 36), (20, 19)),
    "jaw": ((33, 33), (8, 8)),
    "nostrils": ((31, 31), (35, 35)),
}
_INDEX = np.array(list(_ENDS.values()))

CONTROLS = Field.of(
    "controls", "Distances in mm, on a face scaled to average size.", *_ENDS, unit="millimeters"
)


class Controls:
    needs = ("shape",)
    adds = (CONTROLS,)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        points = batch.values["shape"][:, _INDEX]
        ends = (points[:, :, :, 0] + points[:, :, :, 1]) / 2
        return {"controls": np.sqrt(((ends[:, :, 0] - ends[:, :, 1]) ** 2).sum(axis=-1))}
