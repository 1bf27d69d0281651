"""Gaze from where the irises lie on the eyeballs.

A direction is the x (right) and y (down) of a unit vector, so (0, 0) points at the lens.
"""

import math

import numpy as np

from mien.core.schemes import IRIS_CENTRES
from mien.geometry.crops import levelled

_POINTS = np.array([*IRIS_CENTRES, 33, 133, 362, 263])
_FROM_CORNERS = np.array([1 / 2] * 2 + [-1 / 4] * 4)

# In mm, as the mesh sees them: a little less than life, since it leans towards a centred iris.
_CENTRE_BEHIND_CORNERS = 5.0
_RADIUS = 8.6


def sideways_gaze(mesh: np.ndarray, tilt: float, scale: float, nose_x: float) -> float:
    """The gaze's x along the line of the eyes, given the x of the head's own direction.

    The mesh's corners follow a gaze up or down, so its irises do not tell the y.
    """
    x, y, _ = (_FROM_CORNERS @ mesh[_POINTS]).tolist()
    return (levelled(x, y, tilt)[0] / scale + _CENTRE_BEHIND_CORNERS * nose_x) / _RADIUS


def to_gaze_angles(x: float, y: float) -> tuple[float, float]:
    """A direction's yaw and pitch in degrees, with the signs of the head's."""
    towards = math.sqrt(max(1 - x * x - y * y, 0.02))
    yaw, pitch = math.atan2(x, towards), -math.atan2(y, math.hypot(x, towards))
    return math.degrees(yaw), math.degrees(pitch)


def from_gaze_angles(yaw: float, pitch: float) -> tuple[float, float]:
    """The direction for a yaw and a pitch in degrees."""
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    return math.sin(yaw) * math.cos(pitch), -math.sin(pitch)
