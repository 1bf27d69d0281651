"""Decide where each input's table and marked-up copy go, and keep both off other files."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mien.core.atomic import InputGuard
from mien.core.errors import OutputError
from mien.media.inputs import MARKED, Photo
from mien.media.photo import WRITABLE_PHOTOS
from mien.media.video import Video
from mien.media.video_writer import WRITABLE_VIDEOS
from mien.outputs.tables import is_own_table


@dataclass(frozen=True)
class Marked:
    """The path of an input's copy if it is a photo, and if it is a video."""

    photo: Path
    video: Path

    def path_for(self, media: Photo | Video) -> Path:
        """The one that applies."""
        path, kind, suffixes = (
            (self.photo, "photo", WRITABLE_PHOTOS)
            if isinstance(media, Photo)
            else (self.video, "video", WRITABLE_VIDEOS)
        )
        if path.suffix.lower() not in suffixes:
            cause = (
                f"{Path(media.path).name} is a {kind}, so this must end in {', '.join(suffixes)}"
            )
            raise OutputError(path, cause)
        return path

    def exists(self) -> bool:
        """Whether either has been written."""
        return self.photo.is_file() or self.video.is_file()


def marked_copies(render: Path, sources: Sequence[str]) -> list[Marked]:
    """`render` names one file, for one input, or else a folder that mirrors the inputs' tree."""
    suffixes, guard = (*WRITABLE_PHOTOS, *WRITABLE_VIDEOS), InputGuard(sources)
    if render.suffix and not render.is_dir():
        if render.suffix.lower() not in suffixes:
            raise OutputError(render, f"name a folder, or a file ending in {', '.join(suffixes)}")
        if len(sources) > 1:
            raise OutputError(render, f"one file cannot hold {len(sources)} inputs; name a folder")
        copies = [Marked(render.absolute(), render.absolute())] * len(sources)
    elif render.is_file():
        raise OutputError(render, "is a file, not a folder")
    else:
        # The input's own suffix stays in the name, so that a.png and a.jpg do not meet.
        stems = (f"{render.absolute() / name}{MARKED}" for name in _below_top(sources))
        copies = [Marked(Path(f"{stem}.jpg"), Path(f"{stem}.mp4")) for stem in stems]
    guard.check(*(path for copy in copies for path in (copy.photo, copy.video)))
    return copies


def table_for_each(folder: Path, sources: Sequence[str], suffix: str) -> list[Path]:
    """`day1/a.mov` gets `day1/a.csv`, or `day1/a.mov.csv` if another input would get that too."""
    if folder.is_file():
        raise OutputError(folder, "is a file, not a folder")
    names = _below_top(sources)
    uses = Counter(str(one).casefold() for name in names for one in {name, name.with_suffix("")})
    tables = [
        folder
        / f"{stem if uses[str(stem := name.with_suffix('')).casefold()] == 1 else name}{suffix}"
        for name in names
    ]
    # The user did not type these names, and a.csv beside a.mov may well be an eye tracker's.
    for table in tables:
        if table.exists() and not is_own_table(table):
            raise OutputError(table, "was not written by mien, and would be overwritten")
    return tables


def _below_top(sources: Sequence[str]) -> list[Path]:
    """Each path, from the deepest folder that holds them all."""
    paths = [Path(os.path.abspath(source)) for source in sources]  # noqa: PTH100 - links stay
    top = os.path.commonpath([path.parent for path in paths] or [Path()])
    return [path.relative_to(top) for path in paths]
