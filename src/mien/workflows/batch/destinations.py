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
from mien.outputs.copies import check_copy_path
from mien.outputs.tables import record_of

INPUT_KEY = "input"  # In the record of an input's own table.


@dataclass(frozen=True)
class Marked:
    """The path of an input's copy if it is a photo, and if it is a video."""

    photo: Path
    video: Path

    def path_for(self, media: Photo | Video) -> Path:
        """The one that applies."""
        path = self.photo if isinstance(media, Photo) else self.video
        check_copy_path(media, path)
        return path

    def exists(self) -> bool:
        """Whether either has been written."""
        return self.photo.is_file() or self.video.is_file()


def marked_copies(render: Path, sources: Sequence[str], top: Path) -> list[Marked]:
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
        stems = (f"{render.absolute() / name}{MARKED}" for name in _below(top, sources))
        copies = [Marked(Path(f"{stem}.jpg"), Path(f"{stem}.mp4")) for stem in stems]
    guard.check(*(path for copy in copies for path in (copy.photo, copy.video)))
    return copies


def table_for_each(folder: Path, sources: Sequence[str], top: Path, suffix: str) -> list[Path]:
    """`day1/a.mov` gets `day1/a.csv`, or `day1/a.mov.csv` if another input would get that too."""
    if folder.is_file():
        raise OutputError(folder, "is a file, not a folder")
    names = _below(top, sources)
    uses = Counter(str(one).casefold() for name in names for one in {name, name.with_suffix("")})
    tables = [
        folder
        / f"{stem if uses[str(stem := name.with_suffix('')).casefold()] == 1 else name}{suffix}"
        for name in names
    ]
    # The user did not type these names, and a.csv beside a.mov may well be an eye tracker's.
    for table, source in zip(tables, sources, strict=True):
        if not table.exists():
            continue
        if (record := record_of(table)) is None:
            raise OutputError(table, "was not written by mien, and would be overwritten")
        if (other := record.get(INPUT_KEY)) not in (None, seen_from(table, source)):
            cause = f"is the table of another input, {other}; name another folder, or delete it"
            raise OutputError(table, cause)
    return tables


def seen_from(table: Path, source: str) -> str:
    """The way from a table to its input, which stays the same if both are moved together."""
    path = Path(source).parent.resolve() / Path(source).name
    folder = table.parent.resolve()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def top_folder(inputs: Sequence[str | os.PathLike[str]]) -> Path:
    """The deepest folder that holds all that the user named, so names last as a study grows."""
    folders = [path if path.is_dir() else path.parent for path in map(_absolute, inputs)]
    return Path(os.path.commonpath(folders or [Path()]))


def _below(top: Path, sources: Sequence[str]) -> list[Path]:
    return [_absolute(source).relative_to(top) for source in sources]


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - links stay
