"""How the head is turned, and where it is."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.geometry.rotations import to_angles

POSE = Field.of(
    "pose",
    "Degrees from facing the lens, then mm from the lens: right, down, away.",
    *("yaw", "pitch", "roll", "head_x", "head_y", "head_z"),
    unit=("degrees",) * 3 + ("millimeters",) * 3,
)


class Pose:
    needs = ("rotation", "position")
    adds = (POSE,)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        angles = to_angles(batch.values["rotation"])
        return {"pose": np.concatenate([angles, batch.values["position"]], axis=1)}
