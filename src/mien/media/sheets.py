"""Read delimited text as programs, people and spreadsheets save it."""

import os
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mien.core.errors import InputError
from mien.media.sheet_cells import read_cells
from mien.media.sheet_header import Header, find_header, name_key
from mien.media.sheet_numbers import decimal_mark, first_non_number, holds, plain_digits

_SAMPLE = 200
_EXACT_IN_FLOAT64 = 2**53


def read_sheet(path: str | os.PathLike[str], names: Collection[str]) -> "Sheet":
    """Every column of a file whose header has all of `names`, in any order and spelling."""
    keys = {name_key(name) for name in names}
    return Sheet.below(find_header(Path(path), keys.issubset, f"the columns {', '.join(names)}"))


@dataclass(frozen=True)
class Sheet:
    """A file's cells as text, by column. A column is asked for by any spelling of its name."""

    header: Header
    columns: dict[str, pa.Array]
    lines: np.ndarray
    cut_short: bool
    """Whether the file stops in the middle of its last row."""

    @classmethod
    def below(cls, header: Header, only: Collection[str] | None = None) -> "Sheet":
        """Read the rows under a header, without the empty ones. `only` saves time and memory."""
        places = [at for at, name in enumerate(header.names) if only is None or name in only]
        for name, count in Counter(header.names[at] for at in places).items():
            if name and count > 1:
                raise InputError(header.path, f"has {count} columns named {name!r}")
        cells, lines, cut_short = read_cells(header, places)
        columns = {
            header.names[at] or f"column_{at + 1}": column
            for at, column in zip(places, cells, strict=True)
            if header.names[at] or column.null_count < len(column)
        }
        filled = reduce(pc.or_, (column.is_valid() for column in cells))
        return cls(header, columns, lines, cut_short).where(filled)

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return self._own(name) in self.columns

    def where(self, keep: np.ndarray | pa.Array) -> "Sheet":
        """The rows for which `keep` is true."""
        keep = np.asarray(keep, bool)
        if keep.all():
            return self
        columns = {name: column.filter(keep) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[keep])

    def emptied(self, name: str, rows: np.ndarray) -> "Sheet":
        """The sheet with a column's cells empty where `rows` is true."""
        cells = pc.if_else(rows, None, self.texts(name))
        return replace(self, columns=self.columns | {self._own(name): cells})

    def texts(self, name: str) -> pa.Array:
        """A column as it is written, so `001` stays `001`. Empty cells are null."""
        if name not in self:
            raise InputError(self.header.path, f"has no column {name!r}")
        return self.columns[self._own(name)]

    def numbers(self, name: str) -> pa.Array:
        """A column as float64. Empty cells, and words such as NaN and #N/A, are null."""
        return _finite(self._digits(name))

    def whole_numbers(self, name: str) -> pa.Array:
        """A column as int64, with every digit kept. `3.0` is 3."""
        digits = self._digits(name)
        try:
            return digits.cast(pa.int64())
        except pa.ArrowInvalid:
            values = _finite(digits)
        inexact = pc.greater(pc.abs(values), float(_EXACT_IN_FLOAT64))
        broken = pc.or_(pc.not_equal(pc.floor(values), values), inexact)
        if (row := pc.index(broken, True).as_py()) >= 0:
            raise self.problem(name, row, "is not a whole number")
        return values.cast(pa.int64())

    def values(self, name: str) -> pa.Array:
        """A column of unknown kind: float64 if that loses nothing, and otherwise its text."""
        cells = self.texts(name)
        if pc.any(pc.match_substring_regex(cells, r"^(0\d+|\d{16,})$")).as_py():
            return cells
        mark = self._mark(name)
        # A column of words shows itself in a sample, which saves respelling all of it.
        if first_non_number(plain_digits(_sample(cells), mark)) is not None:
            return cells
        plain = plain_digits(cells, mark)
        return _finite(plain) if first_non_number(plain) is None else cells

    def require(self, name: str, values: pa.Array) -> pa.Array:
        """A column's values, if every row has one."""
        if values.null_count:
            raise self.problem(name, pc.index(values.is_null(), True).as_py(), "needs a value")
        return values

    def problem(self, name: str, row: int, cause: str) -> InputError:
        """An error that names a cell's line, column and text."""
        text = self.texts(name)[row].as_py()
        cell = f"{text[:60]!r} in column" if text else "column"
        where = f"line {self.lines[row]}: {cell} {self._own(name)!r}"
        return InputError(self.header.path, f"{where} {cause}")

    def _own(self, name: str) -> str:
        return name if name in self.columns else self.header.find(name) or name

    def _digits(self, name: str) -> pa.Array:
        plain = plain_digits(self.texts(name), self._mark(name))
        if (row := first_non_number(plain)) is not None:
            raise self.problem(name, row, "is not a number")
        return plain

    def _mark(self, name: str) -> str:
        """A column's decimal mark: by its own cells, by the others', or by the separator."""
        cells = self.texts(name)
        if mark := decimal_mark(_sample(cells)) or self._common_mark or decimal_mark(cells):
            return mark
        usual, other = ",." if self.header.separator == ";" else ".,"
        if holds(cells, other):
            doubtful = pc.match_substring_regex(cells, rf"^[-+]?\d+[{other}]\d{{3}}$")
            if (row := pc.index(doubtful, True).as_py()) >= 0:
                fix = f"write {usual!r} before decimals, and nothing between thousands"
                raise self.problem(name, row, f"may be a fraction or thousands; {fix}")
        return usual

    @cached_property
    def _common_mark(self) -> str | None:
        return decimal_mark(pa.concat_arrays([_sample(cells) for cells in self.columns.values()]))


def _sample(cells: pa.Array) -> pa.Array:
    return cells.take(np.arange(0, len(cells), len(cells) // _SAMPLE + 1))


def _finite(digits: pa.Array) -> pa.Array:
    values = digits.cast(pa.float64())
    return pc.if_else(pc.is_finite(values), values, None)
