"""FaceOSC's messages for one face. Here, as in FaceOSC, left is the image's left."""

import math
from typing import NamedTuple

import numpy as np

from mien.geometry.rotations import to_xyz_angles
from mien.geometry.shape_model import shipped_shape_model
from mien.outputs.streaming.osc_packets import Message


class _Gesture(NamedTuple):
    """The distance between two of the 66 points. `apart` is a gap across it, which never closes."""

    start: int
    end: int
    gain: float = 1.0
    offset: float = 0.0
    apart: float = 0.0

    def value(self, mm: float) -> float:
        return math.hypot(mm / _MM_PER_UNIT * self.gain, self.apart) + self.offset


# FaceOSC's landmarks lie a little apart from ours. So its unit and the gestures' numbers are set to
# give its values on the London set's training photos (benchmarks/faceosc.py).
_MM_PER_UNIT = 3.29
_GESTURES = {
    "mouth/width": _Gesture(48, 54, gain=0.96),
    "mouth/height": _Gesture(61, 64, gain=0.9, apart=1.04),
    # FaceOSC measures a brow from the upper lid. With our points, a blink would then outdo a raised
    # brow. From the eye's inner corner, it does not.
    "eyebrow/left": _Gesture(39, 20, offset=-2.72),
    "eyebrow/right": _Gesture(42, 23, offset=-2.72),
    "eye/left": _Gesture(38, 41, gain=0.905),
    "eye/right": _Gesture(43, 46, gain=0.905),
    "jaw": _Gesture(33, 8, gain=1.02),
    "nostrils": _Gesture(31, 35, gain=0.655),
}
_POINTS = np.eye(66)
_SPANS = np.array([_POINTS[one.start] - _POINTS[one.end] for one in _GESTURES.values()])
_READINGS = [(Message(f"/gesture/{name}", "f"), gesture) for name, gesture in _GESTURES.items()]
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
        _ORIENTATION(*to_xyz_angles(fit.rotation)[0].tolist()),
    ]
    for (message, gesture), span in zip(_READINGS, spans, strict=True):
        messages.append(message(gesture.value(math.hypot(*span))))
    return [*messages, _RAW(*points[:, :2].ravel().tolist())] if raw else messages
