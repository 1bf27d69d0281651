"""Enrol many files in a gallery's file. A bad one is reported, and the others are still done."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from mien.core.errors import InputError, MienError, SettingsError
from mien.identity.roster import Roster, tidy_name, turn_at
from mien.learning.gallery import Gallery
from mien.media.inputs import find_inputs

_SAVE_SECONDS = 5.0

Listing = tuple[list[tuple[str, str]], list[InputError]]  # Names with files, and what was amiss.


def files_of(name: str, paths: Iterable[str]) -> Listing:
    """One person's files, and those below the folders named."""
    problems: list[InputError] = []
    return [(tidy_name(name), file) for file in find_inputs(paths, problems.append)], problems


def files_by_person(folder: Path) -> Listing:
    """Each folder in `folder` has a person's name."""
    if not folder.is_dir():
        raise InputError(folder, "is not a folder")
    pairs, problems = [], list[InputError]()
    for file in find_inputs([folder], problems.append):
        name, *rest = Path(file).relative_to(folder).parts
        if rest:
            pairs.append((name, file))
        else:
            problems.append(InputError(file, "is not in a folder with a person's name"))
    return pairs, problems


def enroll_files(
    gallery: Gallery, pairs: list[tuple[str, str]], progress: Callable[[int, int], None]
) -> tuple[list[str], list[MienError]]:
    """The names that were enrolled, and the refusals. It saves as it goes."""
    enrolled: dict[str, None] = {}
    refused: list[MienError] = []
    saved_at = time.monotonic()
    for done, (name, file) in enumerate(pairs, 1):
        try:
            gallery.enroll(name, file)
            enrolled[gallery.roster.spelling(tidy_name(name)) or name] = None
        except (InputError, SettingsError) as problem:
            refused.append(problem)
        if enrolled and (done == len(pairs) or time.monotonic() - saved_at > _SAVE_SECONDS):
            try:
                gallery.save()
            except InputError as problem:  # Another writer gave a face its name first.
                refused.append(problem)
            saved_at = time.monotonic()
        progress(done, len(pairs))
    return [name for name in enrolled if name in gallery], refused


def forget_in_file(path: Path, name: str) -> int:
    """Gives how many people are left. It needs no network, whichever made the gallery."""
    Roster.load(path)  # A wrong path is reported before anything is made beside it.
    with turn_at(path):
        roster = Roster.load(path).without(name)
        roster.save(path)
    return len(roster.faces)
