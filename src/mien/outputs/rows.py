"""Turn frames' faces into the table's rows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

import numpy as np
import pyarrow as pa

from mien.core.faces import Faces
from mien.core.fields import Field

_KEYS = [
    ("source", pa.string()),
    ("frame", pa.int64()),
    ("time", pa.float64()),
    ("face", pa.int64()),
]


def table_schema(fields: Mapping[str, Field]) -> pa.Schema:
    """The table's header and types."""
    columns = list(_KEYS)
    for field in fields.values():
        columns += [(field.name, pa.string())] * field.labelled
        columns += [
            (column, pa.string() if field.text else pa.float32()) for column in field.columns
        ]
    return pa.schema(columns)


class RowSink:
    """Collects frames, and hands their rows to `emit` in batches. Leaving it emits the rest."""

    def __init__(
        self,
        fields: Mapping[str, Field],
        emit: Callable[[pa.RecordBatch], object],
        frames_per_batch: int = 256,
    ) -> None:
        self.schema = table_schema(fields)
        self.frames = 0
        self._fields = [field for field in fields.values() if field.columns]
        self._emit = emit
        self._frames_per_batch = frames_per_batch
        self._waiting: list[Faces] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._flush()

    def write(self, faces: Faces) -> None:
        """Add one frame."""
        self._waiting.append(faces)
        self.frames += 1
        if len(self._waiting) >= self._frames_per_batch:
            self._flush()

    def _flush(self) -> None:
        frames, self._waiting = self._waiting, []
        if not frames:
            return
        counts = np.array([len(faces) for faces in frames])
        repeats = np.maximum(counts, 1)  # A frame with no face has one row.
        has_face = np.repeat(counts > 0, repeats)
        ids = np.zeros(len(has_face), np.int64)
        ids[has_face] = np.concatenate([faces.ids for faces in frames])
        arrays = [
            text_array([faces.source for faces in frames for _ in range(len(faces) or 1)]),
            number_array(np.repeat([faces.frame for faces in frames], repeats).astype(np.int64)),
            number_array(np.repeat([faces.time for faces in frames], repeats).astype(np.float64)),
            number_array(ids, has_face),
        ]
        for field in self._fields:
            values = field.empty(len(has_face))
            values[has_face] = np.concatenate([faces.values[field.name] for faces in frames])
            if field.text:
                arrays.append(text_array(values.tolist()))
                continue
            if field.labelled:
                arrays.append(text_array(field.labels(values)))
            columns = np.ascontiguousarray(field.by_column(values))
            arrays += map(number_array, columns, np.isfinite(columns))
        self._emit(pa.RecordBatch.from_arrays(arrays, schema=self.schema))


def text_array(texts: Sequence[str | None]) -> pa.Array:
    """A column of text. Bytes of a file's name that are not text are written as escapes."""
    encoded = [(text or "").encode(errors="backslashreplace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    valid = np.array([text is not None for text in texts], bool)
    buffers = [_mask(valid), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(texts), buffers)


def number_array(values: np.ndarray, valid: np.ndarray | None = None) -> pa.Array:
    """A column of numbers. `pa.array` would import pandas, which doubles the time to start."""
    mask = None if valid is None else _mask(valid)
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [mask, pa.py_buffer(values)])


def _mask(valid: np.ndarray) -> pa.Buffer:
    return pa.py_buffer(np.packbits(valid, bitorder="little"))
