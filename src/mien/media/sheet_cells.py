"""Read the rows below a header as text, with the line that each is on."""

import csv
import os
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mien.core.errors import InputError
from mien.media.sheet_header import MAX_LINE, Header, reading_text


def read_cells(header: Header, places: list[int]) -> tuple[list[pa.Array], np.ndarray, bool]:
    """The columns at `places`, each row's line, and whether the file stops within a row.

    Cells are trimmed, and empty ones are null. A line break inside quotes is not counted, so
    lines are numbered as a spreadsheet numbers its rows.
    """
    named = len(header.names)
    width = max(header.row_width, max(places) + 1)
    read = list(dict.fromkeys([*places, *range(named, width), width - 1]))
    with reading_text(header.path):
        table, ragged = _parse(header, width, read)
        with header.path.open("rb") as file:
            file.seek(max(header.path.stat().st_size - 1000, 0))
            ending = file.read()
    odd_rows = [_split(header, row) for row in ragged]

    odd_lines = np.array([row.number for row in ragged], np.int64)
    lines = np.arange(table.num_rows + len(ragged)) + header.line + 1
    for line, row in zip(odd_lines, odd_rows, strict=True):
        if any(cell.strip() for cell in row[named:]):
            raise _too_long(header, line)
    if ragged:
        padded = [[row[at] if at < len(row) else "" for row in odd_rows] for at in read]
        order = np.argsort(np.concatenate([np.setdiff1d(lines, odd_lines, True), odd_lines]))
        table = pa.concat_tables([table, pa.table(padded, schema=table.schema)]).take(order)

    last_cell = table[str(width - 1)][-1].as_py() if len(table) else ""
    if "\n" in last_cell and b'"' not in ending.rstrip()[-2:]:
        raise _unclosed(header, lines[-1])
    columns = [_trimmed(column) for column in table.columns]
    for place, surplus in zip(read, columns, strict=True):
        if place >= named and surplus.null_count < len(surplus):
            raise _too_long(header, lines[pc.index(surplus.is_valid(), True).as_py()])
    last_is_short = bool(ragged) and odd_lines[-1] == lines[-1] and len(odd_rows[-1]) < named
    return columns[: len(places)], lines, last_is_short and ending[-1:] not in b"\r\n"


def _parse(header: Header, width: int, read: list[int]) -> tuple[pa.Table, list[Any]]:
    """The rows that have `width` cells, and the others as they stand in the file."""
    ragged = []

    def set_aside(row: Any) -> str:
        ragged.append(row)
        return "skip"

    wanted = [str(place) for place in read]
    try:
        table = pyarrow.csv.read_csv(
            # Arrow's own opening of a path would fail on a name that is not UTF-8.
            pa.OSFile(os.fsencode(header.path)),
            pyarrow.csv.ReadOptions(
                use_threads=False,  # With threads, a row that is set aside has no number.
                encoding="utf-8-sig",
                block_size=4 * MAX_LINE,
                skip_rows=header.line - 1,
                column_names=[str(place) for place in range(width)],
            ),
            pyarrow.csv.ParseOptions(
                delimiter=header.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())
            ),
        )
    except pa.ArrowInvalid as error:
        raise InputError(header.path, f"is damaged: {str(error)[:200]}") from error
    # The header is read as a row, because Arrow refuses a file with nothing after what it skips.
    if ragged and ragged[0].number == header.line:
        return table, ragged[1:]
    return table.slice(1), ragged


def _split(header: Header, row: Any) -> list[str]:
    try:
        return next(csv.reader([row.text], delimiter=header.separator, strict=True))
    except csv.Error as error:
        raise _unclosed(header, row.number) from error


def _unclosed(header: Header, line: int) -> InputError:
    return InputError(header.path, f"line {line} opens a quote that does not close with its cell")


def _trimmed(column: pa.ChunkedArray) -> pa.Array:
    cells = pc.utf8_trim_whitespace(column).combine_chunks()
    return pc.if_else(pc.equal(cells, ""), None, cells)


def _too_long(header: Header, line: int) -> InputError:
    cause = f"line {line} has more cells than the header's {len(header.names)}"
    return InputError(header.path, f"{cause}; a cell with {header.separator!r} in it needs quotes")
