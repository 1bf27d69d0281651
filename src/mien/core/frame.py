"""One picture, with its place in its source."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Frame:
    """`image` is upright RGB `uint8` (height, width, 3). `time` is in seconds from the start.

    A live frame has `captured`, the reading of `time.perf_counter` when it arrived.
    """

    image: np.ndarray
    time: float = 0.0
    index: int = 0
    source: str = ""
    captured: float | None = None

    @property
    def size(self) -> tuple[int, int]:
        """Width and height in pixels."""
        return self.image.shape[1], self.image.shape[0]
