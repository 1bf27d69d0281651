"""Read one of mien's own tables again, also after a spreadsheet or pandas has saved it."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mien.core.errors import InputError, cause_of
from mien.media.sheet_header import MAX_LINE, find_header
from mien.media.sheets import Sheet
from mien.outputs.columns import KEYS, TYPES_KEY, identify
from mien.outputs.formulas import unguarded
from mien.outputs.openface_reading import OPENFACE_KEYS, read_openface
from mien.outputs.tables import METADATA_KEY, TABLE_FORMAT, metadata_path

_NEVER_EMPTY = ("source", "frame", "time")
_SUMMARY = r"^((grand |sub)?totals?|sum|average|mean):?$"
_PLAIN = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean)
_Record = dict[str, Any]


def read_table(path: str | os.PathLike[str]) -> tuple[pa.Table, _Record]:
    """A `.csv`, `.parquet` or `.jsonl` table, and the record of how it was made.

    Columns have the names and types that mien wrote, with `source`, `frame`, `time` and `face`
    first, and null where nothing was measured. Columns that others added are kept. The record is
    empty if it is missing.
    """
    path = Path(path)
    if path.suffix.lower() not in _READERS:
        raise InputError(path, f"a table's name must end in {', '.join(_READERS)}")
    if not path.is_file():
        raise InputError(path, "is not a file" if path.exists() else "does not exist")
    try:
        table, record = _READERS[path.suffix.lower()](path)
    except (pa.ArrowException, OSError, ValueError, RecursionError) as error:
        raise InputError(path, f"cannot be read as a table: {cause_of(error)}") from error
    return table.select(KEYS + [name for name in table.column_names if name not in KEYS]), record


def _read_csv(path: Path) -> tuple[pa.Table, _Record]:
    record = _record_beside(path)
    wanted = f"{', '.join(KEYS)}, so it is not a mien table, nor OpenFace's"
    header = find_header(path, lambda names: set(KEYS) <= names or names >= OPENFACE_KEYS, wanted)
    if not all(map(header.find, KEYS)):
        return read_openface(header), record
    sheet = Sheet.below(header)
    if sheet.cut_short:
        raise InputError(path, f"is cut short: it stops within line {sheet.lines[-1]}")
    summary = pc.match_substring_regex(sheet.texts("source"), _SUMMARY, ignore_case=True)
    if (row := pc.index(summary, True).as_py()) >= 0:
        raise sheet.problem("source", row, "is a spreadsheet's summary, not a frame; delete it")
    names = unguarded("", pa.array(list(sheet.columns))).to_pylist()
    columns = {}
    for own, (name, kind) in zip(sheet.columns, _identified(path, names, record), strict=True):
        if kind == pa.string() or (kind is None and _holds_labels(sheet, own)):
            values = sheet.texts(own)
        elif kind is None:
            values = _narrowed(sheet.values(own))
        else:
            values = (sheet.whole_numbers if kind == pa.int64() else sheet.numbers)(own).cast(kind)
        if name in _NEVER_EMPTY:
            sheet.require(own, values)
        columns[name] = unguarded(name, values) if values.type == pa.string() else values
    return pa.table(columns), record


def _holds_labels(sheet: Sheet, name: str) -> bool:
    """Whether this is a classifier's column: a label such as `1` has a score in `NAME_1`."""
    if not any(other.startswith(f"{name}_") for other in sheet.columns):
        return False
    return all(f"{name}_{label}" in sheet for label in sheet.texts(name).drop_null().unique())


def _read_parquet(path: Path) -> tuple[pa.Table, _Record]:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        parquet = pq.ParquetFile(file)
        text = (parquet.schema_arrow.metadata or {}).get(METADATA_KEY.encode())
        record = _record(path, text) if text else {}
        return _conformed(path, parquet.read(), record), record


def _read_jsonl(path: Path) -> tuple[pa.Table, _Record]:
    import pyarrow.json

    def parse(texts: list[str]) -> pa.Table:
        schema = pa.schema([(name, pa.string()) for name in texts])
        with path.open("rb") as file:
            return pyarrow.json.read_json(
                file,
                pyarrow.json.ReadOptions(block_size=4 * MAX_LINE),
                pyarrow.json.ParseOptions(explicit_schema=schema),
            )

    record, table = _record_beside(path), parse([])
    # Arrow takes text that looks like a date for one, and has no switch for that.
    if dates := [column.name for column in table.schema if pa.types.is_timestamp(column.type)]:
        table = parse(dates).select(table.column_names)
    return _conformed(path, table, record, narrow=True), record


def _conformed(path: Path, table: pa.Table, record: _Record, narrow: bool = False) -> pa.Table:
    """A table that has types of its own, with mien's names and types."""
    columns = {}
    for at, (name, kind) in enumerate(_identified(path, table.column_names, record)):
        values = table.column(at)
        if pa.types.is_floating(values.type):
            values = pc.if_else(pc.is_finite(values), values, None)
        if kind is None and not any(test(values.type) for test in _PLAIN):
            kind = pa.string()  # Categories, dates and the like, so that every format holds them.
        elif kind is None and narrow:
            values = _narrowed(values)
        try:
            columns[name] = values.cast(kind, safe=kind == pa.int64()) if kind else values
        except pa.ArrowException as error:
            raise InputError(path, f"column {name!r} cannot be read: {error}") from error
        if name in _NEVER_EMPTY and values.null_count:
            row = pc.index(values.is_null(), True).as_py() + 1
            raise InputError(path, f"row {row}: column {name!r} needs a value")
    return pa.table(columns)


def _identified(path: Path, names: list[str], record: _Record) -> list[tuple[str, Any]]:
    columns = identify(names, record.get(TYPES_KEY, {}))
    counts = Counter(name for name, _ in columns)
    if missing := [key for key in KEYS if key not in counts]:
        raise InputError(path, f"is not a mien table: it has no column {', '.join(missing)}")
    name, count = counts.most_common(1)[0]
    if count > 1:
        raise InputError(path, f"has {count} columns named {name!r}")
    return columns


def _narrowed(values: pa.Array) -> pa.Array:
    """Numbers as float32, like mien's own, unless that would change how they are written."""
    if values.type != pa.float64():
        return values
    narrow = values.cast(pa.float32())
    return narrow if narrow.cast(pa.string()).cast(pa.float64()).equals(values) else values


def _record_beside(path: Path) -> _Record:
    beside = metadata_path(path)
    return _record(beside, beside.read_bytes()) if beside.is_file() else {}


def _record(path: Path, text: bytes) -> _Record:
    try:
        record = json.loads(text)
    except ValueError as error:
        raise InputError(path, f"the table's record is damaged: {error}") from error
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise InputError(path, "the table's record is damaged: it names no format")
    if record["format"] > TABLE_FORMAT:
        cause = f"the table has format {record['format']}, and this mien reads {TABLE_FORMAT}"
        raise InputError(path, f"{cause}; upgrade mien")
    if not isinstance(record.get(TYPES_KEY, {}), dict):
        raise InputError(path, f"the table's record is damaged: {TYPES_KEY!r} is not an object")
    return record


_READERS = {
    ".csv": _read_csv,
    ".tsv": _read_csv,
    ".txt": _read_csv,
    ".parquet": _read_parquet,
    ".jsonl": _read_jsonl,
}
