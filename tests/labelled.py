"""Labelled samples, and a method, whose scores are known beforehand."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from PIL import Image
from sklearn.neighbors import KNeighborsClassifier

from mien.learning.method import Method
from mien.learning.own_estimator import with_estimator
from mien.learning.samples import Samples
from tests.scenes import scene, with_lids_down


@dataclass(frozen=True)
class Given:
    """Features that a test makes up."""

    kind = "given"
    needs = ()


NEAREST = with_estimator(Method("given", Given(), None), KNeighborsClassifier(1))


def samples_of(rows, feature=lambda *row: 0):
    """Each row is a label, a person, a sitting and a take. `feature` gives its numbers."""
    labels, people, sittings, takes = (np.array(list(map(str, c))) for c in zip(*rows, strict=True))
    features = np.array([feature(*row) for row in rows], float).reshape(len(rows), -1)
    return Samples({"given": features}, labels, people, sittings, takes, takes, [])


def clips_of(labels, people, sittings, frames=1):
    """A clip of each label, by each person, at each sitting."""
    clips = product(labels, people, sittings)
    return [(*clip, "/".join(map(str, clip))) for clip in clips for _ in range(frames)]


def write_eyes(folder, labels=("open", "shut")):
    """Two people with open and shut eyes at two sittings, and a photo of nobody."""
    for (label, eyes), person, sitting in product(
        zip(labels, [(), (0, 1)], strict=True), ("collins", "hopper"), (0, 1)
    ):
        path = folder / label / person / f"day{sitting}" / "photo.png"
        path.parent.mkdir(parents=True)
        Image.fromarray(with_lids_down(person, *eyes)[4 * sitting :]).save(path)
    Image.fromarray(scene()).save(folder / labels[0] / "collins" / "day0" / "wall.png")
    return folder
