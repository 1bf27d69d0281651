"""The face's shape in 24 numbers."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.geometry.shape_model import MODES, shipped_shape_model

SIGNATURE = Field(
    "signature",
    (MODES,),
    "The shape model's coefficients, in standard deviations, free of pose, place and scale.",
    tuple(f"signature_{mode:02}" for mode in range(MODES)),
    unit="standard deviations",
)


class Signature:
    needs = ("shape",)
    adds = (SIGNATURE,)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        return {"signature": shipped_shape_model().signature(batch.values["shape"])}
