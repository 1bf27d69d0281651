"""The effect that a live picture is shown with, which can change between two frames."""

import cv2
import numpy as np

from mien.core.errors import SettingsError
from mien.core.faces import Faces
from mien.effects.amplify import Amplify, check_gain
from mien.effects.anonymize import DEFAULT_STYLE, Anonymizer, style_named
from mien.effects.effect import Effect
from mien.effects.head import Head
from mien.effects.swap import Swap
from mien.pipeline.analyzer import Analyzer
from mien.workflows.samples import PORTRAITS, portrait

KINDS = ("none", "swap", "amplify", "anonymize")
TAKEN = "taken"


class LiveEffects:
    """`face` is one of the shipped portraits, or `TAKEN`. What is taken stays in memory."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self.kind, self.face, self.gain, self.style = "none", PORTRAITS[0], 2.0, DEFAULT_STYLE
        self.neutral: np.ndarray | None = None
        self.taken: tuple[np.ndarray, np.ndarray] | None = None
        self._effect: Effect | None = None

    def choose(self, kind: str, option: str = "") -> None:
        """`option` is the face to wear, the gain or the style."""
        if kind not in KINDS:
            raise SettingsError(f"there is no effect {kind!r:.40}")
        if option and kind == "swap":
            if option not in (*PORTRAITS, *[TAKEN] * bool(self.taken)):
                raise SettingsError(f"there is no face {option!r:.40} to wear")
            self.face = option
        elif option and kind == "amplify":
            try:
                check_gain(gain := float(option))
            except ValueError as error:
                raise SettingsError(f"the gain cannot be {option!r:.40}") from error
            self.gain = gain
        elif option and kind == "anonymize":
            self.style = style_named(option)
        self.kind = kind
        self.restart()

    def take(self, image: np.ndarray) -> str:
        """Keep a picture's face, as the neutral to amplify from, or else as the one to wear."""
        image, mesh = self._with_mesh(image)
        self.restart()
        if self.kind == "amplify":
            self.neutral = Head.of(mesh).surface
            return "Expressions now count from that face."
        self.taken, self.face = (image, mesh), TAKEN
        return "Everyone now wears that face."

    def restart(self) -> None:
        """The next frame does not follow the last."""
        self._effect = None

    def __call__(self, image: np.ndarray, faces: Faces) -> np.ndarray:
        """An altered copy of the frame. The kind must not be "none"."""
        self._effect = self._effect or self._made()
        return self._flipped(self._effect(self._flipped(image), faces))

    def _made(self) -> Effect:
        if self.kind == "amplify":
            return Amplify(self.gain, self.neutral)
        if self.kind == "anonymize":
            return Anonymizer(self.style)
        if self.taken and self.face == TAKEN:
            return Swap(*self.taken)
        return Swap(*self._with_mesh(portrait(self.face)))

    def _with_mesh(self, image: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        faces = self._analyzer.process(image)
        if len(faces) != 1 or not faces[0].fitted:
            raise SettingsError("one face must be in view, turned towards the camera")
        return self._flipped(image), faces.mesh[0]

    def _flipped(self, image: np.ndarray) -> np.ndarray:
        """With `mirror`, the points are those of the flipped picture."""
        return cv2.flip(image, 1) if self._analyzer.settings.mirror else image
