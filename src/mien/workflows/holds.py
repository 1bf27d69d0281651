"""Count down, then gather samples of a face that is being held."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mien.core.errors import InputError
from mien.core.faces import Faces

COUNTDOWN_SECONDS = 3.0


@dataclass
class Hold:
    """It runs by the frames' own times, and takes only those with exactly one measurable face.

    `sample` makes a sample of a picture, or refuses it with an `InputError`. `finish` gets all
    `needed` of them, and says what came of it. A hold that is abandoned leaves no trace.
    """

    label: str
    cue: str
    needed: int
    seconds_apart: float
    sample: Callable[[np.ndarray], Any]
    finish: Callable[[list[Any]], str]
    step: str = ""
    countdown: float = COUNTDOWN_SECONDS
    samples: list[Any] = field(default_factory=list)
    _last_time: float = math.inf
    _wait: float = 0.0
    _obstacle: str = ""
    _refusal: str = ""

    @property
    def is_full(self) -> bool:
        return len(self.samples) >= self.needed

    def offer(self, image: np.ndarray, faces: Faces) -> None:
        """The next frame, and the faces that were found in it."""
        passed = max(faces.time - self._last_time, 0)  # A clip's time starts again as it loops.
        self._last_time = faces.time
        self.countdown = max(self.countdown - passed, 0)
        self._wait -= passed
        self._obstacle = _obstacle_in(faces)
        if not self._obstacle and max(self.countdown, self._wait) < 1e-6:
            self._wait, self._refusal = self.seconds_apart, ""
            try:
                self.samples.append(self.sample(image))
            except InputError as refusal:
                self._refusal = f"The picture {refusal.cause}"

    def progress(self) -> dict[str, Any]:
        """What to show the person, as plain data."""
        return {
            "label": self.label,
            "cue": self.cue,
            "step": self.step,
            "countdown": math.ceil(self.countdown - 1e-6),
            "have": len(self.samples),
            "needed": self.needed,
            "obstacle": self._obstacle or self._refusal,
        }


def _obstacle_in(faces: Faces) -> str:
    if len(faces) > 1:
        return f"{len(faces)} faces are in view; there must be one"
    if not faces:
        return "No face is in view"
    return "" if faces[0].fitted else "Turn towards the camera"
