"""One face's rows laid out in time: how long each frame lasts, and where the gaps are."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

# A step between frames is a gap if it is longer than both of these: nobody saw what happened in it.
_LONGEST_STEP_SECONDS = 0.6
_LONGEST_STEP_IN_USUAL_STEPS = 3

_LEAST_FITTED_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Timeline:
    """The rows of one face in one source, in order. All times are in seconds.

    Row i holds from `starts[i]` up to `ends[i]`. `values` has an array for each column, with NaN
    where it was not measured. `events` has the starts and ends (n, 2) under each event's name.
    `source_span` is when the whole source begins and ends.
    """

    source: str
    face: int
    starts: np.ndarray
    ends: np.ndarray
    source_span: tuple[float, float]
    values: Mapping[str, np.ndarray]
    events: dict[str, np.ndarray] = field(default_factory=dict)
    person: str | None = None

    @property
    def durations(self) -> np.ndarray:
        """How long each row holds."""
        return self.ends - self.starts

    @property
    def is_still(self) -> bool:
        """Whether the source is one picture, which has no length in time."""
        return self.source_span[0] == self.source_span[1]

    @property
    def fitted(self) -> np.ndarray:
        """Which rows have more than a box."""
        if "confidence" not in self.values:
            return np.ones(len(self.starts), bool)
        return self.values["confidence"] >= _LEAST_FITTED_CONFIDENCE

    def measured(self, *columns: str) -> np.ndarray:
        """Which rows have a value in any of these columns."""
        present = [np.isfinite(self.values[column]) for column in columns if column in self.values]
        return np.logical_or.reduce([np.zeros(len(self.starts), bool), *present])


def split_timelines(
    source: str, times: np.ndarray, faces: np.ndarray, values: Mapping[str, np.ndarray]
) -> list[Timeline]:
    """A timeline for each face in one source's rows, by id. `faces` is NaN in a frame with none."""
    frames, rows = np.unique(times, return_index=True)
    # Frames that are missing by their numbers were taken out of the table.
    ends = _frame_ends(frames, values["frame"][rows] if "frame" in values else 0 * frames)
    span = float(frames[0]), float(ends[-1])
    timelines = []
    for face in np.unique(faces[np.isfinite(faces)]):
        rows = np.flatnonzero(faces == face)
        starts, firsts = np.unique(times[rows], return_index=True)  # A repeated row counts once.
        own = {name: column[rows[firsts]] for name, column in values.items()}
        own_ends = ends[np.searchsorted(frames, starts)]
        timelines.append(Timeline(source, int(face), starts, own_ends, span, own))
    return timelines


def longest_step(usual: float) -> float:
    """The seconds between two frames beyond which there is a gap, given the usual step."""
    return max(_LONGEST_STEP_SECONDS, _LONGEST_STEP_IN_USUAL_STEPS * usual)


def _frame_ends(frames: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """A frame lasts until the next. The last one, and one before a gap, last a usual step."""
    if len(frames) == 1:
        return frames
    steps = np.diff(frames)
    # The lower median, so that of two steps the gap is not taken for the usual one.
    usual = np.quantile(steps, 0.5, method="lower")
    is_gap = (steps > longest_step(usual)) | (np.diff(numbers) > 1)
    return np.append(np.where(is_gap, frames[:-1] + usual, frames[1:]), frames[-1] + usual)
