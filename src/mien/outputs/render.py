"""Write marked-up copies of photos and videos."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from mien.core.errors import OutputError
from mien.core.faces import Faces
from mien.core.frame import Frame
from mien.drawing.overlay import draw
from mien.media.inputs import Photo
from mien.media.video import Video
from mien.outputs.copies import Copy


class Renderer:
    """Writes nothing without a path or a frame. A failed copy is reported, and stops no table."""

    def __init__(
        self, media: Photo | Video, path: Path | None, report: Callable[[OutputError], None]
    ) -> None:
        self._copy = path and Copy(media, path)
        self._report = report

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        if self._copy:
            with self._reporting():
                self._copy.__exit__(*error)

    def write(self, frame: Frame, faces: Faces) -> None:
        """Add one frame."""
        if self._copy:
            with self._reporting():
                self._copy.write(draw(frame.image, faces), frame.time)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OutputError as problem:
            self._copy = None
            self._report(problem)
