"""The folder that a guided capture fills: `LABEL/PARTICIPANT/SITTING/001.jpg`."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
from filelock import FileLock, Timeout

from mien.core.atomic import atomic_path, writing
from mien.core.errors import OutputError, SettingsError
from mien.identity.roster import tidy_name
from mien.learning.capture_record import CaptureRecord, Participant
from mien.learning.datasets import plain_spelling
from mien.media.photo import write_photo
from mien.pipeline.taught import check_names

# The face shapes of Neiva, Nuevo and Rozado's studies, each with a way to ask for it.
SHAPES = {
    "neutral": "Let your face rest.",
    "anger": "Look angry: brows down, lips pressed.",
    "disgust": "Wrinkle your nose, as at a bad smell.",
    "joy": "Smile widely, and show your teeth.",
    "sadness": "Look sad: let the corners of your mouth drop.",
    "surprise": "Look surprised: brows up, eyes wide, jaw down.",
    "open mouth": "Open your mouth, and leave the rest still.",
    "raised eyebrows": "Raise both eyebrows.",
    "kiss": "Push your lips out for a kiss.",
    "closed smile": "Smile with your lips together.",
    "squint": "Narrow your eyes, as in bright sun.",
}
SAMPLES = 20
MOST_SAMPLES = 200


class Capture:
    """Begins a capture in a new or empty folder, or goes on with the one that is there.

    `labels` and `samples` are that capture's own if not given. One process has it at a time.
    """

    def __init__(
        self, folder: Path, labels: Sequence[str] | None = None, samples: int | None = None
    ) -> None:
        wanted = None if labels is None else _checked(labels)
        if samples is not None and not 1 <= samples <= MOST_SAMPLES:
            raise SettingsError(f"samples must be from 1 to {MOST_SAMPLES}, not {samples}")
        self.folder = folder
        self._lock = FileLock(folder / ".capture.lock", timeout=0, thread_local=False)
        with writing(folder):
            if CaptureRecord.find(folder) is None and any(folder.glob("[!.]*")):
                raise OutputError(folder, "holds other files; a capture needs a folder of its own")
            folder.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise OutputError(folder, "is in use by another `mien record`") from None
        try:
            self._record = self._settled(wanted, samples)
        except BaseException:
            self.close()
            raise
        self._folders = {label: name for name, label in self._record.labels.items()}

    @property
    def labels(self) -> list[str]:
        """In the order of capture."""
        return list(self._folders)

    @property
    def samples(self) -> int:
        """How many pictures a label takes."""
        return self._record.samples

    @property
    def participants(self) -> dict[str, Participant]:
        """By id."""
        return {id: one for id, one in self._record.participants.items() if one.sittings}

    def add(self, name: str = "") -> str:
        """Gives the new participant's id. An id is never used twice."""
        name = tidy_name(name) if name.strip() else ""
        for id, other in self.participants.items():
            if name and other.name.casefold() == name.casefold():
                raise SettingsError(f"{other.name} is here already, as {id}")
        number = len(self._record.participants) + 1
        while (id := f"p{number:03}") in self._record.participants:
            number += 1
        self._record.participants[id] = Participant(name)
        self._record.save(self.folder)
        return id

    def add_sitting(self, id: str) -> None:
        """Go through the labels again, and keep the earlier pictures."""
        self._participant(id).sittings += 1
        self._record.save(self.folder)

    def remove(self, id: str) -> None:
        """Delete a participant's pictures and name."""
        self._participant(id)
        for name in self._folders.values():
            if (place := self.folder / name / id).exists():
                with writing(place):
                    shutil.rmtree(place)
        self._record.participants[id] = Participant("", 0)
        self._record.save(self.folder)

    def done(self, id: str) -> list[str]:
        """The labels that have all their pictures, in the participant's latest sitting."""
        return [label for label in self.labels if self._files(id, label)[-1].exists()]

    def store(self, id: str, label: str, images: Sequence[np.ndarray]) -> None:
        """Save a label's pictures, in place of any from the same sitting."""
        with ExitStack() as drafts:  # None is put in place until all are written.
            for path, image in [*zip(self._files(id, label), images, strict=True)][::-1]:
                write_photo(drafts.enter_context(atomic_path(path)), image)

    def close(self) -> None:
        """Let another process have the folder."""
        self._lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _participant(self, id: str) -> Participant:
        participant = self._record.participants.get(id)
        if participant is None or not participant.sittings:
            raise SettingsError(f"no participant has the id {id!r:.80}")
        return participant

    def _files(self, id: str, label: str) -> list[Path]:
        place = self.folder / self._folders[label] / id / f"s{self._participant(id).sittings}"
        return [place / f"{number:03}.jpg" for number in range(1, self.samples + 1)]

    def _settled(self, labels: list[str] | None, samples: int | None) -> CaptureRecord:
        held = CaptureRecord.find(self.folder) or CaptureRecord.for_labels(list(SHAPES), SAMPLES)
        own, samples = list(held.labels.values()), samples or held.samples
        if not held.participants:
            held = CaptureRecord.for_labels(labels or own, samples)
            held.save(self.folder)
        elif samples != held.samples or _spellings(labels or own) != _spellings(own):
            raise SettingsError(
                f"{self.folder} was begun with {held.samples} samples of {', '.join(own)}; "
                "leave out --labels and --samples to go on, or name another folder"
            )
        return held


def _spellings(labels: Sequence[str]) -> set[str]:
    return set(map(plain_spelling, labels))


def _checked(labels: Sequence[str]) -> list[str]:
    tidy = [tidy_name(label) for label in labels if label.strip()]
    if not tidy:
        raise SettingsError("give at least one label")
    if len(_spellings(tidy)) < len(tidy):
        raise SettingsError(f"a label is given twice: {', '.join(tidy):.200}")
    check_names([("taught", tidy)])
    return tidy
