"""Play a dropped photo or clip. mien decodes it, so the browser need not know its format."""

import time
from collections.abc import Iterator
from pathlib import Path

from mien.core.errors import InputError
from mien.core.frame import Frame
from mien.media.inputs import Photo, open_media

_LONGEST_WAIT = 0.5


class Playback:
    """It owns the copy at `path`. `name` is what the user calls the file."""

    def __init__(self, path: Path, name: str) -> None:
        self.name, self._path = name, path
        try:
            self._media = open_media(path)
            self.is_still = isinstance(self._media, Photo)
            self.rewind()
        except InputError as error:
            path.unlink()
            raise InputError(name, error.cause) from error

    @property
    def has_ended(self) -> bool:
        """Whether the frame last given was the last."""
        return self._coming is None

    def rewind(self) -> None:
        """Begin again."""
        self.damage: InputError | None = None
        self._frames: Iterator[Frame] = self._media.frames()
        self._coming: Frame | None = next(self._frames)
        self._shown: Frame | None = None
        self._due = 0.0

    def next(self) -> Frame:
        """Every frame in turn, none sooner than the clip has it; then the last one again."""
        if (frame := self._coming) is None:
            assert self._shown is not None
            return self._shown
        try:
            self._coming = next(self._frames, None)
        except InputError as error:
            self._coming, self.damage = None, InputError(self.name, error.cause)
        gap = min(frame.time - self._shown.time, _LONGEST_WAIT) if self._shown else 0
        now = time.perf_counter()
        self._due, self._shown = max(self._due + gap, now), frame
        time.sleep(self._due - now)
        return frame

    def close(self) -> None:
        """Delete the copy."""
        self._frames = iter(())  # Which closes the file.
        self._path.unlink(missing_ok=True)
