"""Exaggerate or damp how a face differs from a neutral one."""

from numbers import Real

import numpy as np

from mien.core.errors import SettingsError
from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.core.protocols import Batch
from mien.effects.head import Head, heads_in, window_around
from mien.effects.presence import Presence
from mien.effects.surroundings import Surroundings, surrounded_triangles
from mien.effects.unfolding import REACH, limit_gaps, smoothed, unfold
from mien.geometry.mean_face import resting_surface
from mien.geometry.warp import Warp, coarse, displace
from mien.measures.calibration import CalibratedFace, Calibration

GAINS = -2, 5

_GRAIN = 1.3  # Millimetres. The map is worked out this finely, and then enlarged.


def check_gain(gain: float) -> None:
    """Refuse a gain outside `GAINS`."""
    if not (isinstance(gain, Real) and GAINS[0] <= gain <= GAINS[1]):
        raise SettingsError(f"gain must be from {GAINS[0]} to {GAINS[1]}, not {gain!r}")


class Amplify:
    """An `Effect`: each face differs `gain` times as much from a neutral one. 1 changes nothing.

    `neutral` is one person's `Head.surface` at rest. Like a calibration, it applies to the largest
    face alone. Without it, everyone is set against the mean face, which gives a caricature.
    """

    def __init__(self, gain: float, neutral: np.ndarray | None = None) -> None:
        check_gain(gain)
        self.gain = gain
        self._neutral = resting_surface() if neutral is None else neutral
        self._owner = None if neutral is None else CalibratedFace(Calibration({}))
        self.presence = Presence()

    def __call__(self, image: np.ndarray, faces: Faces) -> np.ndarray:
        """An altered copy of an RGB frame."""
        result = image.copy()
        for _, head, strength in self.presence.step(image, self._chosen(image, faces), faces.time):
            if self.gain == 1:
                break
            points, shifts = self.movement(head, strength)
            rows, columns = window_around(points, image)
            if (region := result[rows, columns]).size:
                points[:, :2] += shifts - (columns.start, rows.start)
                points, size = coarse(points, region.shape[1::-1], _GRAIN * head.scale)
                warp = Warp(points, surrounded_triangles(), size)
                displace(region, *warp.places(-shifts))
        return result

    def movement(self, head: Head, strength: float = 1) -> tuple[np.ndarray, np.ndarray]:
        """The points (k, 3) of a face and its surroundings, and their shifts (k, 2), in pixels."""
        wanted = smoothed(head.surface - self._neutral) * (self.gain - 1)
        around = Surroundings(head.points, REACH * head.scale)
        shifts = around.follow(limit_gaps(head.surface, wanted) @ head.rotation[:2].T)
        shifts = unfold(around.points[:, :2] / head.scale, shifts)
        return around.points, shifts * head.scale * strength

    def _chosen(self, image: np.ndarray, faces: Faces) -> dict[int, Head]:
        heads = heads_in(faces)
        if self._owner is None:
            return heads
        scales = {"scale": np.array([head.scale for head in heads.values()])}
        owned = self._owner.run(Batch([Frame(image, faces.time)] * len(heads), list(heads), scales))
        return {id: heads[id] for id, own in zip(heads, owned["calibrated"], strict=True) if own}
