"""Read labelled files: a folder per label, a CSV, or a published data set as it comes."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from mien.core.errors import InputError
from mien.learning.capture_record import CaptureRecord
from mien.learning.layouts import Entry, published_layout, with_people_from_names
from mien.learning.samples import Dataset, Item, Skipped
from mien.media.inputs import find_inputs, open_media

_COLUMNS = ("path", "label")
_LAYOUTS = "put them in a folder for each label, or list them in a CSV with path and label"
_SPLIT_FOLDERS = {"train", "training", "test", "testing", "val", "valid", "validation"}


def read_dataset(path: str | os.PathLike[str]) -> Dataset:
    """List the files with their labels, people and sittings. None is decoded yet.

    `path` is a folder (`LABEL/[PERSON/[SITTING/]]FILE`, KDEF or CK+), a CSV with `path`, `label`
    and perhaps `person` and `sitting`, or the folder that holds such a CSV. The data set
    is named for the CSV, if there is one.
    """
    source = Path(path)
    if not os.path.exists(source):  # noqa: PTH110 - `Path.exists` raises for some names
        raise InputError(source, "does not exist")
    if _is_photo_or_video(source):
        cause = "is one photo or video, and labelled data is many"
        raise InputError(source, f"{cause}: {_LAYOUTS}")
    source, entries = _folder(source) if source.is_dir() else (source, _sheet(source))
    items = _spelled_alike(with_people_from_names([e for e in entries if isinstance(e, Item)]))
    items, doubtful = _each_once(items)
    skipped = [entry for entry in entries if isinstance(entry, Skipped)] + doubtful
    if not items:
        example = f"; {skipped[0].path} {skipped[0].reason}" if skipped else ""
        raise InputError(source, f"has no labelled file{example}")
    return Dataset(str(source), items, skipped)


def _is_photo_or_video(path: Path) -> bool:
    if path.suffix.lower() == ".csv":
        return False
    try:
        open_media(path)
    except InputError:
        return False
    return True


def _sheet(path: Path) -> list[Entry]:
    from mien.media.sheets import read_sheet

    sheet = read_sheet(path, _COLUMNS)

    def column(*names: str) -> list[str | None]:
        found = [sheet.texts(name).to_pylist() for name in names if name in sheet]
        return found[0] if found else [None] * len(sheet)

    if sheet.cut_short:
        raise InputError(path, f"stops in the middle of line {sheet.lines[-1]}")
    entries: list[Entry] = []
    for line, name, label, person, sitting in zip(
        sheet.lines,
        column("path"),
        column("label"),
        column("person"),
        column("sitting", "session"),
        strict=True,
    ):
        file = path.parent / (name or "").replace("\\", "/")
        if not name:
            entries.append(Skipped(str(path), f"has no path on line {line}"))
        elif not label:
            entries.append(Skipped(str(file), f"has no label on line {line} of {path.name}"))
        elif not os.path.exists(file):  # noqa: PTH110
            entries.append(Skipped(str(file), f"does not exist (line {line} of {path.name})"))
        else:
            entries.append(Item(file, label, person, sitting))
    return entries


def _folder(root: Path) -> tuple[Path, list[Entry]]:
    """Where the labels come from, which is the folder or a CSV in it, and the files."""
    problems: list[InputError] = []
    files = [Path(file) for file in find_inputs([root], problems.append)]
    sheets = sorted(root.glob("[!.]*.[cC][sS][vV]"))
    refusals = {sheet: _why_no_labels(sheet) for sheet in sheets}
    lists = [sheet for sheet in sheets if not refusals[sheet]]
    if len(lists) > 1:
        names = ", ".join(sheet.name for sheet in lists)
        raise InputError(root, f"holds several lists of labels ({names}); name the one to use")
    if lists:
        entries = _sheet(lists[0])
        listed = {os.path.realpath(entry.path) for entry in entries}
        unlisted = (file for file in files if os.path.realpath(file) not in listed)
        entries += [Skipped(str(file), f"is not in {lists[0].name}") for file in unlisted]
        return lists[0], entries
    if not files:
        raise problems[0]
    unreadable = [Skipped(str(problem.path), problem.cause) for problem in problems]
    if published := published_layout(root, files):
        return root, published + unreadable
    if all(file.parent == root for file in files):
        causes = [f"{sheet.name} {cause}" for sheet, cause in refusals.items()]
        raise InputError(root, f"its files have no labels: {'; '.join(causes) or _LAYOUTS}")
    return root, _labelled_by_folder(root, files) + unreadable


def _why_no_labels(path: Path) -> str | None:
    from mien.media.sheet_header import find_header

    try:
        find_header(path, set(_COLUMNS).issubset, "the columns path, label")
    except InputError as error:
        return error.cause
    return None


def _labelled_by_folder(root: Path, files: list[Path]) -> list[Entry]:
    places = {file: file.relative_to(root).parts[:-1] for file in files}
    labels = {folders[0] for folders in places.values() if folders}
    capture = CaptureRecord.find(root)
    names = capture.labels if capture else {}  # Not every label can be a folder's name.
    if not capture and {label.lower() for label in labels} <= _SPLIT_FOLDERS:
        cause = f"holds parts of a split ({', '.join(sorted(labels))}), not labels"
        raise InputError(root, f"{cause}; name one of those folders")
    entries: list[Entry] = [
        Item(file, names.get(folders[0], folders[0]), *folders[1:3])
        if folders
        else Skipped(str(file), "is in no label's folder")
        for file, folders in places.items()
    ]
    others = (one for one in sorted(root.glob("[!._@$]*")) if one.name not in labels)
    return entries + [Skipped(str(o), "holds no photos or videos") for o in others if o.is_dir()]


def _spelled_alike(items: list[Item]) -> list[Item]:
    labels = _usual_spellings(item.label for item in items)
    people = _usual_spellings(item.person for item in items)
    sittings = _usual_spellings(item.sitting for item in items)
    return [
        item._replace(
            label=labels[item.label],
            person=people.get(item.person),
            sitting=sittings.get(item.sitting),
        )
        for item in items
    ]


def _usual_spellings(texts: Iterable[str | None]) -> dict[str | None, str]:
    """For each text, the commonest of those that differ from it only as `plain_spelling` allows."""
    counts = Counter(filter(None, texts))
    usual: dict[str, str] = {}
    for text in sorted(counts, key=lambda text: (-counts[text], text != plain_spelling(text))):
        # macOS decomposes the accents in folder names.
        usual.setdefault(plain_spelling(text), unicodedata.normalize("NFC", text.strip() or text))
    return {text: usual[plain_spelling(text)] for text in counts}


def plain_spelling(text: str) -> str:
    """Labels, people or sittings that are alike in this form are taken to be one."""
    return unicodedata.normalize("NFKC", text).casefold().strip().removesuffix(".")


def _each_once(items: list[Item]) -> tuple[list[Item], list[Skipped]]:
    """A file that came twice could be on both sides of a split."""
    mentions = defaultdict(list)
    for item in items:
        mentions[os.path.realpath(item.path)].append(item)
    kept, doubtful = [], []
    for same in mentions.values():
        for field in ("label", "person"):
            if len(values := {getattr(item, field) for item in same} - {None}) > 1:
                reason = f"is listed with more than one {field}: {', '.join(sorted(values))}"
                doubtful.append(Skipped(str(same[0].path), reason))
                break
        else:
            kept.append(next((item for item in same if item.person), same[0]))
    return kept, doubtful
