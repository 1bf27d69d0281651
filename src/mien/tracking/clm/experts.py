"""The trained part of the tracker: a patch expert for each landmark, and the check on a fit."""

import hashlib
import os
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path

import numpy as np

from mien.core.array_file import reading_arrays, write_arrays
from mien.tracking.clm.patches import FACE_PIXELS, LENGTH, Canvas

FORMAT = 1
WEIGHTS_FILE = "clm.tracker"
VIEWS = (-28.0, 0.0, 28.0)  # Degrees of yaw.

_KIND = "mien tracker"
_EACH = (len(FACE_PIXELS), len(VIEWS), 66)


def view_of(yaw: float) -> int:
    """The nearest of the views."""
    return min(range(len(VIEWS)), key=lambda view: abs(VIEWS[view] - yaw))


@cache
def window_offsets(width: int) -> np.ndarray:
    """The x and y of each cell of a window, from its middle, row by row: (width * width, 2)."""
    return np.indices((width, width))[::-1].reshape(2, -1).T - width // 2


@dataclass(frozen=True, eq=False)
class Experts:
    """Logistic regressions, by scale, view and landmark."""

    weights: np.ndarray  # (scales, views, 66, LENGTH)
    biases: np.ndarray  # (scales, views, 66)
    spreads: np.ndarray  # (scales, views, 66), each one's usual error in the canvas's pixels
    check: np.ndarray  # (67,), from each landmark's evidence, and 1, to the logit of a good fit

    def respond(
        self, canvas: Canvas, scale: int, view: int, centres: np.ndarray, width: int
    ) -> np.ndarray:
        """Response maps (66, width, width): each landmark's probability around its centre."""
        patches = canvas.patches(centres[:, None] + window_offsets(width))
        logits = (patches @ self.weights[scale, view, :, :, None])[..., 0]
        logits += self.biases[scale, view, :, None]
        return 1 / (1 + np.exp(-logits.clip(-20, 20).reshape(66, width, width)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replace `path` in one step."""
        arrays = {name: array.astype(np.float16) for name, array in asdict(self).items()}
        write_arrays(Path(path), {"kind": _KIND, "format": FORMAT}, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Experts":
        """Read a file from `mien train-tracker`."""
        shapes = {"weights": (*_EACH, LENGTH), "biases": _EACH, "spreads": _EACH, "check": (67,)}
        with reading_arrays(path, _KIND, FORMAT) as (_, arrays):
            parts = (np.asarray_chkfinite(arrays[name], np.float32) for name in shapes)
            return cls(*map(np.reshape, parts, shapes.values()))

    def digest(self) -> str:
        """A hash of all that decides a fit."""
        return hashlib.sha256(b"".join(one.tobytes() for one in vars(self).values())).hexdigest()


@cache
def shipped_experts() -> Experts:
    """Those that `training/clm.py` made."""
    with as_file(files("mien") / "weights" / WEIGHTS_FILE) as path:
        return Experts.load(path)
