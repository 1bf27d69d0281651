"""Swap or amplify the faces in a photo or a clip."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.errors import InputError, SettingsError
from mien.core.faces import Faces
from mien.effects.amplify import Amplify, check_gain
from mien.effects.head import heads_in
from mien.effects.swap import Swap
from mien.media.inputs import Photo, open_media
from mien.pipeline.analyzer import Analyzer
from mien.workflows.altering import Altered, Progress, alter, open_to_alter
from mien.workflows.material import Source, check_outputs, mesh_analyzer, one_face


def swap(
    face: Source,
    target: Source,
    output: Source,
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> Altered:
    """Everyone in `target` wears the face in the photo `face`. Other keywords are `Analyzer`'s."""
    check_outputs([Path(output)], [face], settings)
    media, analyzer = open_to_alter(target, Path(output)), mesh_analyzer(settings)
    effect = Swap(*one_face(face, analyzer))
    note = "Altered with mien: the faces were replaced with another."
    return _apply(effect, target, isinstance(media, Photo), output, analyzer, note, progress)


def amplify(
    source: Source,
    output: Source,
    gain: float,
    *,
    neutral: Source | None = None,
    neutral_start: float | None = None,
    neutral_end: float | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Altered:
    """Scale how faces differ from a neutral one by `gain`. Other keywords are `Analyzer`'s.

    `neutral` is a photo or clip of the person at rest. A start or an end, in seconds, takes a span
    of it, or else of `source`. With none of the three, faces are set against the mean face.
    """
    check_gain(gain)
    if settings.get("calibration") is not None:
        raise SettingsError("a calibration holds no shape; give the resting face as the neutral")
    if neutral is None and (neutral_start, neutral_end) != (None, None):
        neutral = source
    check_outputs([Path(output)], [neutral or source], settings)
    media, analyzer = open_to_alter(source, Path(output)), mesh_analyzer(settings)
    rest = None if neutral is None else neutral_of(neutral, analyzer, neutral_start, neutral_end)
    what = "the faces' shapes were" if neutral is None else "an expression was"
    note = f"Altered with mien: {what} amplified with a gain of {gain:g}."
    effect = Amplify(gain, rest)
    return _apply(effect, source, isinstance(media, Photo), output, analyzer, note, progress)


def neutral_of(
    source: Source, analyzer: Analyzer, start: float | None = None, end: float | None = None
) -> np.ndarray:
    """The median shape (468, 3) of the one person in a photo or a span of a clip, for `Amplify`."""
    media, surfaces = open_media(source), []
    if isinstance(media, Photo) and (start, end) != (None, None):
        raise InputError(source, "is a photo, so it has no span of time to take the neutral from")
    for _, faces in analyzer.stream(media, start, end):
        heads = heads_in(faces).values()
        if len(heads) > 1:
            raise InputError(source, f"shows {len(heads)} faces; a neutral needs one person alone")
        surfaces += [head.surface.astype(np.float32) for head in heads]
    if not surfaces:
        raise InputError(source, "shows no face to take the neutral from")
    return np.median(surfaces, axis=0)


def _apply(
    effect: Swap | Amplify,
    source: Source,
    is_photo: bool,
    output: Source,
    analyzer: Analyzer,
    note: str,
    progress: Progress | None,
) -> Altered:
    """As `alter`, but a face counts only if the effect showed on it."""

    def checked(image: np.ndarray, faces: Faces) -> np.ndarray:
        result = effect(image, faces)
        if is_photo and faces and not effect.presence.frames:
            raise InputError(source, "no face in it is clear enough to alter")
        return result

    done = alter(source, output, checked, analyzer, note=note, progress=progress)
    return replace(done, frames_with_face=effect.presence.frames)
