"""Follow faces from frame to frame, and give each person one id."""

import itertools
import math

import numpy as np

from mien.core.frame import Frame
from mien.tracking.detector import Detection
from mien.tracking.finder import Finder, Sighting, coincide, distinct, separation
from mien.tracking.track import MEMORY_SECONDS, Seen, Track, is_cut, scene_of, with_looks

# Just under 0.3, so that at common frame rates a newcomer waits less than a third of a second.
_SEARCH_SECONDS = 0.295
_RECOVERY_SECONDS = 1.0
_SCORE_TO_STAY = 0.33
_SCORE_TO_RETURN = 0.42
_CROWDED = 0.8
_SMALL_PHOTO = 320  # Below this size, the search for frames is the finer one.

Sightings = dict[int, Sighting]


def find_in_photo(finder: Finder, image: np.ndarray, cropped: bool) -> Sightings:
    """The faces of a picture on its own, numbered from left to right."""
    candidates = finder.detector.search_photo(image)
    if cropped:
        return {0: face} if (face := finder.only_face(image, candidates)) else {}
    faces = finder.confirm(image, candidates)
    if not faces and max(image.shape[:2]) < _SMALL_PHOTO:
        candidates = finder.detector.search_frame(image)
        faces = finder.confirm(image, candidates)
    if not faces and (face := finder.portrait(image, candidates)):
        faces = [face]
    return dict(enumerate(sorted(faces, key=lambda face: face.square.x)))


class Tracker:
    """Give each frame to `search`, then to `step`, in order.

    `search` goes by timestamps alone, so another thread can run it ahead of `step`, and results do
    not depend on how fast the machine is.
    """

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._tracks: list[Track] = []
        self._ids = itertools.count()
        self._searched_at = -math.inf
        self._scene: np.ndarray | None = None

    def search(self, frame: Frame) -> list[Detection] | None:
        """Candidates for new faces, or None if no search is due."""
        if frame.time - self._searched_at < _SEARCH_SECONDS:
            return None
        self._searched_at = frame.time
        return self._finder.detector.search_frame(frame.image)

    def step(self, frame: Frame, candidates: list[Detection] | None) -> Sightings:
        """The frame's faces, by id, given what `search` said of it."""
        self._tracks = [
            track
            for track in self._tracks
            if track.visible or frame.time - track.seen_at <= MEMORY_SECONDS
        ]
        scene = scene_of(frame.image)
        cut = self._scene is not None and is_cut(self._scene, scene)
        self._scene = scene
        for track in self._tracks:
            track.across_cut |= cut

        # Following takes less evidence than a new id does, so what no track claims is dropped.
        owners = self._pair(with_looks(frame.image, self._follow(frame, candidates)), frame.time)
        searching = candidates is not None
        lost = any(track.visible and track.fitted and track not in owners for track in self._tracks)
        if not searching and (cut or lost):
            candidates = self._finder.detector.search_frame(frame.image)
        elif not searching and not owners:
            candidates = self._finder.detector.glance(frame.image)

        known = [owned.sighting for owned in owners.values()]
        found = self._finder.confirm(frame.image, candidates or [], known)
        if searching and not known and not found:
            found = [face] if (face := self._finder.portrait(frame.image, candidates or [])) else []
        if newcomers := with_looks(frame.image, found):
            owners = self._pair([*owners.values(), *newcomers], frame.time)
        self._update(owners, frame.time)
        for newcomer in sorted(newcomers, key=lambda seen: seen.sighting.square.x):
            if newcomer not in owners.values():
                self._tracks.append(Track(next(self._ids), newcomer, frame.time))
                owners[self._tracks[-1]] = newcomer
        return {track.id: owners[track].sighting for track in self._tracks if track.visible}

    def _follow(self, frame: Frame, candidates: list[Detection] | None) -> list[Sighting]:
        sightings, missing = [], []
        for track in self._tracks:
            expected = track.expected(frame.time)
            followed = track.visible and track.fitted and self._finder.follow(frame.image, expected)
            if followed:
                sightings.append(followed)
            elif track.visible:
                missing.append((expected, _SCORE_TO_STAY))
            elif near := [
                found for found in candidates or [] if separation(found.square, track.square) < 0.7
            ]:
                missing.append((near[0].square, _SCORE_TO_RETURN))
            elif frame.time - track.seen_at <= _RECOVERY_SECONDS:
                missing.append((expected, _SCORE_TO_RETURN))
        for expected, least_score in missing:
            hidden = any(coincide(expected, other.square) for other in sightings)
            if not hidden and (found := self._finder.recover(frame.image, expected, least_score)):
                sightings.append(found)
        return distinct(sightings)

    def _pair(self, faces: list[Seen], time: float) -> dict[Track, Seen]:
        """Give faces to tracks, best agreement first."""
        pairs = [(track.cost(seen, time), track, seen) for track in self._tracks for seen in faces]
        owners: dict[Track, Seen] = {}
        for cost, track, seen in sorted(pairs, key=lambda pair: pair[0]):
            if cost < math.inf and track not in owners and seen not in owners.values():
                owners[track] = seen
        return owners

    def _update(self, owners: dict[Track, Seen], time: float) -> None:
        places = {track: track.expected(time) for track in self._tracks if track.visible}
        for track in self._tracks:
            track.visible = track in owners
        for track, seen in owners.items():
            crowded = any(
                other is not track and separation(place, seen.sighting.square) < _CROWDED
                for other, place in places.items()
            )
            track.update(seen, time, crowded)


class CroppedTracker:
    """Takes the place of `Tracker` where each frame is a crop of one face, whose id is 0."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._last: Sighting | None = None

    def search(self, frame: Frame) -> None:
        """There are never newcomers to search for."""

    def step(self, frame: Frame, candidates: list[Detection] | None) -> Sightings:
        """The frame's face, if it has one."""
        followed = self._last and self._finder.follow(frame.image, self._last.square)
        self._last = followed or self._finder.only_face(
            frame.image, self._finder.detector.search_photo(frame.image)
        )
        return {0: self._last} if self._last else {}
