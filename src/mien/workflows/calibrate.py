"""Take a person's resting face and lens-ward gaze from a photo or a span of a clip."""

import math
import os
from typing import Any

import numpy as np

from mien.core.errors import InputError, SettingsError
from mien.core.faces import Face
from mien.core.settings import UNRECOGNISED, Settings
from mien.geometry.crops import levelled
from mien.geometry.eyeball import from_gaze_angles, to_gaze_angles
from mien.measures.action_units import ACTION_UNITS
from mien.measures.blendshapes import BLENDSHAPES
from mien.measures.calibration import LARGEST_GAZE, Calibration
from mien.measures.expression import EXPRESSION, SMILE
from mien.media.inputs import open_media
from mien.pipeline.analyzer import Analyzer

_FIELDS = (EXPRESSION, SMILE, ACTION_UNITS, BLENDSHAPES)


def calibrate(
    source: str | os.PathLike[str],
    start: float | None = None,
    end: float | None = None,
    **settings: Any,
) -> Calibration:
    """The median of what the one face in `source` reads, so a blink or a word does no harm.

    The other keywords are those of `Analyzer`. Every measure is taken, whatever `measure` says.
    """
    if settings.get("calibration") is not None:
        raise SettingsError("a calibration is made from the face as it is, not from another one")
    has_eyes = Settings(**settings).has_irises
    measures = "pose,expression,action_units" + ",eyes,blendshapes" * has_eyes
    analyzer = Analyzer(**settings | UNRECOGNISED | {"measure": measures})
    fields = [field for field in _FIELDS if field.name in analyzer.fields]
    rows, gazes = [], []
    for frame, faces in analyzer.stream(open_media(source), start, end):
        fitted = [row for row, face in enumerate(faces) if face.fitted]
        if len(fitted) > 1:
            raise InputError(
                source,
                f"shows {len(fitted)} faces{f' at {frame.time:.2f} s' if frame.index else ''}; "
                "a calibration needs one person alone",
            )
        rows += [np.hstack([faces.values[field.name][row] for field in fields]) for row in fitted]
        gazes += [_level_gaze(faces[row]) for row in fitted if has_eyes]
    if not rows:
        raise InputError(source, "shows no face that can be measured")
    columns = (column for field in fields for column in field.columns)
    neutral = dict(zip(columns, np.median(rows, axis=0).tolist(), strict=True))
    return Calibration(neutral, _lensward(np.array(gazes)) if gazes else None)


def _level_gaze(face: Face) -> tuple[float, float]:
    """A person's own offset tilts with their head."""
    return to_gaze_angles(*levelled(*from_gaze_angles(*face.gaze), math.radians(face.pose.roll)))


def _lensward(gazes: np.ndarray) -> tuple[float, float] | None:
    """The median gaze, unless the eyes were mostly shut or on something else."""
    near = np.hypot(*gazes.T) <= LARGEST_GAZE
    if near.mean() <= 0.5:
        return None
    yaw, pitch = np.median(gazes[near], axis=0).tolist()
    return yaw, pitch
