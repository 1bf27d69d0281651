"""Write the faces between two faces, as a clip, a GIF or numbered stills."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.errors import OutputError, SettingsError
from mien.effects.morph import Morph
from mien.geometry.mean_face import POINTS
from mien.media.gif import write_gif
from mien.media.photo import WRITABLE_PHOTOS, write_photo
from mien.media.video_writer import WRITABLE_VIDEOS, write_video
from mien.workflows.altering import Progress
from mien.workflows.material import (
    Source,
    check_outputs,
    check_suffix,
    check_width,
    mesh_analyzer,
    one_face,
)

RATE = 25
MOST_STEPS = 3000

_NOTE = "Made with mien: a morph of two faces."
_STILLS, _FRAMES = 11, 51
_LONGEST_SIDES = {".gif": 640} | dict.fromkeys(WRITABLE_VIDEOS, 1920)
_GIF_PIXELS = 200_000_000  # All of a GIF's frames are in memory at once.
_GIF_PAUSE = 0.5


def morph(
    first: Source,
    second: Source,
    output: Source,
    *,
    steps: int | None = None,
    at: Sequence[float] | None = None,
    shape: float | None = None,
    colour: float | None = None,
    width: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Path]:
    """Go from one photo's face to another's, and return the files. Other keywords are `Analyzer`'s.

    There are `steps` even steps, both ends counted, or one `at` each of these shares (0 to 1) of
    the second face. `shape` or `colour` holds that one at a share, while the other changes.
    """
    output = Path(output)
    check_width(width)
    check_suffix(output, (*_LONGEST_SIDES, *WRITABLE_PHOTOS))
    longest = _LONGEST_SIDES.get(output.suffix.lower())
    mixes = _mixes(steps, at, shape, colour, _FRAMES if longest else _STILLS)
    paths = [output] if longest or len(mixes) == 1 else _numbered(output, len(mixes))
    check_outputs(paths, [first, second], settings)
    analyzer = mesh_analyzer(settings)
    (start, start_mesh), (end, end_mesh) = (one_face(path, analyzer) for path in (first, second))
    if width is None and longest and max(start.shape) > longest:
        width = max(round(start.shape[1] * longest / max(start.shape) / 2) * 2, 2)
    between = Morph((start, start_mesh[:POINTS]), (end, end_mesh[:POINTS]), width)

    def pictures() -> Iterator[np.ndarray]:
        for count, mix in enumerate(mixes, 1):
            yield between.at(*mix)
            if progress:
                progress(count / len(mixes))

    if output.suffix.lower() == ".gif":
        if len(mixes) * between.size[0] * between.size[1] > _GIF_PIXELS:
            raise OutputError(output, "is too large for a GIF; take fewer steps, or make a clip")
        seconds = [1 / RATE] * len(mixes)
        seconds[0] = seconds[-1] = _GIF_PAUSE
        write_gif(output, pictures(), seconds, _NOTE)
    elif longest:
        with write_video(output, Fraction(RATE), note=_NOTE) as clip:
            for index, picture in enumerate(pictures()):
                clip.write(picture, index / RATE)
    else:
        for path, mix, picture in zip(paths, mixes, pictures(), strict=True):
            write_photo(path, picture, note=f"{_NOTE} Shape {mix[0]:.4g}, colour {mix[1]:.4g}.")
    return paths


def _mixes(
    steps: int | None,
    at: Sequence[float] | None,
    shape: float | None,
    colour: float | None,
    usual_steps: int,
) -> list[tuple[float, float]]:
    """Each step's share of the second face's shape, and of its colour."""
    for share in (*(() if at is None else at), shape or 0, colour or 0):
        if not (isinstance(share, Real) and 0 <= share <= 1):
            raise SettingsError(f"a share must be from 0 to 1 (0% to 100%), not {share!r}")
    if shape is not None and colour is not None:
        if steps is not None or at is not None:
            raise SettingsError("with both shape and colour held, there are no steps to take")
        return [(shape, colour)]
    if at is None:
        steps = usual_steps if steps is None else steps
        if not (isinstance(steps, int) and 2 <= steps <= MOST_STEPS):
            raise SettingsError(f"steps must be from 2 to {MOST_STEPS}, not {steps!r}")
        at = np.linspace(0, 1, steps).tolist()
    elif steps is not None:
        raise SettingsError("give either the number of steps or the shares to stop at, not both")
    if not 0 < len(at) <= MOST_STEPS:
        raise SettingsError(f"there must be from 1 to {MOST_STEPS} shares to stop at")
    return [(one if shape is None else shape, one if colour is None else colour) for one in at]


def _numbered(output: Path, count: int) -> list[Path]:
    digits = max(len(str(count - 1)), 3)
    *paths, after = (output.with_stem(f"{output.stem}_{n:0{digits}}") for n in range(count + 1))
    if after.exists():
        raise OutputError(after, "is left from a longer series; remove it, or choose another name")
    return paths
