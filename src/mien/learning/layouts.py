"""What the folders and file names of KDEF and CK+ say."""

import re
from collections import defaultdict
from pathlib import Path

from mien.core.errors import InputError
from mien.learning.samples import Item, Skipped

Entry = Item | Skipped

_KDEF_LABELS = {
    "AF": "fear",
    "AN": "anger",
    "DI": "disgust",
    "HA": "happiness",
    "NE": "neutral",
    "SA": "sadness",
    "SU": "surprise",
}
_KDEF_NAME = re.compile(
    rf"(?P<sitting>[AB])(?P<person>[FM]\d\d)(?P<label>{'|'.join(_KDEF_LABELS)})(S|[FH][LR])"
)
_CK_LABELS = dict(
    enumerate(("anger", "contempt", "disgust", "fear", "happiness", "sadness", "surprise"), 1)
)
_CK_NAME = re.compile(r"(?P<take>(?P<person>S\d{3})_\d{3})_\d{8}")
_CK_PEAK_FRAMES = 3  # As most papers take them.


def published_layout(root: Path, files: list[Path]) -> list[Entry]:
    """The labelled files of KDEF or CK+ as it is handed out. For any other folder, nothing."""
    return _kdef(root, files) or _ck(root, files)


def with_people_from_names(items: list[Item]) -> list[Item]:
    """Add what a KDEF or CK+ name says, wherever the file lies and whatever its label."""
    return [_completed(item) for item in items]


def _completed(item: Item) -> Item:
    if name := _KDEF_NAME.fullmatch(item.path.stem.upper()):
        # KDEF's own folders, such as AF01 and BF01, would make two people of one.
        own_folder = (item.person or "").upper() == name[0][:4]
        person = name["person"] if own_folder else item.person or name["person"]
        # The five views of an expression show one moment.
        return Item(item.path, item.label, person, item.sitting or name["sitting"], name[0][:6])
    if name := _CK_NAME.fullmatch(item.path.stem.upper()):
        return item._replace(person=item.person or name["person"], take=name["take"])
    return item


def _kdef(root: Path, files: list[Path]) -> list[Entry]:
    names = {file: _KDEF_NAME.fullmatch(file.stem.upper()) for file in files}
    homes = {
        file.parent.parent
        if file.parent != root and file.parent.name.upper() == name[0][:4]
        else file.parent
        for file, name in names.items()
        if name
    }
    # Any other folder on the way is a label that someone chose.
    if len(homes) != 1 or not any(home == root or home.name.upper() == "KDEF" for home in homes):
        return []
    if 2 * sum(map(bool, names.values())) <= len(files):
        return []
    return [
        Item(file, _KDEF_LABELS[name["label"]])
        if name
        else Skipped(str(file), "is not named as KDEF's photos are, such as AF01ANS")
        for file, name in names.items()
    ]


def _ck(root: Path, files: list[Path]) -> list[Entry]:
    sequences, strays = defaultdict(list), []
    for file in files:
        name = _CK_NAME.fullmatch(file.stem)
        if name and name["take"] == "_".join(file.parts[-3:-1]):
            sequences[name["take"]].append(file)
        else:
            strays.append(Skipped(str(file), "is in none of CK+'s sequences"))
    if not sequences:
        return []
    beside = root.resolve().parent / "Emotion"
    notes = [*root.rglob("S*_emotion.txt")] or [*beside.rglob("S*_emotion.txt")]
    if not notes:
        if len({frames[0].parents[2] for frames in sequences.values()}) > 1:
            return []  # Someone has sorted the sequences into a folder for each label.
        raise InputError(root, "holds CK+'s pictures, but not its folder of labels, Emotion")
    note_of = {note.name[: len("S005_001")]: note for note in notes}
    entries: list[Entry] = []
    for take, (first, *later) in sequences.items():
        if take not in note_of:
            entries.append(Skipped(str(first.parent), "is a sequence that CK+ gives no label"))
        elif not (label := _ck_label(note_of[take])):
            entries.append(Skipped(str(note_of[take]), "does not hold a number from 1 to 7"))
        elif not later:  # A copy that keeps one frame keeps the peak, which the note is named for.
            is_peak = note_of[take].name.startswith(first.stem)
            entries.append(Item(first, label if is_peak else "neutral"))
        else:
            peak = later[len(later) // 2 :][-_CK_PEAK_FRAMES:]
            entries += [Item(first, "neutral"), *(Item(frame, label) for frame in peak)]
    return entries + strays


def _ck_label(note: Path) -> str | None:
    try:
        return _CK_LABELS.get(round(float(note.read_bytes())))
    except (OSError, ValueError, OverflowError):
        return None
