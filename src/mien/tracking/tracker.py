"""Follow faces from frame to frame, and give each person one id."""

import itertools
import math

import numpy as np

from mien.core.frame import Frame
from mien.geometry.crops import Square
from mien.tracking.finder import Finder, Sighting, coincide, distinct, separation
from mien.tracking.lookout import Report
from mien.tracking.looks import Seen, Stillness, with_looks
from mien.tracking.roles import Detection
from mien.tracking.track import MEMORY_SECONDS, Track

_RECOVERY_SECONDS = 1.0
_SCORE_TO_STAY = 0.33
_SCORE_TO_RETURN = 0.42
_MORE_LIKE_A_FACE = 0.05
_CROWDED = 1.8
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
    faces = faces or finder.portrait(image, candidates)
    return dict(enumerate(sorted(faces, key=lambda face: face.square.x)))


class Tracker:
    """Give each frame to `step`, in order, with what a `Lookout` says of it."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._tracks: list[Track] = []
        self._ids = itertools.count()
        self._size = (0, 0)
        self._empty_view = Stillness()
        self._dismissed: list[Detection] = []

    def step(self, frame: Frame, report: Report) -> Sightings:
        """The frame's faces, by id."""
        self._tracks = [
            track
            for track in self._tracks
            if track.visible or frame.time - track.seen_at <= MEMORY_SECONDS
        ]
        for track in self._tracks:
            track.across_cut |= report.cut
            if frame.size != self._size:
                track.rescale(frame.size[0] / self._size[0], frame.size[1] / self._size[1])
        self._size = frame.size
        # Following takes less evidence than a new id does, so what no track claims is dropped.
        owners = self._pair(with_looks(frame.image, self._follow(frame, report)), frame.time)
        lost = any(
            track.visible and track.outline and track not in owners for track in self._tracks
        )
        known = [owned.sighting for owned in owners.values()]
        newcomers = with_looks(frame.image, self._find_more(frame.image, report, known, lost))
        if newcomers:
            owners = self._pair([*owners.values(), *newcomers], frame.time)
        self._update(owners, frame.time)
        if owners or newcomers:
            self._empty_view = Stillness()
        for newcomer in sorted(newcomers, key=lambda seen: seen.sighting.square.x):
            if newcomer not in owners.values() and not any(
                track.explains(newcomer, frame.time) for track in self._tracks
            ):
                self._replace_at(newcomer.sighting.square)
                self._tracks.append(Track(next(self._ids), newcomer, frame.time))
                owners[self._tracks[-1]] = newcomer
        return {track.id: owners[track].sighting for track in self._tracks if track.visible}

    def _follow(self, frame: Frame, report: Report) -> list[Sighting]:
        """Look for each known person where they should be."""
        sightings, missing = [], []
        for track in self._tracks:
            expected = track.expected(frame.time)
            before = track.outline if track.visible else None
            if before and (followed := self._finder.follow(frame.image, expected, before)):
                sightings.append(followed)
            elif track.visible:
                missing.append((expected, _SCORE_TO_STAY))
            elif report.search and (hint := _nearby(report.search.result(), track.square)):
                missing.append((hint, _SCORE_TO_RETURN))
            elif frame.time - track.seen_at <= _RECOVERY_SECONDS:
                missing.append((expected, _SCORE_TO_RETURN))
        for expected, least_score in missing:
            hidden = any(coincide(expected, other.square) for other in sightings)
            if not hidden and (found := self._finder.recover(frame.image, expected, least_score)):
                sightings.append(found)
        return distinct(sightings)

    def _find_more(
        self, image: np.ndarray, report: Report, known: list[Sighting], lost: bool
    ) -> list[Sighting]:
        finder = self._finder
        if lost and not report.cut:
            candidates = finder.detector.search_frame(image)
        elif report.search:
            candidates = report.search.result()
        elif known or not self._empty_view.is_broken_by(image):
            return []
        else:
            return self._glance(image)
        self._dismissed = []
        found = finder.confirm(image, candidates, known)
        return found if found or known else finder.portrait(image, candidates)

    def _glance(self, image: np.ndarray) -> list[Sighting]:
        """What proved to be no face waits for the next search, unless it grows more like one."""
        candidates = [
            one
            for one in self._finder.detector.glance(image)
            if not any(
                coincide(one.square, old.square) and one.score < old.score + _MORE_LIKE_A_FACE
                for old in self._dismissed
            )
        ]
        found = self._finder.confirm(image, candidates)
        self._dismissed = [] if found else self._dismissed + candidates
        return found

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
        for track, seen in owners.items():
            if track.across_cut:
                self._replace_at(seen.sighting.square)
        for track in self._tracks:
            track.visible = track in owners
        for track, seen in owners.items():
            crowded = any(
                other is not track and separation(place, seen.sighting.square) < _CROWDED
                for other, place in places.items()
            )
            track.update(seen, time, crowded)

    def _replace_at(self, place: Square) -> None:
        """Whoever was here has given way to someone else."""
        for track in self._tracks:
            track.across_cut |= coincide(track.square, place)


def _nearby(candidates: list[Detection], place: Square) -> Square | None:
    return next((one.square for one in candidates if separation(one.square, place) < 0.7), None)


class CroppedTracker:
    """Takes the place of `Tracker` where each frame is a crop of one face, whose id is 0."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._last: Sighting | None = None

    def step(self, frame: Frame, report: Report) -> Sightings:
        """The frame's face, if it has one."""
        finder, last, self._last = self._finder, self._last, None
        if last and last.outline and not report.cut:
            self._last = finder.follow(frame.image, last.square, last.outline)
        if self._last is None:
            self._last = finder.only_face(frame.image, finder.detector.search_photo(frame.image))
        return {0: self._last} if self._last else {}
