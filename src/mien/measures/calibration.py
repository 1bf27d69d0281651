"""One person's resting face and gaze, as the user gave it, and which face it applies to."""

import json
import math
import os
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from mien.core.atomic import atomic_path
from mien.core.errors import InputError, cause_of
from mien.core.fields import Field
from mien.core.protocols import Batch

FORMAT = 1
LARGEST_GAZE = 15  # Degrees. Further from the lens, the person was looking at something else.
_KIND = "mien calibration"
_LARGEST_FILE = 2**20

_GONE_SECONDS = 1.0
_MUCH_LARGER = 1.5
_SMALLER = 0.6  # A face this far behind is a bystander, even once the person has gone.

CALIBRATED = Field(
    "calibrated", (), "1 for the face that the calibration was applied to, else 0.", ("calibrated",)
)


@dataclass(frozen=True)
class Calibration:
    """`neutral` holds what the resting face read, from 0 to 1, by column name.

    `gaze` is the yaw and pitch that were read, with the head level, as they looked into the lens.
    """

    neutral: dict[str, float]
    gaze: tuple[float, float] | None = None
    path: str = "the calibration"

    def values(self, field: Field) -> np.ndarray:
        """The resting values of a field's columns."""
        if missing := [column for column in field.columns if column not in self.neutral]:
            raise InputError(
                self.path, f"has no value for {missing[0]}; run `mien calibrate` again"
            )
        return np.array([self.neutral[column] for column in field.columns], float)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as JSON."""
        record = {"kind": _KIND, "format": FORMAT, "neutral": self.neutral, "gaze": self.gaze}
        with atomic_path(Path(path)) as draft:
            draft.write_text(json.dumps(record, indent=2) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Calibration":
        """Read a file that `save` wrote."""
        try:
            with Path(path).open("rb") as file:
                record = json.loads(file.read(_LARGEST_FILE))
        except OSError as error:
            raise InputError(path, f"cannot be read: {cause_of(error)}") from error
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or record.get("kind") != _KIND:
            raise InputError(path, "is damaged, or is not a file from `mien calibrate`")
        if record.get("format") != FORMAT:
            raise InputError(path, f"has format {record.get('format')!r}, which needs a newer mien")
        neutral = record.get("neutral")
        if not isinstance(neutral, dict):
            raise InputError(path, "is damaged: it holds no resting values")
        for column, value in neutral.items():
            if not (isinstance(value, int | float) and 0 <= value <= 1):
                raise InputError(path, f"{column} must be a number from 0 to 1, not {value!r}")
        match record.get("gaze"):
            case None:
                return cls(neutral, None, os.fspath(path))
            case [int() | float() as yaw, int() | float() as pitch] if (
                math.hypot(yaw, pitch) <= LARGEST_GAZE
            ):
                return cls(neutral, (yaw, pitch), os.fspath(path))
        raise InputError(path, f"gaze must be a yaw and a pitch within {LARGEST_GAZE} degrees")


class CalibratedFace:
    """A calibration is one person's, so it applies to one face in each frame.

    That is the largest. It stays with that track until it has gone, or another is much larger.
    """

    needs = ("scale",)
    adds = (CALIBRATED,)

    def __init__(self, calibration: Calibration | None) -> None:
        self._given = calibration is not None
        self._owner = -1
        self._scale = 0.0
        self._seen_at = -math.inf

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        chosen = np.zeros(len(batch.ids))
        if self._given:
            for _, group in groupby(range(len(chosen)), lambda row: batch.frames[row].index):
                rows = {batch.ids[row]: row for row in group}
                scales = {id: batch.values["scale"][row] for id, row in rows.items()}
                self._choose(scales, batch.frames[min(rows.values())].time)
                if self._owner in rows:
                    chosen[rows[self._owner]] = 1
        return {"calibrated": chosen}

    def _choose(self, scales: dict[int, float], time: float) -> None:
        if self._owner in scales:
            self._scale, self._seen_at = scales[self._owner], time
        largest = max(scales, key=scales.__getitem__)
        gone = time - self._seen_at > _GONE_SECONDS
        if scales[largest] > self._scale * (_SMALLER if gone else _MUCH_LARGER):
            self._owner, self._scale, self._seen_at = largest, scales[largest], time
