"""A table that is recorded as frames come. Those cannot be read again, so none may be lost."""

import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from mien.core.atomic import writing
from mien.core.faces import Faces
from mien.core.fields import Field
from mien.outputs.parts import parts_folder
from mien.outputs.rows import RowSink, table_schema
from mien.outputs.tables import METADATA_KEY, check_table_path, metadata_path, write_table

_FRAMES_AT_RISK = 60  # Rows wait in memory for this many frames.


class LiveTable:
    """Rows go to disk as they come, and the table is put in place on `close`.

    A table that was there, and the rows of a run that was killed, are kept beside it under dated
    names, which `kept` lists.
    """

    def __init__(self, path: Path, fields: Mapping[str, Field], metadata: dict[str, Any]) -> None:
        check_table_path(path)
        self.kept: list[Path] = []
        self._path = path
        with ExitStack() as stack, writing(path):
            self._part = stack.enter_context(parts_folder(path)) / "live.rows"
            if self._part.exists():
                self._rescue()
            stack.callback(self._put_in_place)
            schema = table_schema(fields).with_metadata({METADATA_KEY: json.dumps(metadata)})
            file = stack.enter_context(self._part.open("wb", buffering=0))
            stream = stack.enter_context(pa.ipc.new_stream(file, schema))
            self._rows = stack.enter_context(RowSink(fields, stream.write_batch, _FRAMES_AT_RISK))
            self._open = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def frames(self) -> int:
        """How many have been written."""
        return self._rows.frames

    def write(self, faces: Faces) -> None:
        """Add one frame."""
        with writing(self._path):
            self._rows.write(faces)

    def close(self) -> None:
        """Finish the table. With no frame, nothing is written."""
        with writing(self._path):
            self._open.close()

    def _rescue(self) -> None:
        dated = self._dated(self._part)
        _convert(self._part, dated)
        if dated.exists():
            self.kept.append(dated)

    def _put_in_place(self) -> None:
        if self._path.exists() and next(_batches(self._part), None):
            dated = self._dated(self._path)
            self._path.rename(dated)
            with suppress(FileNotFoundError):
                metadata_path(self._path).rename(metadata_path(dated))
            self.kept.append(dated)
        _convert(self._part, self._path)

    def _dated(self, file: Path) -> Path:
        """A free name beside the table, which says when `file` was last written."""
        date = datetime.fromtimestamp(file.stat().st_mtime).strftime("%Y-%m-%d_%H-%M-%S")
        endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        names = (self._path.with_stem(f"{self._path.stem}_{date}{end}") for end in endings)
        return next(name for name in names if not name.exists())


def _convert(part: Path, table: Path) -> None:
    if first := next(_batches(part), None):
        metadata = json.loads(first.schema.metadata[METADATA_KEY.encode()])
        write_table(table, first.schema, _batches(part), metadata)
    part.unlink()


def _batches(part: Path) -> Iterator[pa.RecordBatch]:
    """As far as they are whole: a kill or a full disk may have cut the last one off."""
    with part.open("rb") as file, suppress(pa.ArrowInvalid, OSError):
        yield from pa.ipc.open_stream(file)
