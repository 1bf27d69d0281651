"""FaceOSC's messages for one face. Here, as in FaceOSC, left is the image's left."""

import math

import numpy as np

from mien.geometry.shape_model import shipped_shape_model
from mien.outputs.osc_packets import Message

# FaceOSC's landmarks lie a little apart from ours. So its unit, and each gesture's gain and offset,
# are set to give its medians on the London set's training photos (benchmarks/faceosc.py).
_MM_PER_UNIT = 3.29
# Each end is midway between two of the 66 points. FaceOSC measures a brow from the upper lid, which
# our points follow all the way down; from the eye's corners, a blink is no raised brow.
_GESTURES = {
    "mouth/width": ((48, 48), (54, 54), 0.96, 0.0),
    "mouth/height": ((61, 61), (64, 64), 0.72, 0.85),
    "eyebrow/left": ((36, 39), (20, 20), 0.745, 0.0),
    "eyebrow/right": ((45, 42), (23, 23), 0.745, 0.0),
    "eye/left": ((38, 38), (41, 41), 0.905, 0.0),
    "eye/right": ((43, 43), (46, 46), 0.905, 0.0),
    "jaw": ((33, 33), (8, 8), 1.02, 0.0),
    "nostrils": ((31, 31), (35, 35), 0.655, 0.0),
}
_POINTS = np.eye(66)
_SPANS = np.array(
    [_POINTS[[*one]].mean(0) - _POINTS[[*other]].mean(0) for one, other, *_ in _GESTURES.values()]
)
_READINGS = [
    (Message(f"/gesture/{name}", "f"), gain / _MM_PER_UNIT, offset)
    for name, (_, _, gain, offset) in _GESTURES.items()
]
_CENTRE = _POINTS.mean(0)

_FOUND, NOT_FOUND = (Message("/found", "i")(found) for found in (1, 0))
_POSITION = Message("/pose/position", "ff")
_SCALE = Message("/pose/scale", "f")
_ORIENTATION = Message("/pose/orientation", "fff")
_RAW = Message("/raw", "f" * 132)


def face_messages(points: np.ndarray, raw: bool) -> list[bytes]:
    """The messages for a face's points (66, 3), in FaceOSC's order."""
    fit = shipped_shape_model().fit(points[None])
    spans = (_SPANS @ fit.shape[0]).tolist()
    messages = [
        _FOUND,
        _POSITION(*(_CENTRE @ points[:, :2]).tolist()),
        _SCALE(fit.alignment.scale[0] * _MM_PER_UNIT),
        _ORIENTATION(*_orientation(fit.rotation[0].tolist())),
    ]
    for (message, gain, offset), span in zip(_READINGS, spans, strict=True):
        messages.append(message(math.hypot(*span) * gain + offset))
    return [*messages, _RAW(*points[:, :2].ravel().tolist())] if raw else messages


def _orientation(rotation: list[list[float]]) -> tuple[float, float, float]:
    """Radians about x, y and z, where the rotation is Rx·Ry·Rz."""
    (xx, xy, xz), (_, _, yz), (_, _, zz) = rotation
    return math.atan2(-yz, zz), math.atan2(xz, math.hypot(xx, xy)), math.atan2(-xy, xx)
