"""Write the table as CSV, Parquet or JSON Lines, with a record of how it was made."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from mien.core.atomic import atomic_path
from mien.core.errors import OutputError
from mien.outputs.rows import text_array

TABLE_FORMAT = 1
METADATA_KEY = "mien"
TABLE_SUFFIXES = (".csv", ".parquet", ".jsonl")

_CELLS_PER_GROUP = 500_000
_CELLS_PER_JSON_SLICE = 50_000


def check_table_path(path: Path) -> None:
    """Refuse, before any work is done, a path that no table can be written to."""
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise OutputError(path, f"a table's name must end in {', '.join(TABLE_SUFFIXES)}")
    if path.is_dir():
        raise OutputError(path, "is a folder")


def metadata_path(path: Path) -> Path:
    """Where the record of a CSV or JSON Lines table lies. Parquet holds its own."""
    return path.with_name(f"{path.name}.meta.json")


def record_of(path: Path) -> dict[str, Any] | None:
    """The record that mien wrote with a table, or None for any other file."""
    try:
        if path.suffix.lower() != ".parquet":
            return dict(json.loads(metadata_path(path).read_bytes()))
        import pyarrow.parquet as pq

        return dict(json.loads(pq.read_schema(path).metadata[METADATA_KEY.encode()]))
    except (OSError, ValueError, LookupError, TypeError):
        return None


def write_table(
    path: Path, schema: pa.Schema, batches: Iterable[pa.RecordBatch], metadata: dict[str, Any]
) -> None:
    """Replace `path` in one step, in the format that its suffix names."""
    check_table_path(path)
    suffix = path.suffix.lower()
    record = json.dumps({"format": TABLE_FORMAT} | metadata, indent=2)
    with atomic_path(path) as draft:
        with draft.open("wb") as file:
            _WRITERS[suffix](file, schema.with_metadata({METADATA_KEY: record}), _grouped(batches))
        if suffix != ".parquet":
            with atomic_path(metadata_path(path)) as record_draft:
                record_draft.write_text(record + "\n")


def _grouped(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Join small batches, of which each photo makes one."""
    group: list[pa.RecordBatch] = []
    cells = 0
    for batch in batches:
        group.append(batch)
        cells += max(batch.num_rows, 100) * batch.num_columns  # Each array has its overhead.
        if cells >= _CELLS_PER_GROUP:
            yield pa.Table.from_batches(group).combine_chunks()
            group, cells = [], 0
    if group:
        yield pa.Table.from_batches(group).combine_chunks()


def _write_parquet(file: Any, schema: pa.Schema, groups: Iterable[pa.Table]) -> None:
    import pyarrow.parquet as pq

    texts = [field.name for field in schema if field.type == pa.string()]
    with pq.ParquetWriter(file, schema, use_dictionary=texts) as writer:
        for group in groups:
            writer.write_table(group)


def _write_csv(file: Any, schema: pa.Schema, groups: Iterable[pa.Table]) -> None:
    import pyarrow.csv

    from mien.outputs.formulas import guarded

    # Arrow quotes all of the names or none, and a plain header is easier on other programs.
    header = io.StringIO()
    csv.writer(header).writerow(guarded("", text_array(schema.names)).to_pylist())
    file.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    options = pyarrow.csv.WriteOptions(include_header=False)
    with pyarrow.csv.CSVWriter(file, schema, write_options=options) as writer:
        for group in groups:
            columns = [
                guarded(name, column) if column.type == pa.string() else column
                for name, column in zip(schema.names, group.columns, strict=True)
            ]
            writer.write_table(pa.Table.from_arrays(columns, schema=schema))


def _write_jsonl(file: Any, schema: pa.Schema, groups: Iterable[pa.Table]) -> None:
    for group in groups:
        # By way of text, a float32 keeps its short form: 0.1, not 0.10000000149.
        columns = [
            column.cast(pa.string()).cast(pa.float64()) if column.type == pa.float32() else column
            for column in group.columns
        ]
        table = pa.Table.from_arrays(columns, schema.names)
        for piece in table.to_batches(_CELLS_PER_JSON_SLICE // len(schema)):
            lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in piece.to_pylist())
            file.write("".join(lines).encode())


_WRITERS = {".csv": _write_csv, ".parquet": _write_parquet, ".jsonl": _write_jsonl}
