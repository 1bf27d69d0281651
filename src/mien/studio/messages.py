"""What the page and the server send each other.

The page sends a camera's frame as bytes: its time in seconds (float64), width and height (uint16),
all little-endian, then RGBA pixels. On loopback that is quicker than any coding, and loses nothing.
No bytes at all ask for a dropped file's next frame. A command is `{"do": NAME, "text": TEXT}`.

Each frame is answered with bytes: the length of some JSON (uint32), the JSON, and then a JPEG if
the picture to show is not the one that the page sent. The server's other messages are JSON.
"""

import json
import math
import struct
from typing import Any

import cv2
import numpy as np

from mien.core.errors import SettingsError
from mien.core.faces import Face, Faces
from mien.core.schemes import NOSE_TIP
from mien.geometry.eyeball import from_gaze_angles
from mien.geometry.rotations import from_angles

HEADER = struct.Struct("<dHH")
LARGEST_MESSAGE = HEADER.size + 1920 * 1080 * 4
LONGEST_COMMAND = 2000

_LONGEST_SIDE_SHOWN = 1280
_NOT_SHOWN = ("mesh", "landmarks", "embedding")


def read_frame(message: bytes) -> tuple[np.ndarray, float]:
    """A frame's RGB picture and its time."""
    time, width, height = HEADER.unpack_from(message.ljust(HEADER.size))
    if not (math.isfinite(time) and 0 < width * height * 4 == len(message) - HEADER.size):
        raise SettingsError("the page sent a damaged frame")
    pixels = np.frombuffer(message, np.uint8, offset=HEADER.size).reshape(height, width, 4)
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), time


def read_command(message: str) -> tuple[str, str]:
    """A command's name and its text."""
    if len(message) > LONGEST_COMMAND:
        raise SettingsError(f"a command may have up to {LONGEST_COMMAND:,} letters")
    try:
        command = json.loads(message)
    except (ValueError, RecursionError):
        command = None
    match command:
        case {"do": str(name), "text": str(text)}:
            return name, text
    raise SettingsError("the page sent a damaged command")


def answer(
    faces: Faces, hold: dict[str, Any] | None, picture: np.ndarray | None, marks: bool = True
) -> bytes:
    """What the page needs to draw a frame."""
    report = {"size": faces.size, "faces": [_face(face, faces) for face in faces], "hold": hold}
    text = json.dumps(report | {"marks": marks}, separators=(",", ":")).encode()
    return struct.pack("<I", len(text)) + text + (b"" if picture is None else _jpeg(picture))


def _face(face: Face, faces: Faces) -> dict[str, Any]:
    shown: dict[str, Any] = {"id": face.id, "taught": {}}
    for name, field in faces.fields.items():
        if field.columns and name not in _NOT_SHOWN:
            value = getattr(face, name)
            if field.optional:  # Its labels are users' text, and one may be "label".
                chances = list(zip(field.parts, map(_plain, value[1:]), strict=True))
                shown["taught"][name] = {"label": value[0], "chances": chances}
            elif field.named:
                shown[name] = {part: _plain(one) for part, one in value._asdict().items()}
            else:
                shown[name] = _plain(value)
    if face.fitted:
        # Tenths of a pixel, since whole numbers are much quicker to write.
        points = face.mesh[:, :2]  # The irises come last, and one tracker has none.
        shown["mesh"] = np.rint(points[np.isfinite(points[:, 0])] * 10).astype(int).ravel().tolist()
        if "pose" in shown:
            forward = -from_angles(np.array([face.pose[:3]]))[0, :2, 2]
            shown["nose"] = {"point": NOSE_TIP, "towards": _plain(forward)}
        if "gaze" in shown and not math.isnan(face.gaze.yaw):
            shown["looking"] = from_gaze_angles(*face.gaze)
    return shown


def _plain(value: Any) -> Any:
    """JSON has no NaN."""
    if isinstance(value, np.ndarray):
        return [_plain(one) for one in value.tolist()]
    if isinstance(value, float):
        return round(value, 3) if math.isfinite(value) else None
    return value


def _jpeg(image: np.ndarray) -> bytes:
    height, width = image.shape[:2]
    if (scale := _LONGEST_SIDE_SHOWN / max(height, width)) < 1:
        size = math.ceil(width * scale), math.ceil(height * scale)
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
