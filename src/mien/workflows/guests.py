"""The people who enrol from live frames. They reach a disk only when that is asked for."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.errors import InputError, SettingsError
from mien.learning.gallery import Gallery
from mien.learning.portraits import Portraits


class Guests:
    """With a `file`, every change is saved to it at once.

    The identity network is loaded, and perhaps fetched, when `gallery` is first used.
    """

    def __init__(self, file: Path | None, identity_model: Any, cropped: bool) -> None:
        self.file = file
        self._options = {"identity_model": identity_model, "cropped": cropped}

    @cached_property
    def gallery(self) -> Gallery:
        """What an `Analyzer` takes."""
        return Gallery(self.file, **self._options)

    @property
    def names(self) -> list[str]:
        """Everyone who is enrolled."""
        return self.gallery.names if "gallery" in vars(self) else []

    def checked(self, image: np.ndarray) -> np.ndarray:
        """The picture, unless it raises the `InputError` that `enrol` would for its quality."""
        self._portraits.embeddings(image)
        return image

    def enrol(self, name: str, images: list[np.ndarray]) -> None:
        """Add one person's pictures."""
        try:
            self.gallery.enroll(name, *images)
        except InputError as refusal:
            raise SettingsError(f"the picture {refusal.cause}") from refusal
        self._save()

    def forget(self, name: str) -> None:
        """Remove someone, from the file too."""
        self.gallery.forget(name)
        self._save()

    def keep_in(self, file: Path) -> None:
        """Add everyone to a gallery's file, now and from now on."""
        try:
            self.gallery.save(file)
        finally:  # It may have been saved without somebody.
            self.file = self.gallery.path

    @cached_property
    def _portraits(self) -> Portraits:
        return Portraits(self.gallery.embedder, choosy=True, cropped=self._options["cropped"])

    def _save(self) -> None:
        if self.file:
            self.gallery.save()
