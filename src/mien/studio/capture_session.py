"""The capture page's job: lead one participant after another through the labels."""

from functools import partial
from typing import Any

import numpy as np

from mien.core.errors import SettingsError
from mien.learning.extraction import Describer
from mien.pipeline.analyzer import Analyzer
from mien.studio.session import Session
from mien.workflows.capture import SHAPES, Capture
from mien.workflows.holds import Hold

_SECONDS_APART = 0.2
_PRACTICE_SAMPLES = 5


class CaptureSession(Session):
    """The keywords are `Analyzer`'s."""

    page = "capture.html"

    def __init__(self, capture: Capture, **settings: Any) -> None:
        super().__init__(Analyzer(**settings))
        self._capture = capture
        self._describer = Describer([], **settings)
        self._done = {id: capture.done(id) for id in capture.participants}
        self._practised: set[str] = set()
        # An interrupted capture opens on the participant whom it left unfinished.
        last = next(reversed(self._done), None)
        self._chosen = last if last and self._missing(last) else None
        self.commands |= {
            "add": lambda name: self._choose(capture.add(name)),
            "choose": self._choose,
            "remove": self._remove,
            "add sitting": lambda _: self._add_sitting(),
            "practise": lambda _: self._practise(),
            "capture": self._record,
        }

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "folder": str(self._capture.folder),
            "labels": self._capture.labels,
            "samples": self._capture.samples,
            "chosen": self._chosen,
            "participants": [
                {"id": id, "done": self._done[id], "practised": id in self._practised} | vars(one)
                for id, one in self._capture.participants.items()
            ],
        }

    def _missing(self, id: str) -> list[str]:
        return [label for label in self._capture.labels if label not in self._done[id]]

    def _choose(self, id: str) -> None:
        """With no id, nobody."""
        self.holds.clear()
        if id:
            self._done[id] = self._capture.done(id)
        self._chosen = id or None

    def _remove(self, id: str) -> None:
        self._capture.remove(id)
        self._choose("")
        self.tell(f"The pictures of {id} are deleted.")

    def _add_sitting(self) -> None:
        id = self._participant()
        self._capture.add_sitting(id)
        self._choose(id)

    def _participant(self) -> str:
        if self._chosen is None:
            raise SettingsError("add or choose a participant first")
        return self._chosen

    def _practise(self) -> None:
        id, labels = self._participant(), self._capture.labels

        def finish(label: str, images: list[np.ndarray]) -> str:
            if label != labels[-1]:
                return ""
            self._practised.add(id)
            return "That was the practice. Nothing of it was kept."

        self._lead("Practice", labels, _PRACTICE_SAMPLES, finish)

    def _record(self, only: str) -> None:
        """One label, or else all that are missing."""
        id = self._participant()
        if only and only not in self._capture.labels:
            raise SettingsError(f"no label is called {only!r:.80}")

        def finish(label: str, images: list[np.ndarray]) -> str:
            self._capture.store(id, label, images)
            self._done[id] = self._capture.done(id)
            return "" if self._missing(id) else f"Every label of {id} is saved."

        self._lead("Capture", [only] if only else self._missing(id), self._capture.samples, finish)

    def _lead(self, title: str, labels: list[str], samples: int, finish: Any) -> None:
        self.need_motion()
        holds = [
            Hold(
                label,
                SHAPES.get(label.lower(), "Hold it until the bar is full."),
                samples,
                _SECONDS_APART,
                self._checked,
                partial(finish, label),
                f"{title} {number} of {len(labels)}",
            )
            for number, label in enumerate(labels, 1)
        ]
        self.ask_for(*holds)

    def _checked(self, image: np.ndarray) -> np.ndarray:
        """Training will look at the picture on its own, without the frames before it."""
        self._describer.picture(image, "the picture")
        return image
