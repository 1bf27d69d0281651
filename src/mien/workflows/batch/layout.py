"""Turn finished parts into the tables that the user asked for."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from mien.core.errors import OutputError, SettingsError
from mien.outputs import openface
from mien.outputs.tables import TABLE_SUFFIXES, check_table_path, write_table
from mien.workflows.batch.destinations import table_for_each

FORMATS = {suffix[1:]: suffix for suffix in TABLE_SUFFIXES} | {"openface": ".csv"}


class Layout:
    """`output` is one table, or a folder for one each: one that exists, or ends in a slash."""

    def __init__(self, output: str | os.PathLike[str], format: str | None = None) -> None:
        self.path, text = Path(output), os.fspath(output)
        self.each = text.endswith(("/", os.sep)) or (
            self.path.is_dir() and self.path.suffix.lower() not in TABLE_SUFFIXES
        )
        format = format and format.strip().lower().lstrip(".")
        if format is not None and format not in FORMATS:
            raise SettingsError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
        self.openface = format == "openface"
        self._suffix = FORMATS[format or "csv"]
        if not self.each:
            if not self.path.suffix:
                cause = f"must end in {', '.join(TABLE_SUFFIXES)}, or in / for a folder of tables"
                raise OutputError(self.path, f"a table's name {cause}")
            check_table_path(self.path)
            if format and self.path.suffix.lower() != self._suffix:
                raise OutputError(self.path, f"must end in {self._suffix} for that format")

    @property
    def anchor(self) -> Path:
        """The name after which the folder of parts is called."""
        return self.path / "mien" if self.each else self.path

    def tables(self, sources: Sequence[str], top: Path) -> dict[str, Path]:
        """Each source's own table; none if they share one."""
        if self.openface and not self.each and len(sources) > 1:
            cause = (
                f"OpenFace's table holds one input, not {len(sources)}; name a folder, as in out/"
            )
            raise OutputError(self.path, cause)
        if not self.each:
            return {}
        tables = table_for_each(self.path, sources, top, self._suffix)
        return dict(zip(sources, tables, strict=True))

    def write(
        self, path: Path, schema: pa.Schema, rows: Iterable[pa.RecordBatch], record: dict[str, Any]
    ) -> None:
        """Put one table in place."""
        if self.openface:
            fov = record["settings"]["fov"]
            rows = (openface.converted(batch, fov) for batch in rows)
            schema, record = openface.schema_for(schema), record | {"columns": "openface"}
        write_table(path, schema, rows, record)
