"""The people who agreed to be recognised."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np

from mien.core.errors import InputError, MienError, SettingsError
from mien.identity.embedder import embedder_named
from mien.identity.matching import SAME_WITHIN, distances, gallery_limit
from mien.identity.roster import Roster, tidy_name, turn_at
from mien.learning.portraits import Portraits

MOST_PEOPLE = 100_000


Change = Callable[[Roster], Roster]


class Gallery:
    """Give it to an `Analyzer`. With a `path`, it starts from that file, if there is one yet.

    `identity_model` names a network other than SFace, and `max_distance` takes the place of mien's
    own limit. With `cropped`, each picture is one face already.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        identity_model: str | os.PathLike[str] | None = None,
        max_distance: float | None = None,
        cropped: bool = False,
    ) -> None:
        if max_distance is not None and not 0 < max_distance < 1:
            raise SettingsError(f"max_distance must lie between 0 and 1, not {max_distance!r}")
        self.path = None if path is None else Path(path)
        self.embedder = embedder_named(identity_model)
        self.max_distance = max_distance
        self._cropped = cropped
        self._changes: list[tuple[str, Change]] = []
        self.roster = self._read(self.path)

    @classmethod
    def load(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """Read a file that must exist."""
        if not Path(path).exists():
            raise InputError(path, "does not exist; `mien enroll` makes a gallery")
        return cls(path, **options)

    @property
    def names(self) -> list[str]:
        """Everyone who is enrolled."""
        return list(self.roster.names)

    def __contains__(self, name: str) -> bool:
        return self.roster.spelling(tidy_name(name)) is not None

    def __repr__(self) -> str:
        return f"<Gallery of {len(self.roster.faces)}>"

    def enroll(self, name: str, *sources: Any) -> None:
        """Add photos or clips that show one person. If one is refused, none is added."""
        name = tidy_name(name)
        if not sources:
            raise SettingsError(f"give at least one photo or clip of {name}")
        portraits = Portraits(self.embedder, choosy=True, cropped=self._cropped)
        found = [(portraits.embeddings(source), _title(source)) for source in sources]

        def change(roster: Roster) -> Roster:
            for faces, title in found:
                self._check(roster, name, faces.sum(axis=0), title)
                roster = roster.with_faces(name, faces)
            return roster

        self.roster = change(self.roster)
        self._changes.append((name, change))

    def forget(self, name: str) -> None:
        """Remove all that is known of someone."""
        self.roster, name = self.roster.without(name), tidy_name(name)
        # Their faces may not linger among the changes that wait to be saved.
        self._changes = [one for one in self._changes if one[0].casefold() != name.casefold()]
        self._changes.append(
            (name, lambda held: held.without(name) if held.spelling(name) else held)
        )

    def save(self, path: str | os.PathLike[str] | None = None) -> None:
        """Add this gallery's changes to its file, and keep what else is there.

        A gallery that has a file replaces any other that it is saved to, as a copy.
        """
        target = self.path if path is None else Path(path)
        if target is None:
            raise SettingsError("this gallery has no file yet; give save() a path")
        is_copy = self.path is not None and target.resolve() != self.path.resolve()
        refusals = []
        with turn_at(target):
            held = self._read(target)  # Any other kind of file is not replaced.
            if is_copy or not target.exists():
                held = self.roster
            else:
                for _, change in self._changes:
                    try:
                        held = change(held)
                    except MienError as refusal:
                        refusals.append(str(refusal))
            held.save(target)
        if not is_copy:
            self.path, self.roster, self._changes = target, held, []
        if refusals:
            raise InputError(target, f"was saved without these: {'; '.join(refusals)}")

    def _read(self, path: Path | None) -> Roster:
        if path is None or not path.exists():
            return Roster(self.embedder.name, self.embedder.sha256)
        roster = Roster.load(path)
        roster.check_model(self.embedder, path)
        return roster

    def _check(self, roster: Roster, name: str, face: np.ndarray, title: str) -> None:
        own = roster.spelling(name)
        if own is None and len(roster.faces) >= MOST_PEOPLE:
            raise SettingsError(f"a gallery holds up to {MOST_PEOPLE:,} people")
        if not roster.faces:
            return
        nearest, distance = roster.nearest(face, self.embedder)
        if nearest != own and distance < (self.max_distance or gallery_limit(len(roster.faces))):
            cause = f"shows a face that is already enrolled as {nearest!r}, so it is not {name!r}"
            raise InputError(title, f"{cause}; forget {nearest!r} first to rename them")
        if own and distances(face, roster.faces[own], self.embedder).min() > SAME_WITHIN:
            raise InputError(title, f"seems to show someone other than the {own!r} who is enrolled")


def _title(source: Any) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "the picture"
