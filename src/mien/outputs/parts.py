"""The part files in which rows wait, one for each input, until the table is put together."""

import hashlib
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import pyarrow as pa
from filelock import FileLock, Timeout

from mien.core.atomic import writing
from mien.core.errors import OutputError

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
            raise OutputError(folder, "another run of mien is writing here") from None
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

    def __init__(self, folder: Path, recipe: dict[str, Any]) -> None:
        self._folder = folder.absolute()
        self._recipe = json.dumps(recipe, sort_keys=True)
        self._remove("*.unfinished.arrows")

    def path_for(self, source: str, copy: Path | None) -> Path:
        """Where the part of a source, as it is now, lies once it and its `copy` are whole."""
        identity: list[object] = [source, str(copy)]
        with suppress(OSError):  # Reading it will say what is wrong.
            file = Path(source).stat()
            identity += [str(Path(source).resolve()), file.st_size, file.st_mtime_ns, file.st_ino]
        digest = hashlib.sha256((json.dumps(identity) + self._recipe).encode()).hexdigest()
        return self._folder / f"{digest[:32]}.arrows"

    def clear(self) -> None:
        """Remove every part, also those of earlier runs."""
        self._remove("*.arrows")

    def _remove(self, pattern: str) -> None:
        for path in self._folder.glob(pattern):
            path.unlink(missing_ok=True)


class PartWriter:
    """Rows go to a draft as they come. A worker that is thought dead may be writing another."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._draft = path.with_suffix(f".{secrets.token_hex(4)}.unfinished.arrows")
        self._open = ExitStack()
        self._stream: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if error[0]:
            with suppress(OSError):
                self._open.close()
            self._draft.unlink(missing_ok=True)  # On a full disk, the room is needed.

    def write(self, rows: pa.RecordBatch) -> None:
        """Add rows."""
        with writing(self._path):
            if self._stream is None:
                file = self._open.enter_context(self._draft.open("wb"))
                self._stream = self._open.enter_context(pa.ipc.new_stream(file, rows.schema))
            self._stream.write_batch(rows)

    def finish(self, whole: bool, costly: bool) -> Path | None:
        """Where the rows are, if there are any. Only a `whole` part is ever reused."""
        with writing(self._path):
            self._open.close()
            if self._stream is None or not whole:
                return self._draft if self._stream else None
            if costly:  # A photo takes less time than this.
                with self._draft.open("rb+") as file:
                    os.fsync(file.fileno())
            return self._draft.replace(self._path)


def is_whole(part: Path) -> bool:
    """Whether a part exists and has its end mark, which a power cut may have lost."""
    try:
        with part.open("rb") as file:
            file.seek(-len(_END_MARK), os.SEEK_END)
            return file.read() == _END_MARK
    except OSError:
        return False


def read_part(part: Path) -> Iterator[pa.RecordBatch]:
    """The rows of a part."""
    with part.open("rb") as file:
        yield from pa.ipc.open_stream(file)
