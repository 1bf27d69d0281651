"""Write marked-up copies of photos and videos."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from mien.core.errors import OutputError
from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.drawing.overlay import draw
from mien.media.inputs import Photo
from mien.media.photo import write_photo
from mien.media.video import Video
from mien.media.video_writer import VideoWriter, write_video


class Renderer:
    """Writes nothing without a path or a frame. A failed copy is reported, and stops no table."""

    def __init__(
        self, media: Photo | Video, path: Path | None, report: Callable[[OutputError], None]
    ) -> None:
        self._media = media
        self._path = path
        self._report = report
        self._open = ExitStack()
        self._clip: VideoWriter | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        if error[0]:
            self._open.__exit__(*error)
        with self._reporting():
            self._open.close()

    def write(self, frame: Frame, faces: Faces) -> None:
        """Add one frame."""
        if self._path is None:
            return
        marked = draw(frame.image, faces)
        with self._reporting(), self._open:
            if isinstance(self._media, Photo):
                write_photo(self._path, marked)
                return
            self._clip = self._clip or self._open.enter_context(
                write_video(self._path, self._media.rate, sound_from=self._media)
            )
            self._clip.write(marked, frame.time)
            self._open = self._open.pop_all()  # Only an error closes the clip here.

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OutputError as problem:
            self._path = None
            self._report(problem)
