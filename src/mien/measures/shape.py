"""Separate each face's pose from its shape. Other measures build on this."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.core.schemes import SCHEMES
from mien.core.settings import Settings
from mien.geometry.camera import focal_lengths, rays, straightening
from mien.geometry.shape_model import shipped_shape_model
from mien.series.steadying import TrackSteadier

SHAPE = Field("shape", (66, 3), "The 66 points free of pose, in mm on a face of average size.")
SURFACE = Field("surface", (478, 3), "The whole mesh, in the same frame as `shape`.")
SCALE = Field("scale", (), "Pixels to one of the shape's mm.")
ROTATION = Field("rotation", (3, 3), "The head's rotation, from facing the lens.")
POSITION = Field("position", (3,), "The point between the eyes, in mm from the lens.")

# The mesh leans towards usual proportions, so its points show about half of a stretch.
_STRETCH_KEPT = 0.5
# A face's build does not change, but its reading does with each blink and word.
_BUILD_SECONDS = 0.6


class Shape:
    """The mesh sees a face along the line of sight, so rotations count from facing the lens.

    A wide lens also stretches faces near the edge. That is undone only for a stated field of view:
    in a cropped picture, or one from a long lens, it would bend faces that are straight.
    """

    needs = ("mesh",)
    adds = (SHAPE, SURFACE, ROTATION, POSITION, SCALE)

    def __init__(self, settings: Settings) -> None:
        self._fov = settings.fov
        self._builds = TrackSteadier(_BUILD_SECONDS) if settings.smooth else None

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        model = shipped_shape_model()
        meshes = batch.values["mesh"]
        fit = model.fit(meshes[:, SCHEMES[66]])
        values = {"scale": fit.alignment.scale}
        sizes = np.array([frame.size for frame in batch.frames])
        focal = focal_lengths(sizes, self._fov)
        directions = rays(fit.alignment.origin[:, :2], sizes, focal)
        if self._fov is not None:
            meshes = meshes @ straightening(directions, _STRETCH_KEPT).transpose(0, 2, 1)
            fit = model.fit(meshes[:, SCHEMES[66]])
        if self._builds:
            rows = zip(batch.ids, batch.frames, fit.by_build, strict=True)
            steady = [self._builds.steady(id, frame.time, row) for id, frame, row in rows]
            fit = fit._replace(by_build=np.array(steady))
        values["surface"] = model.surface(meshes, fit.alignment).astype(np.float32)
        position = directions * (focal / fit.alignment.scale)[:, None]
        return values | {"shape": fit.shape, "rotation": fit.rotation, "position": position}
