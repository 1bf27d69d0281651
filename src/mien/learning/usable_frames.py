"""Take something from each frame of a file that will give it."""

import os
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from mien.core.errors import InputError
from mien.media.inputs import spread_frames

_Path = str | os.PathLike[str]
_Taken = TypeVar("_Taken")


class SpoiltFileError(InputError):
    """What is wrong with one frame spoils the others too."""


def from_usable_frames(
    path: _Path, most: int, seconds: float, take: Callable[[np.ndarray, _Path], _Taken]
) -> list[_Taken]:
    """What `take` gives for each of `spread_frames`. If it refuses all, the last refusal stands."""
    taken, problem = [], InputError(path, "has no frames")
    for image in spread_frames(path, most, seconds):
        try:
            taken.append(take(image, path))
        except SpoiltFileError:
            raise
        except InputError as error:
            problem = error
    if not taken:
        raise problem
    return taken
