"""The faces that train the networks, with their targets.

`python -m training.expression_data DATA` packs them for `expression_pixels`.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from mien.core.schemes import SCHEMES
from mien.geometry.crops import Square, crop
from mien.geometry.shape_model import shipped_shape_model
from mien.measures.expression import CLASSES
from mien.measures.face_crop import SIZE, face_crop, face_window
from mien.measures.placement import placements
from training.augmentation import WIDE
from training.datasets import Dataset, parser
from training.expression_pixels import FACES

# How often a photo is drawn, beside one of FER+'s.
DRAW_WEIGHTS = {"ferplus": 1.0, "genki": 1.2, "london": 4.0, "pointing04": 1.5}


@dataclass
class Samples:
    """A row for each fitted training photo.

    `votes` (n, 8) and `smile` are NaN where a set does not say. `held_out` photos train nothing:
    they set the final offsets and temperatures.
    """

    source: np.ndarray
    images: list[np.ndarray]
    windows: list[Square]
    surfaces: np.ndarray
    rotations: np.ndarray
    votes: np.ndarray
    smile: np.ndarray
    held_out: np.ndarray

    def crops(self, rows: np.ndarray) -> np.ndarray:
        """The pipeline's own crops of some faces."""
        return np.array([face_crop(self.images[row], self.windows[row]) for row in rows])

    def wide_crops(self) -> np.ndarray:
        """Every face's crop with a margin, for `augmentation.varied`."""
        wide = (window._replace(side=window.side * WIDE / SIZE) for window in self.windows)
        crops = (
            crop(*pair, WIDE, cv2.BORDER_REPLICATE) for pair in zip(self.images, wide, strict=True)
        )
        return np.array([cv2.cvtColor(one, cv2.COLOR_RGB2GRAY) for one in crops])

    def targets(self) -> np.ndarray:
        """(n, 10): the votes, the smile, and how far that is trusted; all 0 where not known."""
        # FER+'s happiness only stands in for a smile.
        trust = np.where(self.source == "ferplus", 0.25, 1.5) * np.isfinite(self.smile)
        return np.nan_to_num(np.column_stack([self.votes, self.smile, trust])).astype(np.float32)


def load_samples(root: Path) -> Samples:
    sources, images, meshes, targets, held_out = [], [], [], [], []
    for name in DRAW_WEIGHTS:
        dataset = Dataset(root, name)
        labels, points = dataset.labels, dataset.meshes()
        keep = (np.isfinite(points[:, 0, 0]) & _usable(name, labels)).to_numpy()
        sources += [name] * keep.sum()
        images += [image for image, kept in zip(dataset.images(), keep, strict=True) if kept]
        meshes.append(points[keep])
        targets.append(_targets(name, labels)[keep])
        held_out.append(_held_out(name, labels)[keep])
    target = np.concatenate(targets).astype(np.float32)
    model, points = shipped_shape_model(), np.concatenate(meshes)[:, SCHEMES[66]]
    fit = model.fit(points)
    return Samples(
        np.array(sources),
        images,
        list(map(face_window, points, placements(points))),
        model.surface(np.concatenate(meshes), fit.alignment).astype(np.float32),
        fit.rotation,
        target[:, :-1],
        target[:, -1],
        np.concatenate(held_out),
    )


def draw_chances(samples: Samples) -> np.ndarray:
    """Rare expressions are drawn more often, by the square root of their rarity."""
    shares = np.nanmean(samples.votes, axis=0)
    rarity = np.nan_to_num(samples.votes @ shares**-0.5, nan=2.0)
    chances = rarity * [DRAW_WEIGHTS[name] for name in samples.source] * ~samples.held_out
    return chances / chances.sum()


def _usable(name: str, labels: pd.DataFrame) -> pd.Series:
    if name == "ferplus":
        return labels[list(CLASSES)].sum(axis=1) >= 6
    if name == "pointing04":
        return (labels.yaw.abs() <= 60) & (labels.pitch.abs() <= 30)
    return pd.Series(True, labels.index)


def _targets(name: str, labels: pd.DataFrame) -> np.ndarray:
    """Eight shares of the votes, then the smile."""
    targets = np.full((len(labels), len(CLASSES) + 1), np.nan)
    if name == "ferplus":
        # A single vote is more often a slip than an opinion, so it counts for half.
        votes = labels[list(CLASSES)].to_numpy(float)
        votes[votes == 1] = 0.5
        targets[:, :-1] = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
        targets[:, -1] = targets[:, CLASSES.index("happiness")]
    elif name == "genki":
        targets[:, -1] = labels.label == "smile"
    elif name == "london":
        smiling = (labels.label == "smiling").to_numpy()
        targets[:, :-1] = np.eye(len(CLASSES))[smiling * CLASSES.index("happiness")]
        targets[:, -1] = smiling
    else:  # These sitters were asked only to turn their heads: a lowered face is not a sad one.
        targets[:, :-1] = [0.9, 0.1, 0, 0, 0, 0, 0, 0]
    return targets


def _held_out(name: str, labels: pd.DataFrame) -> np.ndarray:
    if name == "london":
        return labels.person.isin(labels.person.unique()[::2]).to_numpy()
    if name == "pointing04":
        return (labels.person == labels.person.max()).to_numpy()
    return labels.index.to_numpy() % (14 if name == "ferplus" else 5) == 0


def main() -> None:
    samples = load_samples(parser(__doc__).parse_args().data)
    quality = cv2.IMWRITE_JPEG_QUALITY, 93
    files = [cv2.imencode(".jpg", face, quality)[1] for face in samples.wide_crops()]
    np.savez_compressed(
        FACES,
        jpeg=np.concatenate(files),
        ends=np.cumsum([len(file) for file in files]),
        targets=samples.targets(),
        chances=draw_chances(samples),
    )


if __name__ == "__main__":
    main()
