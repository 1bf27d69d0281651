"""A taught classifier as it is saved."""

import hashlib
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from mien.classify.kinds import DECIDERS, FEATURES
from mien.classify.parts import Decider, Features
from mien.core.array_file import reading_arrays, write_arrays
from mien.core.errors import InputError

FORMAT = 1
SUFFIX = ".mien"

_KIND = "mien classifier"


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is its column in the table. The decider's probabilities follow `labels`."""

    name: str
    method: str
    labels: tuple[str, ...]
    features: Features
    decider: Decider
    classes: tuple[Any, ...] = ()  # The labels as they were given, if that was not as text.

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replace `path` in one step. The name is not saved: it is the file's stem."""
        write_arrays(Path(path), self._record(), self._arrays())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Read a file that `save` wrote, in this or an earlier release."""
        with reading_arrays(path, _KIND, FORMAT) as (record, arrays):
            return cls._made_of(Path(path), record, arrays)

    def describe(self) -> dict[str, Any]:
        """What decides its results, as plain data."""
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(array.tobytes())
        about = {"name": self.name, "method": self.method, "labels": list(self.labels)}
        return about | {"sha256": digest.hexdigest()}

    def _record(self) -> dict[str, Any]:
        return {
            "kind": _KIND,
            "format": FORMAT,
            "method": self.method,
            "labels": self.labels,
            "classes": self.classes,
            "features": self.features.kind,
            "decider": self.decider.kind,
        }

    def _arrays(self) -> dict[str, np.ndarray]:
        parts: dict[str, Any] = {"features": self.features, "decider": self.decider}
        return {
            f"{role}.{field.name}": np.asarray(getattr(part, field.name))
            for role, part in parts.items()
            for field in fields(part)
        }

    @classmethod
    def _made_of(cls, path: Path, record: dict[str, Any], arrays: dict[str, Any]) -> "Model":
        parts = []
        kinds: dict[str, Any] = {"features": FEATURES, "decider": DECIDERS}
        for role, known in kinds.items():
            if (kind := known.get(record[role])) is None:
                raise InputError(path, f"has the {role} {record[role]!r}, which needs a newer mien")
            parts.append(kind(*(arrays[f"{role}.{field.name}"] for field in fields(kind))))
        (features, decider), labels = parts, tuple(map(str, record["labels"]))
        return cls(path.stem, record["method"], labels, features, decider, tuple(record["classes"]))
