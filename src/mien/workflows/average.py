"""Write the average of the faces in many photos."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from mien.core.errors import InputError, MienError
from mien.core.helpers import cores
from mien.effects.average import Average, alike_in_turn
from mien.effects.head import Head
from mien.media.inputs import find_inputs
from mien.media.notes import note_of
from mien.media.photo import WRITABLE_PHOTOS, read_photo, write_photo
from mien.workflows.altering import Progress
from mien.workflows.material import (
    Source,
    check_outputs,
    check_suffix,
    check_width,
    faces_in_photo,
    mesh_analyzer,
)

_NOTE = "Made with mien: a mean"
_MOST_THREADS = 4  # Each holds a whole photo.


@dataclass
class Averaged:
    """What was written, and what was left out of it."""

    output: Path
    faces: int = 0
    photos: int = 0
    turned: list[str] = field(default_factory=list)  # The photo of each face that looked elsewhere.
    problems: list[InputError] = field(default_factory=list)


class _Found(NamedTuple):
    path: str
    points: np.ndarray
    rotation: np.ndarray


def average(
    photos: Source | Iterable[Source],
    output: Source,
    *,
    width: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Averaged:
    """The mean of every face in these photos and folders. Other keywords are `Analyzer`'s.

    Each photo is read twice, for its shape and then for its colour, and none is kept in memory.
    """
    done = Averaged(Path(output))
    check_width(width)
    check_suffix(done.output, WRITABLE_PHOTOS)
    named = [photos] if isinstance(photos, str | os.PathLike) else list(photos)
    paths = find_inputs(named, done.problems.append)
    check_outputs([done.output], paths, settings)
    # A mean that was saved among its photos would count them twice. Named, it is a face like any.
    given = {os.fspath(path) for path in named}
    paths = [path for path in paths if path in given or not note_of(path).startswith(_NOTE)]
    analyzer, advance = mesh_analyzer(settings), progress or (lambda _: None)

    def find(path: str) -> list[_Found] | InputError:
        try:
            heads = map(Head.of, faces_in_photo(path, analyzer)[1])
        except InputError as problem:
            return InputError(problem.path, problem.cause)  # Its traceback would keep the photo.
        return [_Found(path, head.points.astype(np.float32), head.rotation) for head in heads]

    def add(faces: list[_Found]) -> None:
        image = read_photo(faces[0].path)
        image = cv2.flip(image, 1) if analyzer.settings.mirror else image
        for face in faces:
            mean.add(image, face.points)

    with ThreadPoolExecutor(min(cores(), _MOST_THREADS)) as pool:
        found: list[_Found] = []
        for count, result in enumerate(pool.map(find, paths), 1):
            if isinstance(result, InputError):
                done.problems.append(result)
            else:
                found += result
            advance(count / len(paths) / 2)
        if not found:
            causes = "".join(f"{problem}\n" for problem in done.problems[:10])
            raise MienError(f"{causes}there is no face to average, so {output} was not written")
        alike = alike_in_turn(np.array([face.rotation for face in found]))
        done.turned = [found[row].path for row in np.flatnonzero(~alike)]
        found = [found[row] for row in np.flatnonzero(alike)]
        mean = Average([face.points for face in found], width)
        by_photo = [list(faces) for _, faces in groupby(found, lambda face: face.path)]
        for count, _ in enumerate(pool.map(add, by_photo), 1):
            advance((1 + count / len(by_photo)) / 2)
    done.faces, done.photos = len(found), len(by_photo)
    write_photo(done.output, mean.picture(), note=f"{_NOTE} of {done.faces} faces.")
    return done
