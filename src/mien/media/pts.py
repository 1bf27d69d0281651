"""Read landmarks from `.pts` files, and find the photos that they belong to."""

import re
from pathlib import Path

import numpy as np

from mien.core.errors import InputError, cause_of
from mien.media.inputs import find_inputs, visible_files

_LARGEST_BYTES = 100_000
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?", re.IGNORECASE)


def read_pts(path: Path) -> np.ndarray:
    """The 66 points (66, 2) of a file with 66 or 68, in mien's pixels."""
    try:
        if path.stat().st_size > _LARGEST_BYTES:
            raise InputError(path, "is too large for a .pts file")
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(path, "is not text in UTF-8; save it as that") from error
    except OSError as error:
        raise InputError(path, f"cannot be read: {cause_of(error)}") from error
    if not (body := re.search(r"\{([^{}]*)\}", text)):
        raise InputError(path, "has no points between { and }")
    points = [_point(path, line) for line in body[1].splitlines() if line.strip(" \t,;")]
    if len(points) not in (66, 68):
        raise InputError(path, f"has {len(points)} points, not iBUG's 68 or FaceTracker's 66")
    # iBUG's files count from 1, so the first pixel's centre is (1, 1).
    return np.delete(points, [60, 64] if len(points) == 68 else [], axis=0) - 0.5


def _point(path: Path, line: str) -> list[float]:
    words = re.split(r",?[\s;]+", line.strip(" \t,;"))
    words = words[0].split(",") if len(words) == 1 else words
    if len(words) == 2 and all(map(_NUMBER.fullmatch, words)):
        return [float(word.replace(",", ".")) for word in words]
    raise InputError(path, f"has a line that is not an x and a y: {line.strip()!r:.60}")


def labelled_photos(folder: Path) -> tuple[list[tuple[Path, Path]], list[InputError]]:
    """Each `.pts` file below a folder with its photo, and the problems of those that have none."""
    if not folder.is_dir():
        raise InputError(folder, "is not a folder")
    problems: list[InputError] = []
    photos: dict[tuple[Path, str], list[Path]] = {}
    for photo in map(Path, find_inputs([folder], problems.append)):
        for name in (photo.stem, photo.name):
            photos.setdefault((photo.parent, name.casefold()), []).append(photo)
    pairs = []
    for path in visible_files(folder, lambda _: None):
        if path.suffix.lower() == ".pts":
            stem = path.stem.casefold()  # A photo of several faces has NAME_1.pts, and so on.
            names = ((path.parent, one) for one in (stem, re.sub(r"_\d+$", "", stem)))
            found = next((photos[name] for name in names if name in photos), [])
            if len(found) == 1:
                pairs.append((path, found[0]))
            else:
                problems.append(InputError(path, f"has {len(found) or 'no'} photos of its name"))
    return pairs, problems
