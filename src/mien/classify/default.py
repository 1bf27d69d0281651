"""The default method's features and decider."""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import ClassVar

import cv2
import numpy as np

from mien.core.protocols import Batch
from mien.geometry.shape_model import each_row
from mien.measures.face_crop import SIZE

WEIGHTS_FILE = "teaching.npz"

# The features are these views of a face, end to end, with so many numbers each. The first five are
# principal components. The last holds standard scores among resting faces, for the trainer alone.
VIEWS = {
    "expression": 128,
    "parts": 64,
    "units": 19,
    "surface": 48,
    "texture": 96,
    "lids": 2,
    "gaze": 3,
    "head": 3,
    "signs": 32,
}
VIEW_OF = np.repeat(np.arange(len(VIEWS)), list(VIEWS.values()))

_LENS_ZONE = np.radians([3.0, 7.0])


@cache
def shipped_views() -> dict[str, np.ndarray]:
    """Each view's `_centre` and `_axes`, and `resting` faces, from `training/teaching.py`."""
    with (files("mien") / "weights" / WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays.files}


@cache
def _gradients() -> cv2.HOGDescriptor:
    return cv2.HOGDescriptor((SIZE, SIZE), (16, 16), (8, 8), (8, 8), 9)


def raw_views(batch: Batch) -> dict[str, np.ndarray]:
    """Each view (faces, n) before it is projected. A calibration changes none of them."""
    values = batch.values
    units, logits = values["unit_logits"].clip(-7, 7), values["pixel_logits"]
    lids, head = np.fmin(values["eye_open"], 1), values["placement"][:, 2:]
    eyes = values["eye_readings"][..., :2] * values["eye_readings"][..., 4:]
    gaze = (eyes[:, 0] + eyes[:, 1]) / 2
    on_lens = 1 / (1 + ((gaze / _LENS_ZONE) ** 2).sum(axis=1, keepdims=True))
    signs = units, lids * 6, gaze * 15, head * 12, logits[:, 1:-1] - logits[:, :1]
    return {
        "expression": values["pixel_features"],
        "parts": values["part_features"],
        "units": units,
        "surface": values["surface"][:, ::2].reshape(len(units), -1),
        "texture": np.array([_gradients().compute(crop) for crop in values["crop"]]),
        "lids": lids,
        "gaze": np.concatenate([gaze + np.tanh(gaze * 10) / 2, on_lens * 1.2], axis=1),
        "head": np.concatenate([head, np.sin(values["placement"][:, :1])], axis=1),
        "signs": np.concatenate(signs, axis=1),
    }


def projected(raw: dict[str, np.ndarray], views: dict[str, np.ndarray]) -> np.ndarray:
    """The features, from raw views and their centres and axes."""
    parts = [
        each_row(values.astype(np.float32) - views[f"{name}_centre"], views[f"{name}_axes"])
        for name, values in raw.items()
    ]
    return np.concatenate(parts, axis=1)


@dataclass(frozen=True, eq=False)
class DefaultFeatures:
    """The networks' hidden layers, geometry, local texture, the eyes and the head's direction."""

    kind: ClassVar[str] = "views-1"
    needs: ClassVar[tuple[str, ...]] = (
        *("pixel_features", "pixel_logits", "part_features", "unit_logits", "surface", "crop"),
        *("eye_open", "eye_readings", "placement"),
    )

    def __call__(self, batch: Batch) -> np.ndarray:
        return projected(raw_views(batch), shipped_views())


def logits_of(sums: np.ndarray) -> np.ndarray:
    """Sums near 0 are pressed down, or many labels that do not fit would add up to a fit."""
    return sums - np.logaddexp(0, 6 * (1 - sums))


@dataclass(frozen=True, eq=False)
class DefaultDecider:
    """A sum of Gaussian bumps gives each label a logit, and the last logit is a resting face's.

    `floor` is the logit of a face unlike all of them.
    """

    kind: ClassVar[str] = "bumps-1"

    scales: np.ndarray  # (features,)
    centres: np.ndarray  # (bumps, features), scaled; half precision keeps the file small
    heights: np.ndarray  # (bumps, labels + 1)
    floor: np.ndarray

    @cached_property
    def _terms(self) -> tuple[np.ndarray, np.ndarray]:
        centres = self.centres.astype(np.float32)
        return np.ascontiguousarray(2 * centres.T), (centres**2).sum(axis=1)

    def __call__(self, features: np.ndarray) -> np.ndarray:
        points, (doubled, lengths) = features * self.scales, self._terms
        nearness = each_row(points, doubled) - lengths - (points**2).sum(axis=1, keepdims=True)
        sums = each_row(np.exp(nearness), self.heights).astype(float)
        odds = np.exp(logits_of(sums) - self.floor)
        return odds[:, :-1] / (1 + odds.sum(axis=1, keepdims=True))
