"""What is particular to each eye tracker's export: its columns, and which samples are data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mien.media.gaze_clock import words
from mien.media.sheets import Sheet

MIN_CONFIDENCE = 0.6


@dataclass(frozen=True)
class Plain:
    """Any file with timestamps. Each pattern is matched with the whole of a column's `words`."""

    min_confidence: float = MIN_CONFIDENCE

    name = "Timestamped samples"
    unit = ""
    """Of timestamps, if the format fixes it."""
    clock = ""
    """The columns of timestamps that have that unit."""
    signature = ".*"
    """A column that only this tracker writes."""
    joined = ".*"
    """The columns to join if the user names none."""
    quality = "valid|validity"
    """Columns that tell whether a sample is data. They keep their values where it is not."""
    bookkeeping = "recording_(name|id)"
    """Other columns that are needed to sort the rows out."""

    def streams(self, sheet: Sheet) -> Iterator[tuple[str, Sheet]]:
        """Each series of samples in the file, with a prefix for its columns."""
        yield "", sheet

    def valid(self, sheet: Sheet, column: str = "") -> np.ndarray:
        """Whether each sample is data: in `column`, or with none named, at all."""
        # Under `validity`, some trackers write 0 for their best samples.
        return ~(_says(sheet, "valid", _NO) | _says(sheet, "validity", "false|invalid"))

    def eyes(self, sheet: Sheet) -> np.ndarray | None:
        """A number for the eye that each sample is from, if two take turns."""
        return None


class PupilCore(Plain):
    """`gaze_positions.csv`, in which samples from one eye, the other and both are mixed."""

    name = "Pupil Core"
    unit = "s"
    clock = "(gaze|pupil)_timestamp"
    signature = "norm_pos_x"
    quality = "confidence"
    bookkeeping = "base_data|eye_id|method"

    def streams(self, sheet: Sheet) -> Iterator[tuple[str, Sheet]]:
        if "eye_id" not in sheet:
            yield "", sheet
            return
        # In `pupil_positions.csv`, each eye has its own rows: one from each detector.
        if (modelled := _says(sheet, "method", ".*3d.*")).any():
            sheet = sheet.where(modelled)
        ids = sheet.require("eye_id", sheet.whole_numbers("eye_id")).to_numpy()
        for eye in (0, 1):
            yield f"eye{eye}_", sheet.where(ids == eye)

    def valid(self, sheet: Sheet, column: str = "") -> np.ndarray:
        if "confidence" not in sheet:
            return np.ones(len(sheet), bool)
        return np.asarray(sheet.numbers("confidence")) >= self.min_confidence

    def eyes(self, sheet: Sheet) -> np.ndarray | None:
        # `base_data` lists the pupils behind a sample, each as TIMESTAMP-EYE.
        first, second = (_says(sheet, "base_data", f".*-{eye}( .*)?") for eye in (0, 1))
        return first + 2 * second if first.any() and second.any() else None


class PupilNeon(Plain):
    """`gaze.csv`, which goes on giving a gaze during blinks and while nobody wears the glasses."""

    name = "Pupil Neon"
    signature = "worn|section_id"
    quality = "worn|blink_id"
    bookkeeping = "(section|recording)_id"

    def valid(self, sheet: Sheet, column: str = "") -> np.ndarray:
        return ~(_says(sheet, "worn", _NO) | _says(sheet, "blink id", r"\d.*"))


class TobiiProLab(Plain):
    """A data export, in which events and other sensors have rows among the tracker's."""

    name = "Tobii Pro Lab"
    signature = "recording_timestamp.*|validity_(left|right)|eye_movement_type"
    joined = "(gaze_point_[xy]|pupil_diameter)(_.*)?|validity_(left|right)|eye_movement_type"
    quality = "validity_(left|right)|eye_movement_type"
    bookkeeping = "sensor|event|recording_name"

    def streams(self, sheet: Sheet) -> Iterator[tuple[str, Sheet]]:
        if _says(sheet, "sensor").any():
            yield "", sheet.where(_says(sheet, "sensor", "eye.?tracker"))
        elif (judged := _says(sheet, "validity left") | _says(sheet, "validity right")).any():
            yield "", sheet.where(judged)
        else:
            yield "", sheet.where(~_says(sheet, "event"))

    def valid(self, sheet: Sheet, column: str = "") -> np.ndarray:
        sides = [side for side in ("left", "right") if f"validity {side}" in sheet]
        if not sides:
            return ~_says(sheet, "eye movement type", "eyes ?not ?found")
        own = [side for side in sides if side in words(column).split("_")]
        # Tobii's older programs write a code from 0, certain, to 4, lost.
        good = r"valid|[01]([.,]0*)?"
        return np.logical_or.reduce([_says(sheet, f"validity {s}", good) for s in own or sides])


def format_of(names: tuple[str, ...]) -> type[Plain]:
    """The tracker that wrote a file with these columns."""
    kinds = (PupilCore, TobiiProLab, PupilNeon)
    return next((kind for kind in kinds if matching(names, kind.signature)), Plain)


def matching(names: tuple[str, ...], pattern: str) -> list[str]:
    """The names whose `words` match a pattern."""
    return [name for name in names if name and re.fullmatch(pattern, words(name))]


_NO = r"0([.,]0*)?|false|no|invalid"


def _says(sheet: Sheet, name: str, pattern: str = ".*") -> np.ndarray:
    """Where a column's cell matches, in any case. Nowhere, if there is no such column."""
    if name not in sheet:
        return np.zeros(len(sheet), bool)
    # Such columns have few different cells, so each is matched once.
    cells = sheet.texts(name).dictionary_encode()
    hits = pc.match_substring_regex(cells.dictionary, f"^({pattern})$", ignore_case=True)
    return np.asarray(hits.take(cells.indices).fill_null(pa.scalar(False)))
