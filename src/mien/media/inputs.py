"""Turn the paths that a user names into the photos and videos to read."""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from mien.core.errors import InputError, SettingsError, cause_of
from mien.core.frame import Frame
from mien.media.decoder import open_container, picture_stream
from mien.media.photo import is_photo, read_photo
from mien.media.video import Video

# In a folder, a file with one of these names is reported if it cannot be read. Any other is taken
# only if its content is a photo or a video.
_PHOTO_SUFFIX = re.compile(r"\.(jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|bmp|p[gp]m|jp2)", re.I)
_VIDEO_SUFFIX = re.compile(
    r"\.(gif|mp4|m4v|mov|mkv|webm|avi|mpe?g|m2?ts|wmv|flv|ogv|3gp|mxf|dv|vob)", re.I
)
# mien's own marked-up copies, such as a.mov.marked.mp4, would count everyone twice.
MARKED = ".marked"
# Thumbnails and previews that systems and cameras leave beside the real files. FFmpeg takes a PDF
# that holds a JPEG for a clip.
_CLUTTER_NAMES = frozenset({"thumbs.db", "__macosx", "@eadir", "$recycle.bin"})
_CLUTTER_SUFFIXES = frozenset({".thm", ".lrv", ".lrf", ".pdf"})


class Photo:
    """A still picture, read as a source of one frame."""

    duration = 0.0

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)

    def frames(self, start: float = 0.0, end: float = math.inf) -> Iterator[Frame]:
        """The one frame. A span of time does not apply to it."""
        yield Frame(read_photo(self.path), source=self.path)


def open_media(path: str | os.PathLike[str]) -> Photo | Video:
    """A file as what its content says it is."""
    if not isinstance(path, str | os.PathLike):
        raise SettingsError(f"expected the path of a photo or a video, not {type(path).__name__}")
    if Path(path).exists() and not Path(path).is_file():
        raise InputError(path, "is a folder or a device, not a photo or a video")
    return Photo(path) if is_photo(path) else Video(path)


def spread_frames(path: str | os.PathLike[str], most: int, seconds: float) -> Iterator[np.ndarray]:
    """A photo, or about `most` of a clip's pictures, evenly spread and at least `seconds` apart."""
    media, due = open_media(path), 0.0
    step, given = max(media.duration / most, seconds), 0
    for frame in media.frames():
        if frame.time >= due - 1e-6:
            given += 1
            # A clip that does not state its length is thinned as it goes on.
            due = frame.time + step * 2 ** (given // most)
            yield frame.image


def guess_seconds(path: str) -> float:
    """About how long a file takes on one core, from its name and size alone."""
    try:
        megabytes = Path(path).stat().st_size / 1e6
    except OSError:
        megabytes = 0
    return 0.01 + megabytes * (0.1 if _PHOTO_SUFFIX.fullmatch(Path(path).suffix) else 2.0)


def check_span(start: float | None, end: float | None) -> tuple[float, float]:
    """A span of seconds, with open ends filled in."""
    start, end = start or 0.0, math.inf if end is None else end
    if not 0 <= start < end:
        raise SettingsError(f"start ({start:g} s) must be 0 or more, and before end ({end:g} s)")
    return start, end


def find_inputs(
    paths: Iterable[str | os.PathLike[str]], report: Callable[[InputError], None]
) -> list[str]:
    """The files named, and the photos and videos anywhere below the folders named, each once."""
    found: dict[str, str] = {}
    for path in [os.fspath(path) for path in paths]:
        files = [path]
        if Path(path).is_dir():
            files = [str(file) for file in visible_files(path, report) if _is_media(file)]
        if not files:
            report(InputError(path, "holds no photos or videos"))
        for file in files:
            found.setdefault(os.path.abspath(file), file)  # noqa: PTH100 - links keep their names
    return list(found.values())


def visible_files(
    top: str | os.PathLike[str], report: Callable[[InputError], None]
) -> Iterator[Path]:
    """The files anywhere below a folder, in natural order, without hidden ones and clutter."""

    def unreadable(error: OSError) -> None:
        report(InputError(error.filename, f"cannot be read: {cause_of(error)}"))

    visited = set()
    for folder, subfolders, names in os.walk(top, onerror=unreadable, followlinks=True):
        if (real := Path(folder).resolve()) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = _wanted(subfolders)
        yield from (Path(folder, name) for name in _wanted(names))


def _wanted(names: list[str]) -> list[str]:
    """The names that are not hidden or clutter, with frame_2 before frame_10."""

    def order(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold()), name

    return sorted(
        (name for name in names if name[0] != "." and name.lower() not in _CLUTTER_NAMES), key=order
    )


def _is_media(path: Path) -> bool:
    if path.stem.endswith(MARKED):
        return False
    if _PHOTO_SUFFIX.fullmatch(path.suffix) or _VIDEO_SUFFIX.fullmatch(path.suffix):
        return True
    if path.suffix.lower() in _CLUTTER_SUFFIXES or not path.is_file():
        return False
    try:
        if is_photo(path):
            return True
        with open_container(path) as container:
            return picture_stream(container) is not None
    except InputError:
        return False
