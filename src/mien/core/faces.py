"""The result for one frame, and a view of one face in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, overload

import numpy as np

from mien.core.fields import Field


@dataclass(frozen=True, eq=False, repr=False)
class Faces:
    """The faces of one frame, in order of id.

    Each field is an attribute: an array with a row for each face, such as `faces.pose` (n, 6).
    Iterating or indexing with a number gives a `Face`; a slice or a mask gives fewer `Faces`.
    """

    source: str
    frame: int
    time: float
    size: tuple[int, int]
    ids: np.ndarray
    fields: Mapping[str, Field]
    values: Mapping[str, np.ndarray]
    captured: float | None = None  # As on `Frame`.

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator["Face"]:
        return (Face(self, row) for row in range(len(self)))

    @overload
    def __getitem__(self, rows: int) -> "Face": ...
    @overload
    def __getitem__(self, rows: slice | list[int] | np.ndarray) -> "Faces": ...
    def __getitem__(self, rows: int | slice | list[int] | np.ndarray) -> "Face | Faces":
        if isinstance(rows, int | np.integer):
            if not -len(self) <= rows < len(self):
                raise IndexError(f"no face at index {rows}: this frame has {len(self)}")
            return Face(self, int(rows))
        values = {name: value[rows] for name, value in self.values.items()}
        return replace(self, ids=self.ids[rows], values=values)

    def __getattr__(self, name: str) -> np.ndarray:
        values = vars(self).get("values", {})
        if name not in values:
            raise AttributeError(f"{name!r} was not measured; there are: {', '.join(values)}")
        return values[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.fields]

    def __repr__(self) -> str:
        return f"<Faces {self.ids.tolist()} in frame {self.frame} at {self.time:.3f} s>"


class Face:
    """One row of `Faces`. Each field is an attribute, such as `face.pose.yaw`."""

    def __init__(self, faces: Faces, row: int) -> None:
        self._faces = faces
        self._row = row

    @property
    def id(self) -> int:
        """The track's id, from 0 in each source."""
        return int(self._faces.ids[self._row])

    @property
    def fitted(self) -> bool:
        """False for a face that has only its box, such as one too side-on for the mesh."""
        return bool(np.isfinite(self.mesh[0, 0]))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        values = self._faces.__getattr__(name)
        return self._faces.fields[name].present(values[self._row])

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._faces.fields]

    def __repr__(self) -> str:
        return f"<Face {self.id} at ({', '.join(f'{side:.0f}' for side in self.box)})>"
