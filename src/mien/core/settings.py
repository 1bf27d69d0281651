"""The analyzer's settings. The library and every command take them from this one declaration."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from typing import Any

from mien.core.errors import SettingsError
from mien.core.schemes import SCHEMES

# For jobs that take the settings, but have no use for labels or names.
UNRECOGNISED = {"classifiers": None, "gallery": None, "reidentify": False, "embeddings": False}

_TRACKERS = ("mesh", "clm")


def _setting(
    default: Any, kind: type, about: str, placeholder: str | None = None, option: str | None = None
) -> Any:
    """The others say how a command line takes the value; `option` if not by the setting's name."""
    metadata = {"kind": kind, "about": about, "placeholder": placeholder, "option": option}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """How faces are looked at."""

    measure: str | Sequence[str] | None = _setting(
        None, str, "The measures to take, in place of the default ones.", "A,B"
    )
    landmarks: int | None = _setting(
        None, int, "Add landmark columns, in this scheme.", "66|68|478"
    )
    cropped: bool = _setting(False, bool, "Each picture is one face already.")
    tracker: str | Path = _setting(
        "mesh",
        str,
        "What fits landmarks. FILE is from `mien train-tracker`.",
        "mesh|clm|FILE",
    )
    detector: str = _setting("blaze", str, "What finds the faces.", "blaze|haar")
    mirror: bool = _setting(False, bool, "Flip each picture from left to right first.")
    smooth: bool = _setting(True, bool, "Smooth each face over time.")
    fov: float | None = _setting(
        None,
        float,
        "The camera's horizontal field of view. If not given, 60 across the longer side.",
        "DEGREES",
    )
    calibration: str | Path | None = _setting(
        None, str, "A person's resting face and gaze, from `mien calibrate`.", "FILE"
    )
    classifiers: Sequence[Any] | None = _setting(
        None, list[str], "Labels from `mien train`; there may be several.", "FILE", "classifier"
    )
    gallery: Any = _setting(None, str, "Name the people from `mien enroll`.", "FILE")
    reidentify: bool = _setting(False, bool, "Give someone who returns the id that they had.")
    embeddings: bool = _setting(False, bool, "Add each face's identity embedding to the table.")
    identity_model: str | Path | None = _setting(
        None, str, "Another ArcFace-style network: a file, a folder or a hub id.", "MODEL"
    )

    @property
    def recognises(self) -> bool:
        """Whether anything asks who a face is."""
        return self.gallery is not None or self.reidentify or self.embeddings

    @property
    def has_irises(self) -> bool:
        """Whether the tracker finds the whole mesh, and not only the 66 points."""
        return self.tracker == "mesh"

    @property
    def files(self) -> list[Path]:
        """The user's files that the settings name."""
        named = [self.calibration, self.gallery, self.identity_model, *(self.classifiers or ())]
        named += [self.tracker] * (self.tracker not in _TRACKERS)
        return [Path(one) for one in named if isinstance(one, str | os.PathLike)]

    def anywhere(self) -> "Settings":
        """The same, with paths that hold in any working folder."""

        def full(one: Any) -> Any:
            is_file = isinstance(one, str | os.PathLike) and Path(one).exists()
            return str(Path(one).absolute()) if is_file else one

        named = {
            name: full(getattr(self, name)) for name in ("calibration", "gallery", "identity_model")
        }
        tracker = self.tracker if self.tracker in _TRACKERS else full(self.tracker)
        classifiers = tuple(map(full, self.classifiers or ()))
        return replace(self, tracker=tracker, classifiers=classifiers, **named)

    def __post_init__(self) -> None:
        tracker, detector = (str(one).strip().lower() for one in (self.tracker, self.detector))
        if detector not in ("blaze", "haar"):
            raise SettingsError(f"detector must be blaze or haar, not {self.detector!r}")
        object.__setattr__(self, "detector", detector)
        if isinstance(self.tracker, str) and tracker in _TRACKERS:
            object.__setattr__(self, "tracker", tracker)
        elif not Path(str(self.tracker)).exists():
            raise SettingsError(f"tracker must be mesh, clm or a file, not {self.tracker!r}")
        if not isinstance(self.classifiers, list | tuple | None):
            object.__setattr__(self, "classifiers", [self.classifiers])
        if self.landmarks is not None and self.landmarks not in SCHEMES:
            raise SettingsError(f"landmarks must be 66, 68 or 478, not {self.landmarks!r}")
        if self.landmarks == 478 and not self.has_irises:
            raise SettingsError("only the mesh tracker finds 478 landmarks; choose 66 or 68")
        if self.fov is not None:
            if not (isinstance(self.fov, Real) and 1 <= self.fov <= 170):
                raise SettingsError(f"fov must be from 1 to 170 degrees, not {self.fov!r}")
            object.__setattr__(self, "fov", float(self.fov))
        if self.calibration is not None:
            object.__setattr__(self, "calibration", os.fspath(self.calibration))
        if self.measure is not None:
            text = self.measure if isinstance(self.measure, str) else ",".join(self.measure)
            names = text.lower().replace("-", "_").replace(",", " ").replace(";", " ").split()
            object.__setattr__(self, "measure", tuple(sorted(set(names))))
