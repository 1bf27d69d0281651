"""Give someone who returns the id that they had."""

from collections.abc import Collection

import numpy as np

from mien.identity.embedder import Embedder
from mien.identity.matching import distances, gallery_limit

_MOST_REMEMBERED = 1000


class Visitors:
    """The people seen in one source, by id. They are held in memory alone."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._pooled: dict[int, np.ndarray] = {}

    def remember(self, id: int, pooled: np.ndarray) -> None:
        """Keep how someone looks. Past the limit, whoever was seen longest ago is forgotten."""
        self._pooled.pop(id, None)
        self._pooled[id] = pooled
        if len(self._pooled) > _MOST_REMEMBERED:
            del self._pooled[next(iter(self._pooled))]

    def forget(self, id: int) -> None:
        """Drop an id that turned out to be someone else's."""
        self._pooled.pop(id, None)

    def recall(self, pooled: np.ndarray, own: int | None, present: Collection[int]) -> int | None:
        """The earlier id of a face, if it had one that nobody in view has now."""
        ids = [id for id in self._pooled if id not in present and (own is None or id < own)]
        if not ids:
            return None
        apart = distances(pooled, np.array([self._pooled[id] for id in ids]), self._embedder)
        return ids[apart.argmin()] if apart.min() < gallery_limit(len(ids)) else None
