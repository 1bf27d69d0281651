"""How a face lies in the picture, for the stages that cut pieces out of it.

The rough points tell that well enough, and are there before the refined ones.
"""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.geometry.alignment import align
from mien.geometry.crops import levelled, tilt_of
from mien.geometry.shape_model import shipped_shape_model


def placements(points: np.ndarray) -> np.ndarray:
    """For points (n, 66, 3): the tilt, the pixels to a mm, and the nose's level x and y."""
    model, points = shipped_shape_model(), points.astype(float)
    aligned = align(points, model.mean, model.rigidity)
    tilts = tilt_of((points[:, 45] - points[:, 36]).T, (points[:, 57] - points[:, 27]).T)
    rows = zip(tilts.tolist(), aligned.scale.tolist(), aligned.rotation.tolist(), strict=True)
    return np.array(
        [(tilt, scale, *levelled(-x[2], -y[2], tilt)) for tilt, scale, (x, y, _) in rows]
    )


class Placement:
    needs = ("rough_points",)
    adds = (Field("placement", (4,), "The face's tilt and scale, and where its nose points."),)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        return {"placement": placements(batch.values["rough_points"])}
