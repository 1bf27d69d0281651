"""What is known of who one track is, and when to look again."""

import math

import cv2
import numpy as np

from mien.geometry.crops import Square
from mien.identity.aligning import aligned_face, flaw_of, identity_window
from mien.identity.embedder import Embedder
from mien.identity.matching import SAME_WITHIN, distances

_SOON_SECONDS, _LATER_SECONDS = 0.2, 3.0
_FIRST_LOOKS = 3
_GAP_SECONDS = 0.5
_OTHER_BEYOND = 0.8

# A glimpse is cheap enough for every frame. Between two frames of one face it changes little.
_GLIMPSE_SIZE = 16
_UNBROKEN = 0.85


class Evidence:
    """`pooled` is the sum of the track's embeddings. It is not to be trusted while in `doubt`."""

    def __init__(self, embedder: Embedder) -> None:
        self.pooled: np.ndarray | None = None
        self.doubt = False
        self.seen_at = -math.inf
        self._embed = embedder
        self._looks = 0
        self._looked_at = -math.inf
        self._glimpse: np.ndarray | None = None
        self._stranger: np.ndarray | None = None

    def step(self, image: np.ndarray, time: float, mesh: np.ndarray) -> tuple[bool, bool]:
        """Take a frame. Gives whether `pooled` changed, and whether it is now another person's."""
        gap, self.seen_at = time - self.seen_at, time
        self.doubt |= gap > _GAP_SECONDS
        if np.isnan(mesh[0, 0]):
            return False, False
        window = identity_window(mesh)
        before, self._glimpse = self._glimpse, _glimpse_of(image, window)
        self.doubt |= before is not None and before @ self._glimpse < _UNBROKEN
        pressing = self.doubt or self._looks < _FIRST_LOOKS
        if time - self._looked_at < (_SOON_SECONDS if pressing else _LATER_SECONDS):
            return False, False
        face = aligned_face(image, window)
        if flaw_of(mesh, window, face):
            return False, False
        self._looked_at = time
        return self._weigh(self._embed(face))

    def _weigh(self, embedding: np.ndarray) -> tuple[bool, bool]:
        stranger, self._stranger = self._stranger, None
        if self.pooled is None:
            self.pooled = np.zeros_like(embedding)
        elif (distance := distances(embedding, self.pooled, self._embed)) > SAME_WITHIN:
            self.doubt = True
            if distance < _OTHER_BEYOND:
                return False, False
            # A hand over the face gives an odd look too, but seldom the same one twice.
            if stranger is None or distances(embedding, stranger, self._embed) > SAME_WITHIN / 2:
                self._stranger = embedding
                return False, False
            self.pooled, self._looks, self.doubt = stranger + embedding, 2, False
            return True, True
        self.pooled, self._looks, self.doubt = self.pooled + embedding, self._looks + 1, False
        return True, False


def _glimpse_of(image: np.ndarray, window: Square) -> np.ndarray:
    matrix = window._replace(side=window.side * 0.8).matrix(2 * _GLIMPSE_SIZE)
    samples = cv2.warpAffine(image, matrix, (2 * _GLIMPSE_SIZE,) * 2, flags=cv2.WARP_INVERSE_MAP)
    grey = cv2.resize(samples, (_GLIMPSE_SIZE,) * 2)[..., 1].ravel().astype(float)
    grey -= grey.sum() / len(grey)
    return grey / math.sqrt(grey @ grey + 1)
