"""Show where the eyes look."""

import numpy as np

from mien.core.faces import Face
from mien.core.schemes import IRIS_CENTRES
from mien.drawing import pen
from mien.geometry.eyeball import from_gaze_angles

_AWAY = (255, 236, 110)
_CONTACT = (70, 255, 140)
_TURNS = np.linspace(0, 2 * np.pi, 33)
_RING = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def draw_gaze(canvas: np.ndarray, face: Face, size: float) -> None:
    """An arrow from each open eye, or a ring around it when it is on the lens."""
    if np.isnan(face.gaze.yaw):
        return
    irises = face.mesh[IRIS_CENTRES, :2][np.array(face.eye_open[::-1]) > 0.3]
    if face.eye_contact >= 0.5:
        pen.lines(canvas, [iris + _RING * size * 0.06 for iris in irises], _CONTACT, size / 110)
        return
    shaft = np.array(from_gaze_angles(*face.gaze)) * size * 0.7
    back = -shaft * min(0.5, size * 0.06 / max(np.hypot(*shaft), 1e-6))
    side = back[::-1] * (0.5, -0.5)
    arrow = [np.array([(0, 0), shaft]), shaft + np.array([back + side, (0, 0), back - side])]
    pen.lines(canvas, [iris + run for iris in irises for run in arrow], _AWAY, size / 130)
