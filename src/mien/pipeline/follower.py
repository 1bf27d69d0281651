"""Run one source's frames through the lookout, the tracker and the measurer."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.pipeline.measurer import Measurer
from mien.pipeline.threads import ahead, in_batches
from mien.tracking.lookout import Lookout, Report
from mien.tracking.tracker import CroppedTracker, Sightings, Tracker

# Frames travel between threads in batches of about this many bytes, so memory stays bounded.
_BATCH_BYTES = 6_200_000
_BYTES_PER_FACE = 2**19


@dataclass
class Follower:
    """Frame by frame or all in one go, it gives the same numbers."""

    lookout: Lookout
    tracker: Tracker | CroppedTracker
    measurer: Measurer

    def step(self, frame: Frame) -> Faces:
        """The next frame's faces, as soon as possible."""
        sightings = self.tracker.step(frame, self.lookout.watch(frame))
        return self.measurer.measure([(frame, sightings)])[0]

    def through(self, frames: Iterator[Frame]) -> Generator[tuple[Frame, Faces], None, None]:
        """One thread decodes and keeps the lookout, one tracks, and the caller's measures."""
        watched = ((frame, self.lookout.watch(frame)) for frame in frames)
        batches = in_batches(watched, lambda item: item[0].image.nbytes, _BATCH_BYTES)
        decoded = ahead(batches, 4, polite=True)
        tracked = ahead(in_batches(self._track(decoded), _bytes_held, _BATCH_BYTES), 2)
        with closing(tracked):
            for batch in tracked:
                results = self.measurer.measure(batch)
                yield from zip((frame for frame, _ in batch), results, strict=True)

    def _track(
        self, batches: Generator[Sequence[tuple[Frame, Report]], None, None]
    ) -> Generator[tuple[Frame, Sightings], None, None]:
        with closing(batches):
            for batch in batches:
                for frame, report in batch:
                    yield frame, self.tracker.step(frame, report)


def _bytes_held(item: tuple[Frame, Sightings]) -> int:
    return max(item[0].image.nbytes, len(item[1]) * _BYTES_PER_FACE)
