"""Hide who is in a picture, or in frames as they come."""

import numpy as np

from mien.core.errors import SettingsError
from mien.core.faces import Faces
from mien.effects.bare_mesh import draw_bare_meshes
from mien.effects.carrying import Carrier, Evidence, Motion
from mien.effects.covers import blurred, cover, filled, pixelated
from mien.effects.sweep import CLEAR, Sweep
from mien.geometry.crops import Square, tilt_of
from mien.tracking.finder import separation
from mien.tracking.roles import Detection

_PAINTS = {"fill": filled, "blur": blurred, "pixelate": pixelated, "mesh": filled}
STYLES = tuple(_PAINTS)
DEFAULT_STYLE = "fill"

_ENOUGH_IN_A_PHOTO = 0.36  # No other frame will make up for a miss.
_FINEST_TURNED_EVERY = 8


def style_named(name: str) -> str:
    """One of `STYLES`, however it is capitalised."""
    if (style := str(name).strip().lower()) not in STYLES:
        raise SettingsError(f"style must be one of {', '.join(STYLES)}, not {name!r}")
    return style


def possible_faces(image: np.ndarray, faces: Faces) -> list[Detection]:
    """What the sweep finds, and the analyzer's `faces`, which are never doubted."""
    found = Sweep().sweep(image, faces.frame % _FINEST_TURNED_EVERY == 0)
    for (left, top, right, bottom), mesh in zip(faces.box.tolist(), faces.mesh, strict=True):
        tilt = float(np.nan_to_num(tilt_of(mesh[263] - mesh[33], mesh[17] - mesh[168])))
        side = (right - left + bottom - top) / 2
        known = Square((left + right) / 2, (top + bottom) / 2, side, tilt)
        if not any(one.score >= CLEAR and separation(one.square, known) < 0.3 for one in found):
            found = [one for one in found if separation(one.square, known) >= 0.3]
            found.append(Detection(known, CLEAR))
    return found


def places_in_photo(found: list[Detection]) -> list[Square]:
    """Which of the possible faces to cover in a picture that stands alone."""
    return [one.square for one in found if one.score >= _ENOUGH_IN_A_PHOTO]


def hide(image: np.ndarray, places: list[Square], style: str, faces: Faces | None) -> np.ndarray:
    """A copy with a cover at each place. The mesh style draws the fitted `faces` on top."""
    hidden = cover(image, places, _PAINTS[style])
    if style == "mesh" and faces:
        draw_bare_meshes(hidden, faces.mesh)
    return hidden


class Anonymizer:
    """An `Effect` for live frames and single pictures. It searches each image itself.

    It cannot look ahead, so it covers a face only from the first frame that shows a sign of one.
    """

    def __init__(self, style: str = DEFAULT_STYLE) -> None:
        self.style = style_named(style)
        self.places: list[Square] = []  # Those covered in the last frame.
        self._motion = Motion()
        self._carrier = Carrier()

    def __call__(self, image: np.ndarray, faces: Faces) -> np.ndarray:
        found = possible_faces(image, faces)
        step = self._motion.step_to(image, faces.time)
        self.places = self._carrier.places(Evidence((image.shape[1], image.shape[0]), found, step))
        self.places += [
            square
            for square in places_in_photo(found)
            if not any(separation(square, place) < 0.4 for place in self.places)
        ]
        return hide(image, self.places, self.style, faces)
