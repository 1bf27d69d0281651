"""Train the constrained local model on photos with landmarks."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from mien.core.errors import InputError
from mien.geometry.crops import Square
from mien.learning.extraction import Progress
from mien.learning.patch_training import Example, example_of, shaken, train_experts
from mien.media.photo import read_photo
from mien.media.pts import labelled_photos, read_pts
from mien.tracking.clm.experts import Experts
from mien.tracking.clm.fitter import Clm

FEWEST_FACES = 10
MOST_FACES = 50_000

_SEED = 0
_CHECKED_FITS = 1800
_GOOD, _LOST = 0.09, 0.2  # Mean errors, as shares of the distance between the outer eye corners.


class Trained(NamedTuple):
    """The experts, how many faces taught them, and why each of the other files did not."""

    experts: Experts
    faces: int
    skipped: list[InputError]


def train_tracker(folder: str | os.PathLike[str], progress: Progress | None = None) -> Trained:
    """Learn from each `.pts` file below `folder`, and the photo of the same name beside it."""
    pairs, skipped = labelled_photos(Path(folder))
    if len(pairs) > MOST_FACES:
        raise InputError(folder, f"has more than the limit of {MOST_FACES:,} .pts files")
    examples = []
    for landmarks, photo in pairs:
        try:
            examples.append(_example(landmarks, photo))
        except InputError as problem:
            skipped.append(problem)
    if len(examples) < FEWEST_FACES:
        found = f"has {len(examples)} usable photos with .pts files, and {FEWEST_FACES} are needed"
        raise InputError(folder, f"{found}; {skipped[0]}" if skipped else found)
    return Trained(train_on(examples, progress), len(examples), skipped)


def train_on(examples: Sequence[Example], progress: Progress | None = None) -> Experts:
    """The same faces give the same experts. Each face also teaches as its mirror image."""
    random = np.random.default_rng(_SEED)
    examples = [*examples, *(example.mirrored() for example in examples)]
    experts = train_experts(examples, random, progress)
    return replace(experts, check=train_check(experts, examples, random))


def train_check(
    experts: Experts, examples: Sequence[Example], random: np.random.Generator
) -> np.ndarray:
    """Start fits well, badly and on the background, and learn to tell how they ended."""
    fitter, evidence, errors = Clm(experts), [], []
    for turn in range(min(_CHECKED_FITS, len(examples) * 6)):
        example = examples[int(random.integers(len(examples)))]
        start = shaken(example.square, (0.04, 0.04, 0.25)[turn % 3], random)
        if turn % 6 == 5:
            x, y = random.uniform(0, len(example.image), 2).tolist()
            start = Square(x, y, example.square.side * random.uniform(0.25, 0.6), start.tilt)
        outline = fitter.outline(example.image, start)
        eye_corners = np.linalg.norm(example.points[45] - example.points[36])
        errors.append(np.hypot(*(outline.shape.points - example.points).T).mean() / eye_corners)
        evidence.append(outline.evidence)
    good, lost = np.array(errors) < _GOOD, np.array(errors) > _LOST
    good[np.argmin(errors)] = lost[np.argmax(errors)] = True
    model = LogisticRegression(C=0.03, class_weight="balanced", max_iter=1000)
    model.fit(np.array(evidence)[good | lost], good[good | lost])
    return np.append(model.coef_[0], model.intercept_).astype(np.float32)


def _example(landmarks: Path, photo: Path) -> Example:
    points, image = read_pts(landmarks), read_photo(photo)
    inside = ((points >= 0) & (points <= image.shape[1::-1])).all(axis=1)
    if inside.mean() < 0.7 or np.ptp(points, axis=0).min() < 16:
        raise InputError(landmarks, f"its points are not pixels of a face inside {photo.name}")
    example = example_of(image, points)
    if example.misfit > 0.1:
        raise InputError(landmarks, "its points do not form a face in iBUG's order")
    return example
