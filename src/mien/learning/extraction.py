"""Find the one face in each labelled file, and describe it with every method's features."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

import numpy as np

from mien.classify.parts import Features
from mien.core.errors import InputError
from mien.core.helpers import cores
from mien.core.settings import UNRECOGNISED
from mien.learning.samples import Dataset, Item, Samples, Skipped
from mien.learning.usable_frames import from_usable_frames
from mien.pipeline.analyzer import Analyzer

# Frames closer than this say the same, and one long clip must not outweigh all the rest.
_FRAME_SECONDS = 0.1
_FRAMES_PER_CLIP = 60
_MOST_THREADS = 4  # More would only wait for the interpreter.

Description = dict[str, np.ndarray]
Progress = Callable[[int, int], None]


class Describer:
    """The keywords are those of `Analyzer`. Threads may share one."""

    def __init__(self, features: Iterable[Features], **settings: Any) -> None:
        self.features = {one.kind: one for one in features}
        self._needs = {name for one in self.features.values() for name in one.needs}
        self._analyzer = Analyzer(**settings | UNRECOGNISED | {"measure": "", "smooth": False})

    def picture(self, image: np.ndarray, name: str | os.PathLike[str]) -> Description:
        """The features of a picture's one face. With none or several, it raises `InputError`."""
        batch = self._analyzer.inspect(image, self._needs)
        if not batch.ids:
            raise InputError(name, "shows no face that can be measured")
        if len(batch.ids) > 1:
            raise InputError(name, f"shows {len(batch.ids)} faces, so the label could mean any")
        return {kind: features(batch)[0] for kind, features in self.features.items()}

    def file(self, path: str | os.PathLike[str]) -> list[Description]:
        """A photo's face, or that of each usable one of a clip's frames, evenly spread."""
        return from_usable_frames(path, _FRAMES_PER_CLIP, _FRAME_SECONDS, self.picture)


def extract(
    dataset: Dataset,
    features: Iterable[Features],
    progress: Progress | None = None,
    **settings: Any,
) -> Samples:
    """Each file is read once. `progress` hears how many are done, and of how many."""
    describer = Describer(features, **settings)

    def attempt(item: Item) -> list[Description] | InputError:
        try:
            return describer.file(item.path)
        except InputError as error:
            return error

    rows: list[tuple[Item, Description]] = []
    skipped = list(dataset.skipped)
    with (
        ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as pool,
        closing(pool.map(attempt, dataset.items)) as results,  # type: ignore[type-var]
    ):
        for done, (item, result) in enumerate(zip(dataset.items, results, strict=True), 1):
            if isinstance(result, InputError):
                skipped.append(Skipped(str(item.path), result.cause))
            else:
                rows += [(item, description) for description in result]
            if progress:
                progress(done, len(dataset.items))
    if not rows:
        example = f"; {skipped[0].path} {skipped[0].reason}" if skipped else ""
        raise InputError(dataset.name, f"has no file that can be used{example}")
    texts = (
        (item.label, item.person or "", item.sitting or "", item.take or item.path, item.path)
        for item, _ in rows
    )
    columns = (np.array(list(map(str, column))) for column in zip(*texts, strict=True))
    arrays = {kind: np.array([one[kind] for _, one in rows]) for kind in describer.features}
    labels, people, sittings, takes, paths = columns
    return Samples(arrays, labels, people, sittings, takes, paths, skipped)
