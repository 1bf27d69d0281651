"""The public data sets: photos, their labels, and the mesh fitted to each (model-labelled)."""

import argparse
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from mien.core.settings import Settings
from mien.media.photo import read_photo
from mien.tracking.choice import finder_for
from mien.tracking.finder import Finder
from mien.tracking.tracker import find_in_photo
from training.places import CACHE


def parser(description: str | None) -> argparse.ArgumentParser:
    """A command line that takes the folder of data sets."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder with one subfolder for each set")
    return arguments


@dataclass(frozen=True)
class Dataset:
    """One split of one set. Recipes read `train`; benchmarks read `validation`."""

    root: Path
    name: str
    split: str = "train"

    @property
    def labels(self) -> pd.DataFrame:
        """A row for each photo."""
        table = pd.read_csv(self.root / self.name / "labels.csv")
        return table[table.split == self.split].reset_index(drop=True)

    def images(self) -> Iterator[np.ndarray]:
        """The photos as RGB, in the order of the labels."""
        if self.name == "ferplus":
            with zipfile.ZipFile(self.root / self.name / "images.zip") as archive:
                for name in self.labels.path:
                    encoded = np.frombuffer(archive.read(name), np.uint8)
                    yield cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB)
        else:
            yield from (read_photo(self.root / self.name / name) for name in self.labels.path)

    def meshes(self) -> np.ndarray:
        """The largest face's points in each photo, (photos, 478, 3); NaN where none is fitted."""
        cache = CACHE / f"{self.name}-{self.split}-meshes.npy"
        if not cache.exists():
            finder = finder_for(Settings())
            meshes = [fit_mesh(finder, image, self.name == "ferplus") for image in self.images()]
            cache.parent.mkdir(parents=True, exist_ok=True)
            np.save(cache, meshes)
        return np.load(cache)


def fit_mesh(finder: Finder, image: np.ndarray, cropped: bool) -> np.ndarray:
    """The points of the largest face in a photo, or NaN."""
    faces = find_in_photo(finder, image, cropped).values()
    largest = max(faces, key=lambda face: face.square.side, default=None)
    if largest is None or largest.outline is None:
        return np.full((478, 3), np.nan, np.float32)
    return finder.fitter.refine([largest.outline])[0]
