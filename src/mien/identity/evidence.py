"""What is known of who one track is, and when to look again."""

import math

import cv2
import numpy as np

from mien.geometry.crops import Square
from mien.identity.aligning import aligned_face, flaw_of, identity_window
from mien.identity.embedder import Embedder
from mien.identity.matching import distances, gallery_limit

_SOON_SECONDS, _LATER_SECONDS = 0.2, 3.0
_FIRST_LOOKS = 3
_GAP_SECONDS = 0.5
_OWN_WITHIN = gallery_limit(1)
_SAME_LOOK = 0.32

# A glimpse is cheap enough for every frame. One that changes far more than usual is a break.
_GLIMPSE_SIZE = 16
_LEAST_BREAK, _SURE_BREAK = 0.03, 0.15
_BREAK_OVER_USUAL = 6


class Evidence:
    """`pooled` sums the track's embeddings, and is not to be trusted while in `doubt`.

    It starts again after each break, so that a name never rests on the looks of whoever was there
    before.
    """

    def __init__(self, embedder: Embedder) -> None:
        self.pooled: np.ndarray | None = None
        self.whole: np.ndarray | None = None  # Across breaks.
        self.doubt = False
        self.seen_at = -math.inf
        self._embed = embedder
        self._looks = 0
        self._looked_at = -math.inf
        self._glimpse: np.ndarray | None = None
        self._usual_change = 0.0
        self._stranger: np.ndarray | None = None

    def step(self, image: np.ndarray, time: float, mesh: np.ndarray) -> tuple[bool, bool]:
        """Take a frame. Gives whether `pooled` changed, and whether it is now another person's."""
        gap, self.seen_at = time - self.seen_at, time
        self.doubt |= gap > _GAP_SECONDS
        if np.isnan(mesh[0, 0]):
            return False, False
        window = identity_window(mesh)
        broken = self._breaks(_glimpse_of(image, window))
        wait = _SOON_SECONDS if self.doubt or self._looks < _FIRST_LOOKS else _LATER_SECONDS
        self.doubt |= broken
        if time - self._looked_at < (_SOON_SECONDS if broken else wait):
            return False, False
        face = aligned_face(image, window)
        if flaw_of(mesh, window, face):
            return False, False
        self._looked_at = time
        return self._weigh(self._embed(face))

    def _breaks(self, glimpse: np.ndarray) -> bool:
        before, self._glimpse = self._glimpse, glimpse
        change = 0.0 if before is None else float(1 - before @ glimpse)
        limit = min(max(self._usual_change * _BREAK_OVER_USUAL, _LEAST_BREAK), _SURE_BREAK)
        self._usual_change += (min(change, limit) - self._usual_change) / 4
        return change > limit

    def _weigh(self, embedding: np.ndarray) -> tuple[bool, bool]:
        stranger, self._stranger = self._stranger, None
        if self.whole is None or distances(embedding, self.whole, self._embed) < _OWN_WITHIN:
            self.whole = embedding if self.whole is None else self.whole + embedding
            if self.pooled is None or self.doubt:
                self.pooled, self._looks = embedding, 1 if self.pooled is None else _FIRST_LOOKS - 1
            else:
                self.pooled, self._looks = self.pooled + embedding, self._looks + 1
            self.doubt = False
            return True, False
        # A hand over the face gives an odd look too, but seldom the same one twice.
        if stranger is None or distances(embedding, stranger, self._embed) > _SAME_LOOK:
            self._stranger, self.doubt = embedding, True
            return False, False
        self.pooled = self.whole = stranger + embedding
        self._looks, self.doubt = 2, False
        return True, True


def _glimpse_of(image: np.ndarray, window: Square) -> np.ndarray:
    matrix = window._replace(side=window.side * 0.8).matrix(2 * _GLIMPSE_SIZE)
    samples = cv2.warpAffine(image, matrix, (2 * _GLIMPSE_SIZE,) * 2, flags=cv2.WARP_INVERSE_MAP)
    grey = cv2.resize(samples, (_GLIMPSE_SIZE,) * 2)[..., 1].ravel().astype(float)
    grey -= grey.sum() / len(grey)
    return grey / math.sqrt(grey @ grey + 1)
