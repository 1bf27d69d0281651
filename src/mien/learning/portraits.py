"""The embeddings of the one person in a photo or a clip."""

import os
from typing import Any

import numpy as np

from mien.core.errors import InputError
from mien.identity.aligning import aligned_face, flaw_of, identity_window
from mien.identity.embedder import Embedder
from mien.identity.matching import SAME_WITHIN, distances
from mien.learning.usable_frames import SpoiltFileError, from_usable_frames
from mien.media.photo import as_rgb
from mien.pipeline.analyzer import Analyzer

_FRAMES_PER_CLIP, _FRAME_SECONDS = 12, 0.2
_AGREEING = 0.75
_PLAINLY_A_FACE = 0.999


class Portraits:
    """With `choosy`, a face that is too small, turned or blurred is refused."""

    def __init__(self, embedder: Embedder, choosy: bool, cropped: bool = False) -> None:
        self._embed, self._choosy = embedder, choosy
        self._whole = Analyzer(measure="", cropped=cropped)
        self._tight = Analyzer(measure="", cropped=True)

    def embeddings(self, source: Any) -> np.ndarray:
        """(n, d), from a path, an RGB array or a Pillow image."""
        if not isinstance(source, str | os.PathLike):
            return self._embedding(as_rgb(source), "the picture")[None]
        found = from_usable_frames(source, _FRAMES_PER_CLIP, _FRAME_SECONDS, self._embedding)
        rows = np.array(found)
        alike = np.array([distances(row, rows, self._embed) < SAME_WITHIN for row in rows])
        usual = alike[alike.sum(axis=1).argmax()]
        if usual.mean() < _AGREEING:
            raise InputError(source, "seems to show different people in turn")
        return rows[usual]

    def _embedding(self, image: np.ndarray, name: str | os.PathLike[str]) -> np.ndarray:
        faces = self._whole.process(image)
        if not faces:  # One face is expected here, and the detector can miss it in a tight crop.
            faces = self._tight.process(image)
            faces = faces[faces.confidence >= _PLAINLY_A_FACE]
        if len(faces) > 1:  # In a clip's other frames, either person could be the one left.
            raise SpoiltFileError(name, f"shows {len(faces)} faces; crop it to one person")
        if not faces:
            raise InputError(name, "shows no face")
        if not faces[0].fitted:
            raise InputError(name, "shows a face that is too side-on or hidden to measure")
        window = identity_window(faces.mesh[0])
        face = aligned_face(image, window)
        if self._choosy and (flaw := flaw_of(faces.mesh[0], window, face)):
            raise InputError(name, f"shows a face that is {flaw} to recognise")
        return self._embed(face)
