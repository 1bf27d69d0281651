"""Teach gestures from live frames, one at a time, and keep their classifier's file up to date."""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from mien.classify.model import SUFFIX
from mien.core.atomic import writing
from mien.core.errors import SettingsError
from mien.identity.roster import tidy_name
from mien.learning.classifier import Classifier
from mien.learning.extraction import Describer
from mien.learning.methods import DEFAULT, method_named
from mien.learning.samples import Samples
from mien.pipeline.taught import check_names

REST = "rest"
MOST_GESTURES = 30


class Lessons:
    """The file goes in `folder`, under a name that is neither there yet nor among `taken`.

    The other keywords are `Analyzer`'s. Only numbers are kept of the pictures.
    """

    def __init__(self, folder: Path, taken: set[str], **settings: Any) -> None:
        self._folder, self._taken = folder, {name.casefold() for name in taken}
        self._features = method_named(DEFAULT, None).features
        self._describer = Describer([self._features], **settings)
        self._samples: dict[str, list[np.ndarray]] = {}
        self.classifier: Classifier | None = None
        self.file: Path | None = None

    @property
    def gestures(self) -> list[str]:
        """What has been taught, without the resting face."""
        return [label for label in self._samples if label != REST]

    @property
    def has_rest(self) -> bool:
        """Whether there is a resting face to tell the gestures from."""
        return REST in self._samples

    @property
    def destination(self) -> Path:
        """The classifier's file, or the one that it would get now."""
        names = (f"gestures{number if number > 1 else ''}" for number in count(1))
        paths = (self._folder / f"{name}{SUFFIX}" for name in names if name not in self._taken)
        return self.file or next(path for path in paths if not path.exists())

    def label_for(self, text: str) -> str:
        """A typed name as a label. In another letter case, it is still the same one."""
        label = tidy_name(text)
        label = {own.casefold(): own for own in (REST, *self._samples)}.get(label.casefold(), label)
        if label not in (REST, *self._samples) and len(self.gestures) >= MOST_GESTURES:
            raise SettingsError(f"the studio takes up to {MOST_GESTURES} gestures; use mien train")
        check_names([(self.destination.stem, [label])])
        return label

    def describe(self, image: np.ndarray) -> np.ndarray:
        """One sample, from a picture of one face."""
        return self._describer.picture(image, "the picture")[self._features.kind]

    def learn(self, label: str, samples: list[np.ndarray]) -> None:
        """Add a label, or replace what was known of it."""
        self._samples[label] = samples
        self._train()

    def drop(self, label: str) -> None:
        """Take a gesture out again."""
        if label not in self.gestures:
            raise SettingsError(f"no gesture is called {label!r:.80}")
        del self._samples[label]
        self._train()

    def save(self) -> None:
        """Write the file. It goes when the last gesture does."""
        if self.classifier:
            path = self.destination
            self.classifier.save(path)
            self.file = path
        elif self.file:
            with writing(self.file):
                self.file.unlink(missing_ok=True)
            self.file = None

    def _train(self) -> None:
        self.classifier = None
        if len(self._samples) > 1:
            rows = np.concatenate(list(self._samples.values()))
            labels = np.repeat(list(self._samples), list(map(len, self._samples.values())))
            unknown = np.full(len(labels), "")
            # A hold is one take, as a clip is: its frames are too alike to test each other.
            samples = Samples(
                {self._features.kind: rows}, labels, unknown, unknown, labels, labels, []
            )
            self.classifier = Classifier(name=self.destination.stem).fit_samples(samples)
