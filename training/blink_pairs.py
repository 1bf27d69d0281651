"""The mesh on the same photo with the eyes open, and with them painted shut."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch

from mien.core.schemes import SCHEMES
from mien.core.settings import Settings
from mien.measures.eye_pixels import eye_windows
from mien.measures.placement import placements
from mien.tracking.choice import finder_for
from training.datasets import Dataset, fit_mesh
from training.eye_data import eyes_of
from training.eye_rendering import PATCH_HEIGHT, PATCH_WIDTH, shut
from training.torch_images import DEVICE

SEED = 0
PHOTOS_PER_SET = 500


def with_eyes_shut(image: np.ndarray, mesh: np.ndarray) -> np.ndarray:
    """A copy of a grey RGB photo."""
    eyes = {
        key: torch.tensor(one, device=DEVICE).float() for key, one in eyes_of(image, mesh).items()
    }
    first, second = (shut(eyes) - eyes["patch"]).cpu().numpy()
    points = mesh[SCHEMES[66]]
    tilt, scale, *_ = placements(points[None])[0]
    windows, result = eye_windows(points, tilt, PATCH_WIDTH * scale), image.astype(np.float32)
    for change, window in zip((first, second[:, ::-1]), windows, strict=True):
        square = np.pad(change, [((PATCH_WIDTH - PATCH_HEIGHT) // 2,) * 2, (0, 0)])
        matrix = window.matrix(PATCH_WIDTH)
        matrix[:, 2] += matrix[:, :2].sum(axis=1) / 2 - 0.5
        result += cv2.warpAffine(square, matrix, image.shape[1::-1])[..., None]
    return result.clip(0, 255).astype(np.uint8)


def blink_pairs(root: Path) -> np.ndarray:
    """(pairs, 2, 478, 3): open, then shut."""
    torch.manual_seed(SEED)
    finder, pairs = finder_for(Settings()), []
    for dataset in (Dataset(root, "london"), Dataset(root, "genki")):
        for photo in islice(dataset.images(), PHOTOS_PER_SET):
            grey = cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
            if np.isfinite(mesh := fit_mesh(finder, grey, False)).all():
                pairs.append((mesh, fit_mesh(finder, with_eyes_shut(grey, mesh), False)))
    return np.array([pair for pair in pairs if np.isfinite(pair[1]).all()])
