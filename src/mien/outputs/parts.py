"""The part files in which rows wait, one for each input, until the table is put together."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from mien.core.atomic import writing
from mien.core.errors import InputError, OutputError, cause_of
from mien.core.fields import Field
from mien.outputs.rows import RowSink, table_schema

_END_MARK = b"\xff" * 4 + bytes(4)


@contextmanager
def parts_folder(table: Path) -> Iterator[Path]:
    """The folder for the parts of `table`, for one run at a time. It goes once it is empty."""
    folder = table.with_name(f"{table.name}.parts")
    lock = FileLock(folder / "lock", timeout=0)
    with writing(table):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise OutputError(table, "another run of mien is writing it") from None
    try:
        yield folder
    finally:
        lock.release()
        if not any(folder.glob("*rows")):
            with suppress(OSError):
                (folder / "lock").unlink(missing_ok=True)
                folder.rmdir()


class Parts:
    """Arrow streams, named by a hash of the input and the recipe, so none is taken for another.

    `recipe` is all that decides their rows.
    """

    def __init__(self, folder: Path, fields: Mapping[str, Field], recipe: dict[str, Any]) -> None:
        self._folder = folder
        self._fields = fields
        self._recipe = json.dumps(recipe, sort_keys=True)
        self.schema = table_schema(fields)

    def finished_path(self, source: str) -> Path:
        """Where the part of a source, as it is now, lies once it is whole."""
        try:
            file = Path(source).stat()
        except OSError as error:
            raise InputError(source, f"cannot be read: {cause_of(error)}") from error
        identity = (
            source,
            str(Path(source).resolve()),
            file.st_size,
            file.st_mtime_ns,
            file.st_ino,
        )
        digest = hashlib.sha256((json.dumps(identity) + self._recipe).encode()).hexdigest()
        return self._folder / f"{digest[:32]}.arrows"

    @contextmanager
    def write(self, path: Path) -> Iterator[RowSink]:
        """A sink whose rows go to `path` as they come."""
        with (
            writing(path),
            path.open("wb") as file,
            pa.ipc.new_stream(file, self.schema) as out,
            RowSink(self._fields, out.write_batch) as rows,
        ):
            yield rows

    def is_whole(self, path: Path) -> bool:
        """Whether a part exists and has its end mark, which a power cut may have lost."""
        try:
            with path.open("rb") as file:
                file.seek(-len(_END_MARK), os.SEEK_END)
                return file.read() == _END_MARK
        except OSError:
            return False

    def read(self, path: Path) -> Iterator[pa.RecordBatch]:
        """The rows of a part."""
        with path.open("rb") as file:
            yield from pa.ipc.open_stream(file)

    def clear(self) -> None:
        """Remove every part, also those of earlier runs."""
        for path in self._folder.glob("*.arrows"):
            path.unlink()
