"""A taught classifier as it is saved: NumPy's zip of arrays, one of which holds a JSON record."""

import hashlib
import json
import os
import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from mien.classify.kinds import DECIDERS, FEATURES
from mien.classify.parts import Decider, Features
from mien.core.atomic import atomic_path
from mien.core.errors import InputError, cause_of
from mien.core.version import __version__

FORMAT = 1
SUFFIX = ".mien"

_KIND = "mien classifier"
_LARGEST_BYTES = 2**31
_DAMAGED = "is damaged, or is not a file from `mien train`"


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is its column in the table. The decider's probabilities follow `labels`."""

    name: str
    method: str
    labels: tuple[str, ...]
    features: Features
    decider: Decider

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replace `path` in one step. The name is not saved: it is the file's stem."""
        with atomic_path(Path(path)) as draft, draft.open("wb") as file:
            record = np.array(json.dumps(self._record() | {"version": __version__}))
            np.savez_compressed(file, record=record, allow_pickle=False, **self._arrays())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Read a file that `save` wrote, in this or an earlier release."""
        try:
            with Path(path).open("rb") as file:
                if (
                    sum(entry.file_size for entry in zipfile.ZipFile(file).infolist())
                    > _LARGEST_BYTES
                ):
                    raise InputError(path, "holds more than 2 GB, which no classifier does")
                file.seek(0)
                arrays = dict(np.load(file, allow_pickle=False))
            return cls._made_of(Path(path), json.loads(arrays["record"].item()), arrays)
        except OSError as error:
            raise InputError(path, f"cannot be read: {cause_of(error)}") from error
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
            *(KeyError, TypeError, ValueError),
        ) as error:
            raise InputError(path, _DAMAGED) from error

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
        if record["kind"] != _KIND:
            raise InputError(path, _DAMAGED)
        if record["format"] != FORMAT:
            raise InputError(path, f"has format {record['format']!r}, which needs a newer mien")
        parts = []
        kinds: dict[str, Any] = {"features": FEATURES, "decider": DECIDERS}
        for role, known in kinds.items():
            if (kind := known.get(record[role])) is None:
                raise InputError(path, f"has the {role} {record[role]!r}, which needs a newer mien")
            parts.append(kind(*(arrays[f"{role}.{field.name}"] for field in fields(kind))))
        return cls(path.stem, str(record["method"]), tuple(map(str, record["labels"])), *parts)
