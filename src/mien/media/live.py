"""Frames that do not wait: from a camera, a stream, or a file played at its own speed."""

import atexit
import math
import os
import threading
import time
import warnings
from collections.abc import Callable, Generator
from contextlib import closing
from itertools import chain
from typing import Protocol

import numpy as np

from mien.core.errors import InputError
from mien.core.frame import Frame
from mien.media.cameras import USUAL_SIZE, Camera
from mien.media.inputs import open_media
from mien.media.streams import Stream, is_stream

_RETRY_SECONDS = 0.5
_POLL_SECONDS = 0.1

Picture = tuple[np.ndarray, float | None]  # With its time in seconds, if it must wait for that.


class Feed(Protocol):
    """Where live pictures come from."""

    name: str
    recorded: bool  # It has an end and times of its own, and is not tried again.

    def pictures(self) -> Generator[Picture, None, None]:
        """Connect and give pictures. It returns at a true end, and else raises `InputError`."""


class _Replay:
    recorded = True

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._media = open_media(path)
        self.name = self._media.path

    def pictures(self) -> Generator[Picture, None, None]:
        return ((frame.image, frame.time) for frame in self._media.frames())


def _warn(problem: InputError | None) -> None:
    if problem:
        warnings.warn(f"{problem}; trying again", stacklevel=2)


class Live:
    """A source whose newest frame is all that a reader gets, so no backlog can build.

    A camera or stream that has worked is tried again for as long as it fails. `notify` hears, on
    the reader's thread, when it is lost, and None when it is back.
    """

    def __init__(
        self,
        source: int | str | os.PathLike[str],
        size: tuple[int, int] = USUAL_SIZE,
        notify: Callable[[InputError | None], None] = _warn,
    ) -> None:
        self._feed: Feed
        if isinstance(source, int):
            self._feed = Camera(source, size)
        else:
            self._feed = Stream(str(source)) if is_stream(source) else _Replay(source)
        self.name = self._feed.name
        self.notify = notify
        self._stopping = False
        self._changed = threading.Condition()
        self._newest: Frame | None = None
        self._lost: InputError | None = None
        self._ended: list[BaseException | None] = []
        self._count = 0
        self._began = math.nan

    def stop(self) -> None:
        """End `frames` soon. It takes no lock, so a signal's handler may call it."""
        self._stopping = True

    def frames(self, start: float = 0.0, end: float = math.inf) -> Generator[Frame, None, None]:
        """Frames from `start` up to `end` seconds after the first. Gaps in `index` were dropped."""
        pictures = self._feed.pictures()
        # macOS grants a camera only to the main thread.
        first = [next(pictures)] if isinstance(self._feed, Camera) else []
        thread = threading.Thread(None, self._read, "mien-live", (first, pictures), daemon=True)

        def finish() -> None:
            self.stop()
            thread.join(1.0)  # A silent stream may keep it for longer, but no longer does harm.

        thread.start()
        atexit.register(finish)
        try:
            while (frame := self._take(end)) and frame.time < end:
                if frame.time >= start:
                    yield frame
        finally:
            atexit.unregister(finish)
            finish()

    def _take(self, end: float) -> Frame | None:
        told = None
        while not self._stopping:
            with self._changed:
                self._changed.wait_for(lambda: self._newest or self._ended, _POLL_SECONDS)
                frame, self._newest, lost, ended = self._newest, None, self._lost, self._ended
            if frame:
                if told:
                    self.notify(None)
                return frame
            if ended and ended[0]:
                raise ended[0]
            if ended or time.perf_counter() - self._began > end:
                break
            if lost and not told:
                self.notify(told := lost)
        return None

    def _read(self, ahead: list[Picture], pictures: Generator[Picture, None, None]) -> None:
        failure = None
        try:
            while not self._stopping and not self._pass_on(ahead, pictures):
                time.sleep(_RETRY_SECONDS)
                ahead, pictures = [], self._feed.pictures()
        except BaseException as error:
            failure = error
        with self._changed:
            self._ended = [failure]
            self._changed.notify()

    def _pass_on(self, ahead: list[Picture], pictures: Generator[Picture, None, None]) -> bool:
        """Offer one connection's pictures. False if it was lost."""
        zero = None  # When these pictures' own clock read 0.
        try:
            with closing(pictures):
                for image, due in chain(ahead, pictures):
                    now = time.perf_counter()
                    if due is not None:
                        zero = now - due if zero is None else zero
                        while (wait := zero + due - time.perf_counter()) > 0 and not self._stopping:
                            time.sleep(min(wait, _POLL_SECONDS))
                    if self._stopping:
                        break
                    self._offer(image, due)
        except InputError as problem:
            if self._feed.recorded or not self._count:
                raise
            self._lost = problem
            return False
        return True

    def _offer(self, image: np.ndarray, due: float | None) -> None:
        now = time.perf_counter()
        if not self._count:
            self._began = now
        own = due if self._feed.recorded else None
        seconds = now - self._began if own is None else own
        with self._changed:
            self._newest, self._lost = Frame(image, seconds, self._count, self.name, now), None
            self._changed.notify()
        self._count += 1
