"""The engine behind the library and the commands."""

import math
import os
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import cv2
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
from mien.media.live import Live
from mien.media.photo import as_rgb
from mien.media.streams import is_stream
from mien.media.video import Video
from mien.models.catalog import model_hashes
from mien.pipeline.follower import Follower
from mien.pipeline.measurer import Finish, Measurer
from mien.pipeline.recognition import Recognition
from mien.pipeline.stages import chosen_measures, plan
from mien.pipeline.taught import load_models
from mien.tracking.choice import describe_tracker, finder_for
from mien.tracking.lookout import Lookout
from mien.tracking.tracker import CroppedTracker, Tracker, find_in_photo

if TYPE_CHECKING:
    from PIL.Image import Image


class Analyzer:
    """Finds, follows and measures faces. It takes the keywords of `Settings`.

    Making one loads the networks, and fetches them the first time.
    """

    def __init__(self, **settings: Any) -> None:
        self.settings = Settings(**settings)
        self._unsmoothed = replace(self.settings, smooth=False)
        path = self.settings.calibration
        self._calibration = None if path is None else Calibration.load(path)
        self._models = load_models(self.settings.classifiers or ())
        self._recognition = Recognition(self.settings) if self.settings.recognises else None
        self.fields = self._shown_fields()
        self._finder = finder_for(self.settings)
        self.reset()

    def reset(self) -> None:
        """Forget the frames given to `process`, to begin another clip."""
        self._own = self._new_follower()
        self._count = 0
        self._time = -math.inf

    def teach(self, classifiers: Sequence[Any]) -> None:
        """Use these classifiers from now on. In `process`, tracks and their ids carry over."""
        settings = replace(self.settings, classifiers=classifiers)
        self._models, self.settings = load_models(settings.classifiers or ()), settings
        self.fields = self._shown_fields()
        self._own.measurer = self._new_measurer(finish=self._own.measurer.finish)

    def process(self, image: "np.ndarray | Image", time: float | None = None) -> Faces:
        """The faces in an RGB `uint8` picture (height, width, 3).

        With `time`, in seconds, it is the next frame of a clip, and tracks carry over. Without, it
        is a photo on its own.
        """
        if time is None:
            return self.photos([Frame(as_rgb(image))])[0][1]
        if not (math.isfinite(time) and time >= self._time):
            raise SettingsError(
                f"time must be a number that never falls, but {time} follows {self._time}; "
                "call reset() before another clip"
            )
        frame = Frame(as_rgb(image), float(time), self._count)
        self._count, self._time = self._count + 1, time
        return self._own.step(self._facing(frame))

    def stream(
        self,
        source: int | str | os.PathLike[str] | Photo | Video | Live,
        start: float | None = None,
        end: float | None = None,
    ) -> Generator[tuple[Frame, Faces], None, None]:
        """Each frame of a file, camera or stream with its faces, from `start` up to `end` seconds.

        A damaged video gives the frames that can be read, and then raises `InputError`. A camera's
        number or a stream's address gives the newest frame each time, and drops stale ones.
        """
        span = check_span(start, end)
        if not isinstance(source, Photo | Video | Live):
            is_live = isinstance(source, int) or is_stream(source)
            source = Live(source) if is_live else open_media(source)  # type: ignore[arg-type]
        if isinstance(source, Live):
            return self._live(source.frames(*span))
        if isinstance(source, Photo):
            return (self.photos([frame])[0] for frame in source.frames())
        return self._new_follower().through(map(self._facing, source.frames(*span)))

    def photos(self, frames: Sequence[Frame]) -> list[tuple[Frame, Faces]]:
        """Unrelated pictures, each with the faces that it has alone, in less time together."""
        if len(frames) > 1 and (self._calibration or self._recognition):  # Both have a memory.
            return [self.photos([frame])[0] for frame in frames]
        frames, cropped = list(map(self._facing, frames)), self.settings.cropped
        seen = [(frame, find_in_photo(self._finder, frame.image, cropped)) for frame in frames]
        return list(zip(frames, self._new_measurer(smooth=False).measure(seen), strict=True))

    def inspect(self, image: np.ndarray, needs: Iterable[str]) -> Batch:
        """A photo's fitted faces, as a stage with these needs gets them. Threads may call it."""
        frame = self._facing(Frame(image))
        sightings = find_in_photo(self._finder, frame.image, self.settings.cropped)
        return self._new_measurer(needs).inspect(frame, sightings)

    def describe(self) -> dict[str, Any]:
        """The version, models and settings that decide the results, as plain data."""
        settings = vars(self.settings) | {
            "measure": list(chosen_measures(self.settings)),
            "classifiers": [model.describe() for model in self._models],
            "identity_model": None,
            "tracker": describe_tracker(self._finder),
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

    def _facing(self, frame: Frame) -> Frame:
        return replace(frame, image=cv2.flip(frame.image, 1)) if self.settings.mirror else frame

    def _shown_fields(self) -> dict[str, Field]:
        return self._plan(self.settings)[1] | (
            self._recognition.fields if self._recognition else {}
        )

    def _new_follower(self) -> Follower:
        tracker = (CroppedTracker if self.settings.cropped else Tracker)(self._finder)
        return Follower(Lookout(self._finder.detector), tracker, self._new_measurer())

    def _plan(
        self, settings: Settings, also: Iterable[str] = ()
    ) -> tuple[list[Stage], dict[str, Field]]:
        taught = [Taught(model, settings.smooth) for model in self._models]
        return plan(settings, self._calibration, taught, also)

    def _new_measurer(
        self, also: Iterable[str] = (), finish: Finish | None = None, smooth: bool = True
    ) -> Measurer:
        settings = self.settings if smooth else self._unsmoothed
        if self._recognition and finish is None:
            finish = self._recognition.recogniser()
        return Measurer(self._finder.fitter, settings.smooth, *self._plan(settings, also), finish)

    def _live(
        self, frames: Generator[Frame, None, None]
    ) -> Generator[tuple[Frame, Faces], None, None]:
        follower = self._new_follower()
        with closing(frames):
            for frame in map(self._facing, frames):
                yield frame, follower.step(frame)
