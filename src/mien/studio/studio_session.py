"""The main page's jobs: teach, enrol, record, send OSC, and alter the picture."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mien.core.errors import MienError, SettingsError
from mien.core.faces import Faces
from mien.identity.roster import tidy_name
from mien.outputs.streaming.osc import OscSink
from mien.pipeline.analyzer import Analyzer
from mien.studio.session import Session
from mien.workflows.guests import Guests
from mien.workflows.holds import Hold
from mien.workflows.lessons import REST, Lessons
from mien.workflows.live_effects import LiveEffects
from mien.workflows.material import mesh_analyzer
from mien.workflows.recorder import Recorder

_TEACHING = 20, 0.09  # Samples, and the seconds between them.
_ENROLLING = 5, 0.3
_RESTING_CUE = "Let your face rest, and move your head a little."
_GESTURE_CUE = "Hold it, and move your head a little."


class StudioSession(Session):
    """Its files go in `folder`, which is made for the first. The keywords are `Analyzer`'s.

    A `gallery` is a file, which need not exist yet.
    """

    page = "studio.html"

    def __init__(self, folder: Path, **settings: Any) -> None:
        file = settings.pop("gallery", None)
        model, cropped = settings.get("identity_model"), bool(settings.get("cropped"))
        self.guests = Guests(Path(file) if file else None, model, cropped)
        super().__init__(Analyzer(**settings, gallery=self.guests.gallery if file else None))
        self._folder, self._settings = folder, settings
        self._given = list(self.analyzer.settings.classifiers or ())
        self.lessons = Lessons(folder, set(self.analyzer.fields), **settings)
        self.recorder = Recorder(folder)
        self.effects = LiveEffects(mesh_analyzer(settings))
        for path in self.recorder.rescue():
            self.tell(f"A recording that was cut short is saved as {path}")
        self._osc: OscSink | None = None
        self._osc_address = ""
        self.commands |= {
            "teach": self._teach,
            "unteach": self._unteach,
            "enrol": self._enrol,
            "forget": self.guests.forget,
            "keep people": lambda _: self.guests.keep_in(self._gallery_file),
            "record": lambda _: self._record(),
            "stop recording": lambda _: self.end_of_source(),
            "osc": self._start_osc,
            "stop osc": lambda _: self._stop_osc(),
            "effect": lambda text: self.effects.choose(*text.partition(" ")[::2]),
            "take face": lambda _: self._take_face(),
        }

    def state(self) -> dict[str, Any]:
        lessons, recorder, effects = self.lessons, self.recorder, self.effects
        return super().state() | {
            "teaching": {
                "gestures": lessons.gestures,
                "rest": lessons.has_rest,
                "column": lessons.classifier and lessons.classifier.name,
                "path": str(lessons.file or self._folder),
                "file": lessons.file and lessons.file.name,
            },
            "people": {
                "names": self.guests.names,
                "path": str(self._gallery_file),
                "kept": self.guests.file is not None,
            },
            "recording": {
                "seconds": int(recorder.seconds) if recorder.is_running else None,
                "folder": str(self._folder),
                "tables": [(path.name, *extent) for path, extent in recorder.finished.items()],
            },
            "osc": self._osc and str(self._osc.address),
            "effect": {name: getattr(effects, name) for name in ("kind", "face", "gain", "style")}
            | {"taken": effects.taken is not None, "neutral": effects.neutral is not None},
        }

    def downloads(self) -> list[Path]:
        return [*filter(None, [self.lessons.file]), *self.recorder.finished]

    def use(self, faces: Faces) -> None:
        try:
            self.recorder.write(faces)
        except MienError:
            self.end_of_source()
            raise
        if self._osc:
            self._osc.write(faces)

    def altered(self, image: np.ndarray, faces: Faces) -> np.ndarray | None:
        return None if self.effects.kind == "none" else self.effects(image, faces)

    def end_of_source(self) -> None:
        if path := self.recorder.stop():
            self.tell(f"The recording is saved as {path}")

    def start_afresh(self) -> None:
        super().start_afresh()
        self.effects.restart()
        if self._osc:  # Closing tells the receiver that the faces have gone.
            self._start_osc(self._osc_address)

    def close(self) -> None:
        self._stop_osc()
        super().close()

    @property
    def _gallery_file(self) -> Path:
        return self.guests.file or self._folder / "people.gallery"

    def _need_no_recording(self) -> None:
        if self.recorder.is_running:
            raise SettingsError("stop the recording first: a table's columns cannot change")

    def _teach(self, text: str) -> None:
        self._need_no_recording()
        self.need_motion()
        label = self.lessons.label_for(text)
        labels = [label] if label == REST or self.lessons.has_rest else [REST, label]
        holds = [
            Hold(
                "Resting face" if one == REST else one,
                _RESTING_CUE if one == REST else _GESTURE_CUE,
                *_TEACHING,
                self.lessons.describe,
                partial(self._learn, one),
                f"Step {number} of {len(labels)}" if len(labels) > 1 else "Teach",
            )
            for number, one in enumerate(labels, 1)
        ]
        self.ask_for(*holds)

    def _learn(self, label: str, samples: list[np.ndarray]) -> str:
        self.lessons.learn(label, samples)
        self._use_lessons()
        if label == REST:
            return ""
        if self.lessons.classifier and label in self.lessons.classifier.resting_:
            return f"Learned “{label}”, but it is close to a resting face. A bolder one is surer."
        return f"Learned “{label}”. Try it."

    def _unteach(self, label: str) -> None:
        self._need_no_recording()
        self.lessons.drop(label)
        self._use_lessons()

    def _use_lessons(self) -> None:
        self.analyzer.teach(self._classifiers())
        self.lessons.save()

    def _classifiers(self) -> list[Any]:
        return self._given + ([self.lessons.classifier] if self.lessons.classifier else [])

    def _enrol(self, text: str) -> None:
        self._need_no_recording()
        name = tidy_name(text)
        if self.analyzer.settings.gallery is None:
            changes = {"gallery": self.guests.gallery, "classifiers": self._classifiers()}
            self.analyzer = Analyzer(**self._settings | changes)
            self.start_afresh()

        def finish(images: list[np.ndarray]) -> str:
            self.guests.enrol(name, images)
            return f"Enrolled {name}."

        hold = Hold(name, "Look at the camera.", *_ENROLLING, self.guests.checked, finish, "Enrol")
        self._hold_or_take(hold)

    def _take_face(self) -> None:
        def finish(images: list[np.ndarray]) -> str:
            return self.effects.take(images[0])

        self._hold_or_take(Hold("Resting face", "Look at the camera.", 1, 0, np.copy, finish))

    def _hold_or_take(self, hold: Hold) -> None:
        """A photo needs no countdown."""
        if self.playback and self.playback.is_still:
            self.tell(hold.finish([self.playback.next().image]))
        else:
            self.ask_for(hold)

    def _record(self) -> None:
        self.end_of_source()
        self.holds.clear()
        if self.playback:  # A file is recorded from its first frame to its last.
            self.playback.rewind()
            self.start_afresh()
        self.recorder.start(self.analyzer, self.playback.name if self.playback else "camera")

    def _start_osc(self, address: str) -> None:
        self._stop_osc()
        self._osc, self._osc_address = OscSink(address.strip() or None), address

    def _stop_osc(self) -> None:
        if self._osc:
            self._osc.close()
            self._osc = None
