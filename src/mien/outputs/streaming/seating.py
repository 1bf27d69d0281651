"""Keep each person in one place, for protocols that have room for only a few."""

import math
from typing import NamedTuple

from mien.core.faces import Faces

_WAIT_SECONDS = 0.5  # A hand that passes over a face does not give its place away.


class _Holder(NamedTuple):
    id: int
    box: list[float]
    seen_at: float


class Seating:
    """A person keeps their place while in view. A free place goes to the largest fitted face."""

    def __init__(self, places: int = 1) -> None:
        self._holders: list[_Holder | None] = [None] * places
        self._source, self._time = "", -math.inf
        self._earlier: list[int] = []

    def rows(self, faces: Faces) -> list[int | None]:
        """For each place, its face's row in the next frame, or None."""
        if faces.frame == 0 or faces.source != self._source or faces.time < self._time:
            self._holders = [None] * len(self._holders)
        ids, boxes = faces.ids.tolist(), faces.box.tolist()
        held = {holder.id for holder in self._holders if holder}
        waiting = [row for row, id in enumerate(ids) if id not in held and faces[row].fitted]
        waiting.sort(key=lambda row: boxes[row][1] - boxes[row][3])
        rows = []
        for place, holder in enumerate(self._holders):
            if holder and holder.id in ids:
                row = ids.index(holder.id)
            elif holder and faces.time - holder.seen_at <= _WAIT_SECONDS:
                # A face changes its id when it is recognised as someone who was here before.
                new = (row for row in waiting if ids[row] not in self._earlier)
                row = next((row for row in new if _centred_in(boxes[row], holder.box)), None)
            else:
                row = next(iter(waiting), None)
            if row is not None:
                self._holders[place] = _Holder(ids[row], boxes[row], faces.time)
                waiting = [other for other in waiting if other != row]
            rows.append(row)
        self._source, self._time, self._earlier = faces.source, faces.time, ids
        return rows

    def fitted_row(self, faces: Faces) -> int | None:
        """The row of the first place's face, unless it has only its box."""
        row = self.rows(faces)[0]
        return row if row is not None and faces[row].fitted else None


def _centred_in(box: list[float], other: list[float]) -> bool:
    return all(other[at] < (box[at] + box[at + 2]) / 2 < other[at + 2] for at in (0, 1))
