"""The enrolled people as numbers, and their file."""

import hashlib
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from mien.core.array_file import reading_arrays, write_arrays
from mien.core.atomic import writing
from mien.core.errors import InputError, SettingsError
from mien.identity.embedder import Embedder
from mien.identity.matching import directions, distances_to

FORMAT = 1

_KIND = "mien gallery"
_LONGEST_NAME = 200
_MOST_FACES_EACH = 50
_SAME_PICTURE = 0.995


@dataclass(frozen=True, eq=False)
class Roster:
    """`faces` holds each person's embeddings (n, d). It is never changed, only replaced."""

    model_name: str
    model_sha256: str
    faces: dict[str, np.ndarray] = field(default_factory=dict)
    # Those of `centres`. `with_faces` hands them on, as they cost far more than a lookup.
    _directions: dict[Embedder, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def names(self) -> list[str]:
        """Everyone, in the order of `centres`."""
        return list(self.faces)

    @cached_property
    def centres(self) -> np.ndarray:
        """The sum of each person's embeddings, (people, d)."""
        return np.array([faces.sum(axis=0) for faces in self.faces.values()])

    def nearest(self, embedding: np.ndarray, embedder: Embedder) -> tuple[str, float]:
        """The nearest person, and how far they are. There must be somebody."""
        if embedder not in self._directions:
            self._directions[embedder] = directions(self.centres, embedder)
        apart = distances_to(embedding, self._directions[embedder], embedder)
        return self.names[apart.argmin()], float(apart.min())

    def spelling(self, name: str) -> str | None:
        """A name as it was enrolled, whatever its case here."""
        folded = name.casefold()
        return next((own for own in self.faces if own.casefold() == folded), None)

    def with_faces(self, name: str, added: np.ndarray) -> Self:
        """With more of one person's faces. A repeat is not kept, nor are the oldest of many."""
        name = self.spelling(name) or name
        kept = list(self.faces.get(name, ()))
        for face in added:
            if all(face @ other < _SAME_PICTURE for other in kept):
                kept.append(face)
        grown = replace(self, faces=self.faces | {name: np.array(kept[-_MOST_FACES_EACH:])})
        for embedder, rows in list(self._directions.items()):
            place = grown.names.index(name)
            own = directions(grown.faces[name].sum(axis=0, keepdims=True), embedder)
            grown._directions[embedder] = np.concatenate([rows[:place], own, rows[place + 1 :]])
        return grown

    def without(self, name: str) -> Self:
        """With no trace of one person."""
        if (gone := self.spelling(tidy_name(name))) is None:
            raise SettingsError(f"nobody called {name!r} is enrolled")
        return replace(self, faces={own: one for own, one in self.faces.items() if own != gone})

    def check_model(self, embedder: Embedder, source: str | os.PathLike[str]) -> None:
        """Two networks' numbers have nothing in common."""
        if embedder.sha256 != self.model_sha256:
            raise InputError(
                source,
                f"was made with the network {self.model_name} ({self.model_sha256[:8]}), not "
                f"{embedder.name} ({embedder.sha256[:8]}); name that one with --identity-model",
            )

    def describe(self) -> dict[str, Any]:
        """What decides its results, with no name in it."""
        digest = hashlib.sha256(ascii(self.names).encode() + self.centres.tobytes())
        return {"people": len(self.names), "sha256": digest.hexdigest()}

    def save(self, path: Path) -> None:
        """Replace `path` in one step, with a file that its owner alone can read."""
        model = {"name": self.model_name, "sha256": self.model_sha256}
        people = [{"name": name, "faces": len(faces)} for name, faces in self.faces.items()]
        record = {"kind": _KIND, "format": FORMAT, "model": model, "people": people}
        rows = np.array([face for faces in self.faces.values() for face in faces], np.float32)
        write_arrays(path, record, {"embeddings": rows}, private=True)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that `save` wrote, in this or an earlier release."""
        with reading_arrays(path, _KIND, FORMAT) as (record, arrays):
            ends = np.cumsum([0, *(person["faces"] for person in record["people"])])
            if ends[-1] != len(arrays["embeddings"]):
                raise ValueError("the people and the faces do not agree")
            faces = {
                str(person["name"]): arrays["embeddings"][first:end]
                for person, first, end in zip(record["people"], ends[:-1], ends[1:], strict=True)
            }
            return cls(record["model"]["name"], record["model"]["sha256"], faces)


def tidy_name(name: str) -> str:
    """A name with plain spaces, and its accents in one form whichever system typed them."""
    tidy = " ".join(unicodedata.normalize("NFC", str(name)).split())
    controls = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in tidy)
    if controls or not 0 < len(tidy) <= _LONGEST_NAME:
        raise SettingsError(f"a name must be 1 to {_LONGEST_NAME} plain letters: {name!r:.80}")
    return tidy


@contextmanager
def turn_at(path: Path) -> Iterator[None]:
    """Be the one writer of a gallery's file."""
    from filelock import FileLock

    target = path.resolve()
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f".{target.name}.lock")):
            yield
