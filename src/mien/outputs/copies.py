"""Write a changed copy of a photo or a video, of the same kind as its source."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np

from mien.core.errors import OutputError
from mien.media.inputs import Photo
from mien.media.photo import WRITABLE_PHOTOS, in_srgb, write_photo
from mien.media.video import Video
from mien.media.video_writer import WRITABLE_VIDEOS, VideoWriter, write_video


def suffixes_for(media: Photo | Video) -> tuple[str, ...]:
    """What the name of a copy may end in, the usual suffix first."""
    return WRITABLE_PHOTOS if isinstance(media, Photo) else WRITABLE_VIDEOS


def check_copy_path(media: Photo | Video, path: Path) -> None:
    """Refuse a name that does not suit the kind of source."""
    if path.suffix.lower() not in suffixes_for(media):
        kind, endings = type(media).__name__.lower(), ", ".join(suffixes_for(media))
        raise OutputError(path, f"{media.path} is a {kind}, so this must end in {endings}")


class Copy:
    """A photo is put in place at once, and a clip when the block ends without an error.

    Without a frame, nothing is written.
    """

    def __init__(
        self, media: Photo | Video, path: Path, note: str | None = None, sound: bool = True
    ) -> None:
        self._media = media
        self._path = path
        self._note = note
        self._sound = sound
        self._open = ExitStack()
        self._clip: VideoWriter | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    @property
    def has_sound(self) -> bool:
        """Whether the source's sound went into the copy."""
        return self._clip is not None and self._clip.has_sound

    def write(self, image: np.ndarray, time: float) -> None:
        """Add an RGB frame, at its time in the source."""
        if isinstance(self._media, Photo):
            write_photo(self._path, in_srgb(image, self._media.path), note=self._note)
            return
        sound_from = self._media if self._sound else None
        with self._open:
            self._clip = self._clip or self._open.enter_context(
                write_video(
                    self._path,
                    self._media.rate,
                    sound_from,
                    note=self._note,
                    colours=self._media.colours,
                )
            )
            self._clip.write(image, time)
            self._open = self._open.pop_all()  # Only an error closes the clip here.
