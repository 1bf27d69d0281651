"""The engine behind the library and the commands."""

import math
import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np

from mien.classify.stage import Taught
from mien.core.errors import SettingsError
from mien.core.faces import Faces
from mien.core.fields import Field
from mien.core.frame import Frame
from mien.core.protocols import Batch, Stage
from mien.core.settings import Settings
from mien.core.version import __version__
from mien.measures.calibration import Calibration
from mien.media.inputs import Photo, check_span, open_media
from mien.media.photo import as_rgb
from mien.media.video import Video
from mien.models.catalog import model_hashes
from mien.pipeline.measurer import Measurer
from mien.pipeline.recognition import Recognition
from mien.pipeline.stages import chosen_measures, plan
from mien.pipeline.taught import load_models
from mien.pipeline.threads import ahead, in_batches
from mien.tracking.finder import Finder
from mien.tracking.lookout import Lookout, Report
from mien.tracking.tracker import CroppedTracker, Sightings, Tracker, find_in_photo

if TYPE_CHECKING:
    from PIL.Image import Image

# Frames travel between threads in batches of about this many bytes, so memory stays bounded.
_BATCH_BYTES = 6_200_000
_BYTES_PER_FACE = 2**19


class Analyzer:
    """Finds, follows and measures faces. It takes the keywords of `Settings`.

    Making one loads the networks, and fetches them the first time.
    """

    def __init__(self, **settings: Any) -> None:
        self.settings = Settings(**settings)
        path = self.settings.calibration
        self._calibration = None if path is None else Calibration.load(path)
        self._models = load_models(self.settings.classifiers or ())
        self._recognition = Recognition(self.settings) if self.settings.recognises else None
        self.fields = self._plan()[1] | (self._recognition.fields if self._recognition else {})
        self._finder = Finder()
        self.reset()

    def reset(self) -> None:
        """Forget the frames given to `process`, to begin another clip."""
        self._tracker = self._new_tracker()
        self._lookout = Lookout(self._finder.detector)
        self._measurer = self._new_measurer()
        self._count = 0
        self._time = -math.inf

    def process(self, image: "np.ndarray | Image", time: float | None = None) -> Faces:
        """The faces in an RGB `uint8` picture (height, width, 3).

        With `time`, in seconds, it is the next frame of a clip, and tracks carry over. Without, it
        is a photo on its own.
        """
        if time is None:
            return self._photo(Frame(as_rgb(image)))
        if not (math.isfinite(time) and time >= self._time):
            raise SettingsError(
                f"time must be a number that never falls, but {time} follows {self._time}; "
                "call reset() before another clip"
            )
        frame = Frame(as_rgb(image), float(time), self._count)
        self._count, self._time = self._count + 1, time
        sightings = self._tracker.step(frame, self._lookout.watch(frame))
        return self._measurer.measure([(frame, sightings)])[0]

    def stream(
        self,
        source: str | os.PathLike[str] | Photo | Video,
        start: float | None = None,
        end: float | None = None,
    ) -> Generator[tuple[Frame, Faces], None, None]:
        """Each frame of a photo or video file with its faces, from `start` up to `end` seconds.

        A damaged video gives the frames that can be read, and then raises `InputError`.
        """
        span = check_span(start, end)
        media = source if isinstance(source, Photo | Video) else open_media(source)
        if isinstance(media, Photo):
            return ((frame, self._photo(frame)) for frame in media.frames())
        return self._video(media.frames(*span))

    def inspect(self, image: np.ndarray, needs: Iterable[str]) -> Batch:
        """A photo's fitted faces, as a stage with these needs gets them. Threads may call it."""
        sightings = find_in_photo(self._finder, image, self.settings.cropped)
        return self._new_measurer(needs).inspect(Frame(image), sightings)

    def describe(self) -> dict[str, Any]:
        """The version, models and settings that decide the results, as plain data."""
        settings = vars(self.settings) | {
            "measure": list(chosen_measures(self.settings)),
            "classifiers": [model.describe() for model in self._models],
            "identity_model": None,
        }
        settings |= self._recognition.describe() if self._recognition else {}
        record: dict[str, Any] = {
            "version": __version__,
            "models": model_hashes(),
            "settings": settings,
        }
        if self._calibration:
            record |= {"neutral": self._calibration.neutral, "gaze": self._calibration.gaze}
        if self._models:  # So that a label such as 01 is read back as text.
            taught = [self.fields[model.name] for model in self._models]
            record["types"] = {column: "float" for field in taught for column in field.columns}
            record["types"] |= {field.name: "string" for field in taught}
        return record

    def _new_tracker(self) -> Tracker | CroppedTracker:
        return (CroppedTracker if self.settings.cropped else Tracker)(self._finder)

    def _plan(self, also: Iterable[str] = ()) -> tuple[list[Stage], dict[str, Field]]:
        taught = [Taught(model, self.settings.smooth) for model in self._models]
        return plan(self.settings, self._calibration, taught, also)

    def _new_measurer(self, also: Iterable[str] = ()) -> Measurer:
        recogniser = self._recognition.recogniser() if self._recognition else None
        return Measurer(self._finder.mesh, self.settings.smooth, *self._plan(also), recogniser)

    def _photo(self, frame: Frame) -> Faces:
        sightings = find_in_photo(self._finder, frame.image, self.settings.cropped)
        return self._new_measurer().measure([(frame, sightings)])[0]

    def _video(self, frames: Iterator[Frame]) -> Generator[tuple[Frame, Faces], None, None]:
        """One thread decodes and keeps the lookout, one tracks, and the caller's measures."""
        tracker, measurer = self._new_tracker(), self._new_measurer()
        lookout = Lookout(self._finder.detector)

        def track(
            batches: Generator[Sequence[tuple[Frame, Report]], None, None],
        ) -> Generator[tuple[Frame, Sightings], None, None]:
            with closing(batches):
                for batch in batches:
                    for frame, report in batch:
                        yield frame, tracker.step(frame, report)

        def bytes_held(item: tuple[Frame, Sightings]) -> int:
            return max(item[0].image.nbytes, len(item[1]) * _BYTES_PER_FACE)

        watched = ((frame, lookout.watch(frame)) for frame in frames)
        batches = in_batches(watched, lambda item: item[0].image.nbytes, _BATCH_BYTES)
        decoded = ahead(batches, 4, polite=True)
        tracked = ahead(in_batches(track(decoded), bytes_held, _BATCH_BYTES), 2)
        with closing(tracked):
            for batch in tracked:
                yield from zip((frame for frame, _ in batch), measurer.measure(batch), strict=True)
