"""The axes of the default method's views, and its resting faces: python -m training.teaching DATA

Run it after every network that the views read. The resting faces are model-labelled.
"""

from pathlib import Path

import numpy as np

import mien
from mien.classify.default import VIEWS, WEIGHTS_FILE, DefaultFeatures, projected, raw_views
from training.datasets import Dataset, parser
from training.places import WEIGHTS

SEED = 0
RESTING_FACES = 200
# How much of each component's own size is kept: 1 is plain PCA, and 0 would whiten it.
KEPT = {"expression": 0.8, "parts": 0.7, "units": 0.7, "surface": 0.3, "texture": 0.6}
STANDARDISED = ("parts", "units")
PLAIN_SCALES = {"lids": 2.5, "gaze": 1.0, "head": 2.5}
LEAST_SIGN_SPREAD = 0.8
# Resting faces are turned every way, yet a gaze or a head held 15 degrees aside is a gesture.
DIRECTIONS, DIRECTION_SPREAD = slice(21, 25), 1.2


def gather(root: Path) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The raw views of photos with one face, and which of the faces are at rest."""
    analyzer, views, resting = mien.Analyzer(measure=""), [], []
    for name in ("london", "pointing04", "genki"):
        dataset = Dataset(root, name)
        for image, label in zip(dataset.images(), dataset.labels.itertuples(), strict=True):
            if name == "pointing04" and (abs(label.yaw) > 30 or abs(label.pitch) > 15):
                continue
            batch = analyzer.inspect(image, (*DefaultFeatures.needs, "expression"))
            if len(batch.ids) == 1:
                views.append(raw_views(batch))
                is_open = batch.values["eye_open"].min() > 0.7
                resting.append(is_open and batch.values["expression"][0, 0] > 0.5)
    return {name: np.concatenate([one[name] for one in views]) for name in VIEWS}, np.array(resting)


def axes_of(name: str, values: np.ndarray, resting: np.ndarray) -> np.ndarray:
    """Components are scaled so that each view's variance is 1 in all."""
    if name == "signs":
        spread = np.maximum(values[resting].std(axis=0), LEAST_SIGN_SPREAD)
        spread[DIRECTIONS] = DIRECTION_SPREAD
        return np.diag(1 / spread)
    if name in PLAIN_SCALES:
        return np.eye(VIEWS[name]) * PLAIN_SCALES[name]
    centred, spread = values - values.mean(axis=0), values.std(axis=0)
    spread = spread + 0.1 * spread.mean() if name in STANDARDISED else np.ones_like(spread)
    _, sizes, directions = np.linalg.svd(centred / spread, full_matrices=False)
    sizes = np.maximum(sizes, 1e-3 * sizes[0])
    axes = (directions.T * sizes ** (KEPT[name] - 1))[:, : VIEWS[name]] / spread[:, None]
    return axes / (centred @ axes).var(axis=0).sum() ** 0.5


def main() -> None:
    raw, resting = gather(parser(__doc__).parse_args().data)
    views = {}
    for name, values in raw.items():
        views[f"{name}_centre"] = np.median(values[resting], axis=0).astype(np.float32)
        views[f"{name}_axes"] = axes_of(name, values.astype(float), resting).astype(np.float32)
    chosen = np.random.default_rng(SEED).choice(np.flatnonzero(resting), RESTING_FACES, False)
    faces = projected(raw, views)[chosen].astype(np.float16)
    np.savez(WEIGHTS / WEIGHTS_FILE, **views, resting=faces)


if __name__ == "__main__":
    main()
