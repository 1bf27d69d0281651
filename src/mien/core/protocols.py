"""What a stage and a sink must offer."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from mien.core.faces import Faces
from mien.core.fields import Field
from mien.core.frame import Frame


@dataclass(frozen=True)
class Batch:
    """Fitted faces from consecutive frames of one source. Everything has a row for each face."""

    frames: list[Frame]
    ids: list[int]
    values: dict[str, np.ndarray]


class Stage(Protocol):
    """A step that adds fields to faces. One instance serves one source, in order of time.

    A face's result must not depend on what else is in its batch, to the last bit.
    """

    @property
    def needs(self) -> tuple[str, ...]:
        """The names of the fields that `run` reads."""

    @property
    def adds(self) -> tuple[Field, ...]:
        """The fields that `run` gives."""

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        """The added fields' values, by name. The batch is never empty."""


class Sink(Protocol):
    """Takes each frame's faces, in order."""

    def write(self, faces: Faces) -> None:
        """Take one frame's faces."""
