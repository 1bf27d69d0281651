"""What the settings ask of recognition."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from mien.core.errors import SettingsError
from mien.core.settings import Settings
from mien.identity.aligning import SIZE
from mien.identity.embedder import embedder_named
from mien.identity.recogniser import PERSON, PERSON_DISTANCE, Recogniser, embedding_field
from mien.identity.roster import Roster


@dataclass
class _Stored:
    roster: Roster
    max_distance: float | None = None


class Recognition:
    """Making one loads the identity network, and fetches it the first time."""

    def __init__(self, settings: Settings) -> None:
        gallery, model = settings.gallery, settings.identity_model
        is_file = isinstance(gallery, str | os.PathLike)
        self._gallery: Any = _Stored(Roster.load(gallery)) if is_file else gallery
        if gallery is not None and not hasattr(self._gallery, "roster"):
            raise SettingsError(f"expected a Gallery or its file, not {type(gallery).__name__}")
        own = getattr(gallery, "embedder", None)
        self._embedder = own if own and model is None else embedder_named(model)
        fields = []
        if gallery is not None:
            self._gallery.roster.check_model(self._embedder, gallery if is_file else "the gallery")
            fields += [PERSON, PERSON_DISTANCE]
        size = len(self._embedder(np.full((SIZE, SIZE, 3), 128, np.uint8)))
        fields += [embedding_field(size)] * settings.embeddings
        self.fields = {field.name: field for field in fields}
        self._lasting = settings.reidentify or gallery is not None

    def recogniser(self) -> Recogniser:
        """A new one, for one source."""
        return Recogniser(self._embedder, self._gallery, self.fields, self._lasting)

    def describe(self) -> dict[str, Any]:
        """What stands for the gallery and the network among the settings."""
        gallery = self._gallery
        return {
            "identity_model": {"name": self._embedder.name, "sha256": self._embedder.sha256},
            "gallery": gallery and gallery.roster.describe() | {"limit": gallery.max_distance},
        }
