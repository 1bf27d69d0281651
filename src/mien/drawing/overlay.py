"""Mark faces on a picture."""

import os

import numpy as np

from mien.core.errors import SettingsError
from mien.core.faces import Face, Faces
from mien.core.frame import Frame
from mien.core.schemes import CONTOURS, IRIS_CENTRES, NOSE_TIP
from mien.drawing import pen
from mien.drawing.gaze import draw_gaze
from mien.drawing.panel import bars_of, draw_panel
from mien.geometry.rotations import from_angles
from mien.media.photo import as_rgb, read_photo

# Light enough for dark text, and apart from each other under the common kinds of colour blindness.
_COLOURS = (
    (86, 204, 242),
    (255, 184, 48),
    (94, 230, 168),
    (255, 138, 190),
    (240, 232, 90),
    (176, 160, 255),
    (255, 128, 96),
)


def draw(image: "np.ndarray | Frame | str | os.PathLike[str]", faces: Faces) -> np.ndarray:
    """A copy of a picture with each face marked and its measures charted, as RGB `uint8`."""
    if not isinstance(faces, Faces):
        raise SettingsError("draw takes Faces; for one face, give a slice such as faces[:1]")
    if isinstance(image, str | os.PathLike):
        image = read_photo(image)
    canvas = as_rgb(image.image if isinstance(image, Frame) else image).copy()
    if canvas.shape[1::-1] != faces.size:
        raise SettingsError(
            f"the faces were found in a picture of {faces.size[0]} by {faces.size[1]} pixels, "
            f"not {canvas.shape[1]} by {canvas.shape[0]}"
        )
    for face in faces:
        colour = _COLOURS[face.id % len(_COLOURS)]
        size = max(face.box.right - face.box.left, face.box.bottom - face.box.top)
        frame = np.array(face.box) + np.array([-1, -1, 1, 1]) * size * 0.08
        _corners(canvas, frame, colour, size)
        if face.fitted:
            _features(canvas, face.mesh, colour, size)
            if "pose" in faces.fields:
                _direction(canvas, face, size)
            if "gaze" in faces.fields:
                draw_gaze(canvas, face, size)
        text_size = round(max(size / 15, min(canvas.shape[:2]) / 56, 11))
        _tag(canvas, face, frame, colour, text_size)
        if face.fitted and (bars := bars_of(face, faces)):
            draw_panel(canvas, bars, frame, colour, text_size)
    return canvas


def _corners(canvas: np.ndarray, box: np.ndarray, colour: pen.Colour, size: float) -> None:
    left, top, right, bottom = box
    arm = size * 0.16
    runs = [
        np.array([(x + inward_x * arm, y), (x, y), (x, y + inward_y * arm)])
        for x, inward_x in ((left, 1), (right, -1))
        for y, inward_y in ((top, 1), (bottom, -1))
    ]
    pen.lines(canvas, runs, colour, max(size / 110, 1.5))


def _features(canvas: np.ndarray, mesh: np.ndarray, colour: pen.Colour, size: float) -> None:
    runs = {name: mesh[run] for name, run in CONTOURS.items()}
    # In a turned head, the far half of the jaw is behind the face.
    jaw = runs["jaw"]
    across = jaw[-1] - jaw[0]
    if abs(across[2]) > 0.45 * np.linalg.norm(across):
        runs["jaw"] = jaw[:10] if across[2] > 0 else jaw[-10:]
    pen.lines(canvas, list(runs.values()), colour, size / 260)
    if np.isfinite(irises := mesh[IRIS_CENTRES]).all():
        pen.dots(canvas, irises, pen.WHITE, size / 200)


def _direction(canvas: np.ndarray, face: Face, size: float) -> None:
    """A pin on the nose, which points where the head does."""
    forward = -from_angles(np.array([face.pose[:3]]))[0, :2, 2]
    tip = face.mesh[NOSE_TIP, :2]
    head = tip + forward * size * 0.5
    pen.lines(canvas, [np.array([tip, head])], pen.WHITE, size / 150)
    pen.dots(canvas, head[None], pen.WHITE, max(size / 70, 1.5))


def _tag(canvas: np.ndarray, face: Face, box: np.ndarray, colour: pen.Colour, height: int) -> None:
    words = f"{face.id} {getattr(face, 'person', None) or ''}".strip()[:40]
    pad = round(height * 0.4)
    width = pen.text_width(words, height) + 2 * pad
    left = max(min(round(box[0]), canvas.shape[1] - width), 0)
    top = max(round(box[1]) - height - 2 * pad, 0)
    pen.tint(canvas, (left, top, left + width, top + height + pad + pad // 2), colour, 1.0)
    pen.text(canvas, words, left + pad, top + height + pad // 3, pen.INK, height)
