"""The declaration of one thing that is known about a face, and the fields that every face has."""

from collections import namedtuple
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Field:
    """An attribute of `Faces` and `Face`, and its columns in the table.

    A field with no columns stays out of the table. If it is `named`, a face's values come as a
    named tuple, whose names are the columns without the field's own name in front. If it is
    `labelled`, the name of its largest value comes first, as `label` and in a column of text.
    If that label is `optional`, there is none where the values add up to less than a half. A
    `text` field holds one string or None for each face. `unit` is that of all the columns, or of
    each one.
    """

    name: str
    shape: tuple[int, ...]
    about: str
    columns: tuple[str, ...] = ()
    named: bool = False
    labelled: bool = False
    optional: bool = False
    text: bool = False
    unit: str | tuple[str, ...] = "normalized"

    @classmethod
    def of(cls, name: str, about: str, *columns: str, **others: Any) -> "Field":
        """A field of named numbers, one for each column."""
        return cls(name, (len(columns),), about, columns, named=True, **others)

    def empty(self, rows: int) -> np.ndarray:
        """Values for faces on which this was not measured."""
        if self.text:
            return np.full(rows, None, object)
        return np.full((rows, *self.shape), np.nan, np.float32)

    def present(self, row: np.ndarray) -> Any:
        """One face's values as users get them: a float, a named tuple or an array."""
        if self.labelled:
            return self._record(*self.labels(row[None]), *row.tolist())
        if self.named:
            return self._record(*row.tolist())
        return row if self.shape or self.text else float(row)

    def by_column(self, values: np.ndarray) -> np.ndarray:
        """Values (rows, *shape) as (columns, rows). Of points, every x comes before every y."""
        return values.T.reshape(len(self.columns), len(values))

    def labels(self, values: np.ndarray) -> list[str | None]:
        """The name of each row's largest value, or None where there is none."""
        fits = values.sum(axis=1) >= 0.5 if self.optional else np.isfinite(values[:, 0])
        rows = zip(values.argmax(axis=1).tolist(), fits.tolist(), strict=True)
        return [self.parts[largest] if measured else None for largest, measured in rows]

    @property
    def units(self) -> tuple[str, ...]:
        """Each column's unit."""
        return (self.unit,) * len(self.columns) if isinstance(self.unit, str) else self.unit

    @cached_property
    def parts(self) -> list[str]:
        """The names of the values."""
        return [column.removeprefix(f"{self.name}_") for column in self.columns]

    @cached_property
    def _record(self) -> Any:
        names = ["label"] * self.labelled + self.parts
        # A user's label may be any text, so a value can also be looked up as record["open mouth"].
        places = {name: place for place, name in enumerate(names)}

        def item(record: Any, key: Any) -> Any:
            return tuple.__getitem__(record, places[key] if isinstance(key, str) else key)

        title = "Taught" if self.optional else self.name.title().replace("_", "")
        plain: Any = namedtuple("Record", names, rename=True)  # type: ignore[misc]
        return type(title, (plain,), {"__getitem__": item, "__slots__": ()})

    def __getstate__(self) -> dict[str, Any]:
        """Leave out the generated class, so that results can pass between processes."""
        return {name: value for name, value in vars(self).items() if name != "_record"}


CONFIDENCE = Field(
    "confidence",
    (),
    "0 to 1. From 0.5 up the face is fitted; below, it is seen but has only its box.",
    ("confidence",),
)
BOX = Field.of(
    "box",
    "Pixels, around the landmarks.",
    *("box_left", "box_top", "box_right", "box_bottom"),
    unit="pixels",
)
MESH = Field("mesh", (478, 3), "All 478 points, in pixels.")
