"""Decide where each input's marked-up copy goes, and make sure that no input is overwritten."""

import os
from pathlib import Path

from mien.core.atomic import InputGuard
from mien.core.errors import OutputError
from mien.media.inputs import MARKED, Photo
from mien.media.photo import WRITABLE_PHOTOS
from mien.media.video import Video
from mien.media.video_writer import WRITABLE_VIDEOS


class Destinations:
    """`render` names one file, for one input, or else a folder that mirrors the inputs' tree."""

    def __init__(self, render: Path, sources: list[str]) -> None:
        self._render = render
        self._single = bool(render.suffix) and not render.is_dir()
        suffixes = (*WRITABLE_PHOTOS, *WRITABLE_VIDEOS)
        if self._single and render.suffix.lower() not in suffixes:
            raise OutputError(render, f"name a folder, or a file ending in {', '.join(suffixes)}")
        if self._single and len(sources) > 1:
            raise OutputError(render, f"one file cannot hold {len(sources)} inputs; name a folder")
        if not self._single and render.is_file():
            raise OutputError(render, "is a file, not a folder")
        self._guard = InputGuard(sources)
        folders = [Path(os.path.abspath(source)).parent for source in sources]  # noqa: PTH100
        self._top = Path(os.path.commonpath(folders)) if folders else Path()
        self._guard.check(render)

    def path_for(self, media: Photo | Video) -> Path:
        """The marked-up copy's path."""
        kind, suffixes = (
            ("photo", WRITABLE_PHOTOS) if isinstance(media, Photo) else ("video", WRITABLE_VIDEOS)
        )
        if self._single:
            if self._render.suffix.lower() not in suffixes:
                cause = f"{media.path} is a {kind}, so this must end in {', '.join(suffixes)}"
                raise OutputError(self._render, cause)
            return self._render
        # The input's own suffix stays in the name, so that a.png and a.jpg do not meet.
        relative = Path(os.path.abspath(media.path)).relative_to(self._top)  # noqa: PTH100
        path = self._render / f"{relative}{MARKED}{suffixes[0]}"
        self._guard.check(path)
        return path
