"""The `/mien/...` messages. Ids and users' text are arguments, never part of an address."""

import math
from collections.abc import Iterator

import numpy as np

from mien.core.faces import Faces
from mien.core.fields import Field
from mien.outputs.streaming.changes import Change
from mien.outputs.streaming.osc_packets import Message, numbers

_MOST_VALUES = 192  # In one message: 64 points.
_MOST_IN_ONE_PIECE = 100
_MOST_IDS = 250

_FRAME = Message("/mien/frame", "ifii")
_LABEL = Message("/mien/label", "iss")
_TAUGHT = Message("/mien/taught", "issf")
_START = Message("/mien/event/start", "isf")
_END = Message("/mien/event/end", "isff")


def presence_message(ids: list[int]) -> bytes:
    """How many faces there are, and their ids."""
    listed = ids[:_MOST_IDS]
    return numbers("/mien/faces", 1 + len(listed), 0)(len(ids), *listed)


def frame_messages(faces: Faces) -> list[bytes]:
    """What comes before the faces' own messages."""
    return [_FRAME(faces.frame, faces.time, *faces.size), presence_message(faces.ids.tolist())]


def measure_messages(faces: Faces) -> Iterator[bytes]:
    """Each face's fields that have columns in the table, in the table's order."""
    shown = [(field, faces.values[name]) for name, field in faces.fields.items() if field.columns]
    for row, face in enumerate(faces.ids.tolist()):
        for field, values in shown:
            yield from _field_messages(face, field, values[row : row + 1])


def change_message(change: Change) -> bytes:
    """A face that came or went, or an event's start or end."""
    if (event := change.event) is None:
        return numbers(f"/mien/{change.kind}", 1, 0)(change.face)
    if change.kind == "start":
        return _START(event.face, event.event, event.start)
    return _END(event.face, event.event, event.start, event.end)


def _field_messages(face: int, field: Field, row: np.ndarray) -> Iterator[bytes]:
    address, values = f"/mien/{field.name}", row.ravel().tolist()
    if field.text:
        yield Message(address, "is")(face, values[0] or "")
        return
    if field.labelled:
        yield _LABEL(face, field.name, field.labels(row)[0] or "")
    if all(map(math.isnan, values)):  # One NaN would stay for good in a patch's smoothing.
        return
    if field.optional:
        for label, value in zip(field.parts, values, strict=True):
            yield _TAUGHT(face, field.name, label, value)
    elif len(values) <= _MOST_IN_ONE_PIECE:
        yield numbers(address, 1, len(values))(face, *values)
    else:
        width = len(values) // field.shape[0]
        for first in range(0, len(values), _MOST_VALUES):
            piece = values[first : first + _MOST_VALUES]
            yield numbers(address, 2, len(piece))(face, first // width, *piece)
