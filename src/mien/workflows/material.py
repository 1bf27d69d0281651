"""Read the faces that pictures and clips are made from."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.atomic import InputGuard
from mien.core.errors import InputError, OutputError, SettingsError
from mien.core.settings import UNRECOGNISED, Settings
from mien.media.inputs import Photo, open_media
from mien.pipeline.analyzer import Analyzer

Source = str | os.PathLike[str]

WIDTHS = 64, 4096


def mesh_analyzer(settings: dict[str, Any]) -> Analyzer:
    """An analyzer with these keywords that finds the mesh and nothing more."""
    return Analyzer(**settings | UNRECOGNISED | {"measure": "", "calibration": None})


def check_outputs(
    outputs: Iterable[Path], inputs: Iterable[Source], settings: dict[str, Any]
) -> None:
    """Refuse an output that is a folder, an input, or a file that the settings name."""
    guard = InputGuard([*inputs, *Settings(**settings).files])
    for output in outputs:
        guard.check(output)
        if output.is_dir():
            raise OutputError(output, "is a folder; name a file")


def check_suffix(output: Path, suffixes: tuple[str, ...]) -> None:
    """Refuse a name that ends otherwise."""
    if output.suffix.lower() not in suffixes:
        raise OutputError(output, f"must end in {', '.join(suffixes)}")


def check_width(width: int | None) -> None:
    """Refuse a width in pixels outside `WIDTHS`."""
    if width is not None and not (isinstance(width, int) and WIDTHS[0] <= width <= WIDTHS[1]):
        raise SettingsError(f"width must be from {WIDTHS[0]} to {WIDTHS[1]} pixels, not {width!r}")


def faces_in_photo(path: Source, analyzer: Analyzer) -> tuple[np.ndarray, np.ndarray]:
    """A photo, and the meshes (n, 478, 3) of its fitted faces. It must have one at least."""
    if not isinstance(photo := open_media(path), Photo):
        raise InputError(path, "is a video, and a photo is needed here")
    ((frame, faces),) = analyzer.stream(photo)
    meshes = faces.mesh[np.array([face.fitted for face in faces], bool)]
    if not len(meshes):
        cause = "no face in it is clear enough to use" if faces else "no face was found in it"
        raise InputError(path, cause)
    return frame.image, meshes


def one_face(path: Source, analyzer: Analyzer) -> tuple[np.ndarray, np.ndarray]:
    """A photo of one person, and their mesh (478, 3)."""
    image, meshes = faces_in_photo(path, analyzer)
    if len(meshes) > 1:
        raise InputError(path, f"shows {len(meshes)} faces; crop it to the one that you mean")
    return image, meshes[0]
