"""The file that holds a classifier or a gallery: NumPy's zip of arrays, with a JSON record."""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.atomic import atomic_path
from mien.core.errors import InputError, cause_of
from mien.core.version import __version__

_LARGEST_BYTES = 2**31
_SIGNS_OF_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(LookupError, TypeError, ValueError),
)


def write_arrays(
    path: Path, record: dict[str, Any], arrays: dict[str, Any], private: bool = False
) -> None:
    """Replace `path` in one step. A `private` file is never readable by others."""
    with atomic_path(path, private) as draft, draft.open("wb") as file:
        text = np.array(json.dumps(record | {"version": __version__}))
        np.savez_compressed(file, record=text, allow_pickle=False, **arrays)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def reading_arrays(
    path: str | os.PathLike[str], kind: str, newest_format: int
) -> Iterator[tuple[dict[str, Any], dict[str, np.ndarray]]]:
    """A file's record and arrays. A missing or unfit value inside the block counts as damage."""
    damaged = InputError(path, f"is damaged, or is not a {kind}")
    try:
        with Path(path).open("rb") as file:
            if sum(entry.file_size for entry in zipfile.ZipFile(file).infolist()) > _LARGEST_BYTES:
                raise InputError(path, f"holds more than 2 GB, which no {kind} does")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
        record = json.loads(arrays["record"].item())
        if record["kind"] != kind:
            raise damaged
        if record["format"] > newest_format:
            raise InputError(path, f"has format {record['format']!r}, which needs a newer mien")
        yield record, arrays
    except OSError as error:
        raise InputError(path, f"cannot be read: {cause_of(error)}") from error
    except _SIGNS_OF_DAMAGE as error:
        raise damaged from error
