"""The halves of the expression and action unit networks that need no refined points."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.models.network import shipped_network

PART_FEATURES = 64


class FacePixels:
    """One call runs both, so that this stage does not wait for the interpreter in between."""

    needs = ("crop",)
    adds = (
        Field("pixel_features", (128,), "The expression network's hidden layer."),
        Field("pixel_logits", (9,), "Its opinion of the classes and the smile."),
        Field("part_features", (3 * PART_FEATURES,), "The brows, the cheeks and the mouth."),
    )

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        outputs = shipped_network("face_pixels")(batch.values["crop"])
        return {field.name: values for field, values in zip(self.adds, outputs, strict=True)}
