"""A whole table in memory."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas
    import pyarrow


class Recording:
    """The rows of one source.

    `metadata` holds the version, models and settings. `problem` says why a damaged video was read
    only in part, and is None for a whole one.
    """

    def __init__(
        self, table: "pyarrow.Table", metadata: dict[str, Any], problem: str | None = None
    ) -> None:
        self._table = table
        self.metadata = metadata
        self.problem = problem

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __repr__(self) -> str:
        return f"<Recording of {len(self)} rows and {self._table.num_columns} columns>"

    def to_arrow(self) -> "pyarrow.Table":
        """The table, for Arrow, Polars or DuckDB."""
        return self._table

    def to_pandas(self) -> "pandas.DataFrame":
        """The table as a plain DataFrame, with NaN where nothing was measured."""
        return self._table.to_pandas()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.csv`, `.parquet` or `.jsonl` file, as `mien analyze` does."""
        from mien.outputs.tables import write_table

        write_table(Path(path), self._table.schema, self._table.to_batches(), self.metadata)
