"""Cut out the eyes that train the eye network: python -m training.eye_data DATA

No set labels gaze or lids, so the labels are model-labelled or follow from how a set was made.
Everyone in London looks into the lens, and in Pointing'04 where they face. In a web photo the mesh
tells whether the eyes are turned to a side; if they are not, they are most likely on the lens.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from mien.core.schemes import CONTOURS, IRIS_CENTRES, SCHEMES
from mien.geometry.crops import levelled
from mien.geometry.eyeball import from_gaze_angles, sideways_gaze
from mien.measures.eye_pixels import MIRRORING, eye_crops, eye_windows
from mien.measures.placement import placements
from training.datasets import Dataset, parser
from training.eye_pixels import EYES
from training.eye_rendering import PATCH_HEIGHT, PATCH_WIDTH

SEED = 0

# How often a photo is drawn, and how often it is then shown as it is.
SETS = {"london": (5.0, 0.1), "genki": (1.0, 0.15), "pointing04": (1.0, 0.6), "ferplus": (0.2, 1.0)}
_FERPLUS_PHOTOS = 3000
_SHUT_MM, _OPEN_MM = 1.5, 6.5
_ON_THE_LENS = 0.11  # The sine of the sideways angle; the mesh's noise is about half of it.
_TRUSTED = 0.4  # Of a smaller angle, this much is taken to be real.
_OUTLINES = np.array([CONTOURS["right_eye"], CONTOURS["left_eye"]])


def lid_heights(outline: np.ndarray) -> np.ndarray:
    """An eye's 17 points, to each lid's y in each column of the patch, (2, columns)."""
    columns = np.arange(PATCH_WIDTH) + 0.5 - PATCH_WIDTH / 2
    lids = (lid[np.argsort(lid[:, 0])] for lid in (outline[:9], outline[8:]))
    upper, lower = (np.interp(columns, *lid.T) for lid in lids)
    return np.array([upper, np.maximum(lower, upper)])


def tones(patch: np.ndarray, lids: np.ndarray) -> np.ndarray:
    """The grey of an eye's white, and of its iris."""
    rows = np.arange(PATCH_HEIGHT)[:, None] + 0.5 - PATCH_HEIGHT / 2
    inside = patch[(rows > lids[0]) & (rows < lids[1])]
    return np.quantile(inside if inside.size else patch, [0.9, 0.15])


def eyes_of(image: np.ndarray, mesh: np.ndarray) -> dict[str, np.ndarray]:
    """Both eyes' patches, and where their parts lie, in mm from each patch's centre."""
    points = mesh[SCHEMES[66]]
    tilt, scale, *head = placements(points[None])[0].tolist()
    windows = eye_windows(points, tilt, PATCH_WIDTH * scale)
    level = np.array([levelled(*axis, tilt) for axis in np.eye(2)]).T
    centres = np.array([window[:2] for window in windows])[:, None]
    parts = mesh[np.column_stack([_OUTLINES, IRIS_CENTRES]), :2] - centres
    parts = parts @ level.T / scale * MIRRORING[:, None]
    patches = eye_crops(image, windows, PATCH_HEIGHT, PATCH_WIDTH)
    lids = np.array([lid_heights(outline) for outline in parts[:, :-1]])
    return {
        "patch": patches,
        "lids": lids,
        "tones": np.array(list(map(tones, patches, lids))),
        "corners": np.sort(parts[:, [0, 8], 0]),
        "iris": parts[:, -1],
        "head": head * MIRRORING,
        "sharpness": np.full(2, scale),
        "level": level,
        "sideways": sideways_gaze(mesh, tilt, scale, head[0]),
    }


def gaze_labels(
    name: str, label: pd.Series, sideways: float, level: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The gaze that a painted eye starts from, and the photo's own label. NaN is not known."""
    if name == "pointing04":
        return (level @ from_gaze_angles(label.yaw, label.pitch),) * 2
    if name == "ferplus" or (name == "genki" and abs(sideways) > _ON_THE_LENS):
        return np.full(2, np.nan), np.array([sideways, np.nan])
    # Were real eyes all labelled 0, the network would learn only to tell real from painted.
    down = random.normal(0, 0.05) if random.random() < 0.5 else np.nan
    return np.array([sideways * _TRUSTED * (name == "genki"), 0]), np.array([sideways, down])


def labelled(
    name: str, label: pd.Series, eyes: dict[str, np.ndarray], random: np.random.Generator
) -> dict[str, np.ndarray]:
    """Add the gaze, the opening, and how the eyes are drawn in training."""
    gaps = np.diff(eyes["lids"], axis=1).max(axis=(1, 2))
    gaze, real_gaze = gaze_labels(name, label, eyes.pop("sideways"), eyes.pop("level"), random)
    chance, as_it_is = SETS[name]
    # In Pointing'04 the eyes are open, however little of them a lowered head shows.
    opening = np.interp(gaps, (1, 4) if name == "pointing04" else (_SHUT_MM, _OPEN_MM), (0, 1))
    if name in ("genki", "ferplus") and gaps.mean() < 4:
        gaze, real_gaze, chance = gaze * np.nan, real_gaze * np.nan, chance * 3
    if np.isnan(gaze).any() or gaps.min() < 5:
        as_it_is = 1.0
    return eyes | {
        "gaze": gaze * MIRRORING,
        "real_gaze": real_gaze * MIRRORING,
        "opening": opening,
        "chance": np.full(2, chance),
        "as_it_is": np.full(2, as_it_is),
    }


def chosen_photos(dataset: Dataset) -> np.ndarray:
    labels, meshes = dataset.labels, dataset.meshes()
    fitted = np.isfinite(meshes[:, 0, 0])
    if dataset.name == "pointing04":
        return fitted & (labels.yaw.abs() <= 60) & (labels.pitch.abs() <= 60)
    if dataset.name == "ferplus":  # Only here are there many shut eyes.
        gap = np.linalg.norm(meshes[:, [145, 374]] - meshes[:, [159, 386]], axis=-1).min(axis=1)
        shut = gap < 0.02 * np.linalg.norm(meshes[:, 33] - meshes[:, 263], axis=-1)
        share = _FERPLUS_PHOTOS / len(labels)
        return fitted & (shut | (np.random.default_rng(SEED).random(len(labels)) < share))
    return fitted


def collect(root: Path) -> dict[str, np.ndarray]:
    """Arrays (eyes, ...)."""
    photos, random = [], np.random.default_rng(SEED)
    for name in SETS:
        dataset = Dataset(root, name)
        rows = dataset.images(), dataset.meshes(), dataset.labels.itertuples()
        for chosen, image, mesh, label in zip(chosen_photos(dataset), *rows, strict=True):
            if chosen:
                photos.append(labelled(name, label, eyes_of(image, mesh), random))
    arrays = {key: np.concatenate([photo[key] for photo in photos]) for key in photos[0]}
    return {key: one if key == "patch" else one.astype(np.float16) for key, one in arrays.items()}


if __name__ == "__main__":
    np.savez_compressed(EYES, **collect(parser(__doc__).parse_args().data))
