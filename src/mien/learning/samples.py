"""Labelled files, and the faces in them as numbers."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np


class Item(NamedTuple):
    """One labelled photo or clip.

    Files with the same `take` are frames of one recording, and never part in a split.
    """

    path: Path
    label: str
    person: str | None = None
    sitting: str | None = None
    take: str | None = None


class Skipped(NamedTuple):
    """A file that gave no sample, and why."""

    path: str
    reason: str


@dataclass(frozen=True)
class Dataset:
    """`name` says where it came from, for messages."""

    name: str
    items: list[Item]
    skipped: list[Skipped] = field(default_factory=list)


@dataclass(frozen=True)
class Samples:
    """A row for each photo, and for each frame that was taken from a clip.

    `features` holds an array for each kind of features. The others are arrays of text: `people` and
    `sittings` are empty where not known, and a file with no take is a take of its own.
    """

    features: dict[str, np.ndarray]
    labels: np.ndarray
    people: np.ndarray
    sittings: np.ndarray
    takes: np.ndarray
    paths: np.ndarray
    skipped: list[Skipped]

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: np.ndarray) -> Self:
        columns = ("labels", "people", "sittings", "takes", "paths")
        features = {kind: values[rows] for kind, values in self.features.items()}
        return replace(self, features=features, **{c: getattr(self, c)[rows] for c in columns})

    @property
    def groups(self) -> np.ndarray:
        """Which samples are too alike to test each other: one person's, or else one take's."""
        return np.where(self.people != "", self.people, self.takes)
