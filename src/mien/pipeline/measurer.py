"""The second half of the pipeline: from sightings to finished `Faces`."""

from collections.abc import Callable, Sequence

import numpy as np

from mien.core.faces import Faces
from mien.core.fields import BOX, CONFIDENCE, MESH, Field
from mien.core.frame import Frame
from mien.core.helpers import beside
from mien.core.protocols import Batch, Stage
from mien.core.schemes import IRISES
from mien.geometry.boxes import box_around
from mien.pipeline.stages import split_by_needs
from mien.series.smoothing import TrackSmoother, Tuning
from mien.tracking.finder import Sighting
from mien.tracking.roles import Fitter, Outline
from mien.tracking.tracker import Sightings

# Noise is in face heights. The detector's boxes are much noisier than the mesh.
_POINT_SMOOTHING = Tuning(rest_hertz=0.1, usual_noise=0.0012)
_BOX_SMOOTHING = Tuning(rest_hertz=0.5, usual_noise=0.012)

_ROUGH_POINTS = "rough_points"  # The 66 points before they are refined or smoothed.

Row = tuple[Frame, int, Sighting]
Finish = Callable[[Frame, Faces], Faces]


class Measurer:
    """Refines, smooths and measures the faces of one source, many frames at a time."""

    def __init__(
        self,
        fitter: Fitter,
        smooth: bool,
        stages: list[Stage],
        fields: dict[str, Field],
        finish: Finish | None,
    ) -> None:
        self._fitter = fitter
        self._smooth = smooth
        self._fields = fields
        self.finish = finish
        self._early, others = split_by_needs(stages, {_ROUGH_POINTS})
        self._geometric, self._late = split_by_needs(others, {MESH.name})
        self._points = TrackSmoother(_POINT_SMOOTHING)
        self._boxes = TrackSmoother(_BOX_SMOOTHING)

    def measure(self, frames: Sequence[tuple[Frame, Sightings]]) -> list[Faces]:
        """The faces of each frame. Frames must come in order."""
        rows = [(frame, id, seen) for frame, sightings in frames for id, seen in sightings.items()]
        values = self._values(rows)
        ids = np.array([id for _, id, _ in rows], int)
        results, first = [], 0
        for frame, sightings in frames:
            part = slice(first, first + len(sightings))
            own = {name: value[part] for name, value in values.items()}
            place = frame.source, frame.index, frame.time, frame.size
            results.append(Faces(*place, ids[part], self._fields, own, frame.captured))
            first = part.stop
        if self.finish:
            return list(map(self.finish, (frame for frame, _ in frames), results))
        return results

    def inspect(self, frame: Frame, sightings: Sightings) -> Batch:
        """All that the stages make of one frame's fitted faces."""
        rows = [(frame, id, seen) for id, seen in sightings.items() if seen.outline]
        values = self._run_stages(rows) if rows else {}
        return Batch([frame] * len(rows), [id for _, id, _ in rows], values)

    def _values(self, rows: list[Row]) -> dict[str, np.ndarray]:
        fitted = [index for index, (_, _, seen) in enumerate(rows) if seen.outline]
        measured = self._run_stages([rows[index] for index in fitted]) if fitted else {}
        values = {}
        for name, field in self._fields.items():
            if name in measured and len(fitted) == len(rows):
                values[name] = measured[name].astype(np.float32, copy=False)
            else:
                values[name] = field.empty(len(rows))
                values[name][fitted] = measured.get(name, np.nan)
        if not self._fitter.sees_irises:  # The stages had a guess at them, which is no measure.
            values[MESH.name][:, IRISES] = np.nan
        for index, (frame, id, seen) in enumerate(rows):
            values[CONFIDENCE.name][index] = seen.confidence
            if seen.outline is None:
                values[BOX.name][index] = self._box_alone(frame, id, seen)
        return values

    def _run_stages(self, rows: list[Row]) -> dict[str, np.ndarray]:
        outlines = [seen.outline for _, _, seen in rows if seen.outline]
        batch = Batch([frame for frame, _, _ in rows], [id for _, id, _ in rows], {})
        # A caller is waiting for one frame, so a second core takes what needs no refined points.
        # With many frames, the other threads of the pipeline are using it.
        if self._early and batch.frames[0] is batch.frames[-1]:
            early = beside(lambda: self._run_early(batch, outlines))
            self._run_geometric(batch, rows, outlines)
            early.result()
        else:
            self._run_early(batch, outlines)
            self._run_geometric(batch, rows, outlines)
        for stage in self._late:
            batch.values.update(stage.run(batch))
        return batch.values

    def _run_early(self, batch: Batch, outlines: list[Outline]) -> None:
        if self._early:
            batch.values[_ROUGH_POINTS] = np.array([one.rough_points() for one in outlines])
        for stage in self._early:
            batch.values.update(stage.run(batch))

    def _run_geometric(self, batch: Batch, rows: list[Row], outlines: list[Outline]) -> None:
        meshes = self._fitter.refine(outlines)
        if self._smooth:
            for mesh, (frame, id, seen) in zip(meshes, rows, strict=True):
                mesh[:] = self._points.smooth(id, frame.time, mesh.T.copy(), seen.square.side).T
        batch.values.update({MESH.name: meshes, BOX.name: box_around(meshes)})
        for stage in self._geometric:
            batch.values.update(stage.run(batch))

    def _box_alone(self, frame: Frame, id: int, seen: Sighting) -> np.ndarray:
        x, y, side, _ = seen.square
        corners = np.add.outer((x, y), (-side / 2, side / 2))
        if self._smooth:
            corners = self._boxes.smooth(id, frame.time, corners, side)
        return corners.T.ravel()
