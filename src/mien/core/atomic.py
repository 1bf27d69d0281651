"""Put a file in place whole, or not at all."""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mien.core.errors import InputError, OutputError, cause_of


class InputGuard:
    """Keeps outputs off a job's inputs, under any name or link."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str]]) -> None:
        self._inputs = {_identity(Path(one)) for one in inputs} - {None}

    def check(self, *outputs: Path | None) -> None:
        """Refuse an output that is one of the inputs."""
        for output in filter(None, outputs):
            if _identity(output) in self._inputs:
                raise OutputError(output, "is also an input, and would be overwritten")


def check_own_kind(output: Path, load: Callable[[Path], object]) -> None:
    """Refuse an output that exists, unless `load` reads it as a file of the kind to be written."""
    if output.exists():
        try:
            load(output)
        except InputError:
            raise OutputError(output, "is some other file, and would be overwritten") from None


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure of the file system inside the block as one to write `path`."""
    try:
        yield
    except OSError as error:
        raise OutputError(path, f"cannot be written: {cause_of(error)}") from error


@contextmanager
def atomic_path(path: Path, private: bool = False) -> Iterator[Path]:
    """Give a hidden path to write to, which replaces `path` if the block ends without an error."""
    target = path.resolve()
    # The name is the target's own, so the next run takes over what a killed one left.
    draft = target.with_name(f".mien-{zlib.crc32(os.fsencode(target.name)):08x}{path.suffix}")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            if private:
                draft.unlink(missing_ok=True)
                draft.touch(0o600)
            yield draft
            if target.exists() and not private:
                draft.chmod(target.stat().st_mode)  # A private file stays private.
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
