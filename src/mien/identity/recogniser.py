"""Put names and lasting ids on the faces of one source."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from mien.core.faces import Faces
from mien.core.fields import Field
from mien.core.frame import Frame
from mien.identity.embedder import Embedder
from mien.identity.evidence import Evidence
from mien.identity.matching import gallery_limit
from mien.identity.returns import Visitors
from mien.identity.roster import Roster

PERSON = Field(
    "person", (), "The enrolled person's name; empty if unknown.", ("person",), text=True
)
PERSON_DISTANCE = Field(
    "person_distance",
    (),
    "To the nearest enrolled person: 0 for the same picture, about 1 for a stranger.",
    ("person_distance",),
)
GALLERY_FIELDS = (PERSON, PERSON_DISTANCE)

_FORGET_SECONDS = 15.0  # Longer than the tracker keeps a hidden face.


def embedding_field(size: int) -> Field:
    """The columns of a network's embedding."""
    about = "A unit vector that says who the face is; on video, pooled over the track."
    return Field("embedding", (size,), about, tuple(f"embedding_{at:03}" for at in range(size)))


class Enrolled(Protocol):
    """A gallery. Its `roster` is read for each frame, so a change takes effect at once."""

    roster: Roster
    max_distance: float | None


@dataclass
class _Track:
    evidence: Evidence
    id: int | None = None
    matched_with: Roster | None = None
    nearest: str | None = None
    distance: float = math.nan


class Recogniser:
    """`added` are the fields to fill in. With `lasting`, someone who returns gets their id back."""

    def __init__(
        self, embedder: Embedder, gallery: Enrolled | None, added: dict[str, Field], lasting: bool
    ) -> None:
        self._embedder, self._gallery, self._added = embedder, gallery, added
        self._visitors = Visitors(embedder) if lasting else None
        self._tracks: dict[int, _Track] = {}
        self._ids = itertools.count()

    def __call__(self, frame: Frame, faces: Faces) -> Faces:
        """The next frame's faces, with their names and in the order of their new ids."""
        self._tracks = {
            key: track
            for key, track in self._tracks.items()
            if frame.time - track.evidence.seen_at < _FORGET_SECONDS or key in faces.ids
        }
        tracks = [
            self._tracks.get(key) or self._tracks.setdefault(key, _Track(Evidence(self._embedder)))
            for key in faces.ids.tolist()
        ]
        for track, mesh in zip(tracks, faces.mesh, strict=True):
            changed, replaced = track.evidence.step(frame.image, frame.time, mesh)
            if replaced:
                track.id = None
            if changed:
                track.matched_with = None
                self._recall(track, tracks)
            if track.id is None:
                track.id = next(self._ids)
            if changed and self._visitors and track.evidence.whole is not None:
                self._visitors.remember(track.id, track.evidence.whole)
        ids = np.array([track.id for track in tracks], int)
        values = {**faces.values, **self._values(tracks)}
        named = replace(faces, ids=ids, fields={**faces.fields, **self._added}, values=values)
        return named[ids.argsort()] if len(ids) > 1 else named

    def _recall(self, track: _Track, present: list[_Track]) -> None:
        if self._visitors is None or track.evidence.whole is None:
            return
        taken = {other.id for other in present if other.id is not None}
        if (earlier := self._visitors.recall(track.evidence.whole, track.id, taken)) is not None:
            if track.id is not None:
                self._visitors.forget(track.id)
            # The track that had this id is hidden. Should it show again, it starts afresh.
            self._tracks = {key: one for key, one in self._tracks.items() if one.id != earlier}
            track.id = earlier

    def _values(self, tracks: list[_Track]) -> dict[str, np.ndarray]:
        values = {name: field.empty(len(tracks)) for name, field in self._added.items()}
        sure = {
            row: (track, track.evidence.pooled)
            for row, track in enumerate(tracks)
            if track.evidence.pooled is not None and not track.evidence.doubt
        }
        if "embedding" in values:
            for row, (_, pooled) in sure.items():
                values["embedding"][row] = pooled / np.linalg.norm(pooled)
        if self._gallery is None or not (roster := self._gallery.roster).faces:
            return values
        for row, (track, pooled) in sure.items():
            if track.matched_with is not roster:
                track.nearest, track.distance = roster.nearest(pooled, self._embedder)
                track.matched_with = roster
            values["person_distance"][row] = track.distance
        limit = self._gallery.max_distance or gallery_limit(len(roster.faces))
        for row, (track, _) in sorted(sure.items(), key=lambda pair: pair[1][0].distance):
            if track.distance < limit and track.nearest not in values["person"]:
                values["person"][row] = track.nearest
        return values
