"""Find the header row of delimited text, and with it the separator."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from mien.core.errors import InputError, cause_of

HEADER_WITHIN_LINES = 100
# A row with all 478 landmarks takes 16 kB.
MAX_LINE = 1_000_000
_SEPARATORS = ",;\t|"


def name_key(name: str) -> str:
    """The same for every spelling of a column's name: `Box Left `, `box-left`, `BOX_LEFT`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).casefold().strip())


@dataclass(frozen=True)
class Header:
    """A file's column names, and the line (from 1) that they are on."""

    path: Path
    names: tuple[str, ...]
    line: int
    separator: str
    row_width: int
    """The cells in the first row below, which a separator at the end can make more or fewer."""

    def find(self, name: str) -> str | None:
        """How this file spells `name`, if it has such a column."""
        if name in self.names:
            return name
        return next((own for own in self.names if name_key(own) == name_key(name)), None)


@contextmanager
def reading_text(path: Path) -> Iterator[None]:
    """Report a failure to read or decode inside the block as a problem with `path`."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(path, 'is not UTF-8 text; save it as "CSV UTF-8"') from error
    except (OSError, csv.Error) as error:
        raise InputError(path, f"cannot be read: {cause_of(error)}") from error


def find_header(path: Path, fits: Callable[[set[str]], bool], wanted: str) -> Header:
    """The fullest row near the top whose names, as `name_key` gives them, satisfy `fits`.

    If there is none, the error says that no header has `wanted`.
    """
    with reading_text(path):
        with path.open(encoding="utf-8-sig") as file:
            lines = [file.readline(MAX_LINE) for _ in range(HEADER_WITHIN_LINES)]
        if any(len(line) >= MAX_LINE for line in lines):
            raise InputError(path, f"has a line longer than the limit of {MAX_LINE:,} characters")
        if not any(line.strip() for line in lines):
            raise InputError(path, "is empty")
        best, most = None, 0
        for number, line in enumerate(lines, 1):
            for separator in _SEPARATORS:
                names = _cells(line, separator)
                filled = sum(map(bool, names))
                if filled > most and fits({name_key(name) for name in names if name}):
                    below = next((later for later in lines[number:] if later.strip()), line)
                    width = len(next(csv.reader([below], delimiter=separator)))
                    best, most = Header(path, tuple(names), number, separator, width), filled
    if best is None:
        raise InputError(path, f"has no header row with {wanted}")
    return best


def _cells(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]
