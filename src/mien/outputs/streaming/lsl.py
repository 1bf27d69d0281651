"""Send faces to Lab Streaming Layer: a stream of measures, and a stream of markers."""

import json
import socket
import time
import zlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from mien.core.errors import MienError, SettingsError, first_line
from mien.core.faces import Faces
from mien.core.fields import Field
from mien.core.version import __version__
from mien.outputs.streaming.changes import Change, Changes
from mien.outputs.streaming.lsl_privacy import PrivateOutlets, set_reach
from mien.outputs.streaming.seating import Seating

_MOST_FACES = 64
_LAST_WORD_SECONDS = 0.1  # An outlet drops what it has not sent when it is closed.


class LslSink(AbstractContextManager["LslSink"]):
    """The streams are `name` and `name`-events. The first opens with the first frame.

    It has channels for as many `faces`, and declares `rate` frames a second; 0 is irregular.
    Only this machine can find and read the streams, unless `network` is true.
    """

    def __init__(
        self, name: str = "mien", *, faces: int = 4, rate: float = 0.0, network: bool = False
    ) -> None:
        if not (name.strip() and name.isprintable()):
            raise SettingsError(f"a stream needs a name of plain letters, not {name!r:.80}")
        if not (isinstance(faces, int) and 1 <= faces <= _MOST_FACES):
            raise SettingsError(f"faces must be from 1 to {_MOST_FACES}, not {faces!r}")
        if not 0 <= rate <= 1000:
            raise SettingsError(f"rate must be from 0 to 1000 frames a second, not {rate!r}")
        self._lsl = _pylsl()
        set_reach(self._lsl, network)
        self.address = f"{name} on {'the network' if network else 'this machine'}"
        self._name, self._places, self._rate = name, faces, rate
        self._seating, self._changes = Seating(faces), Changes()
        self._fields: Mapping[str, Field] = {}
        self._people: dict[int, str | None] = {}
        self._stamp = self._time = 0.0
        self._measures: Any = None
        self._private = None if network else PrivateOutlets(self._lsl)
        try:
            self._markers = self._open(f"{name}-events", "Markers", [("event", "Marker", "json")])
        except MienError:
            if self._private:
                self._private.close()
            raise

    def write(self, faces: Faces) -> None:
        """Send one frame as one sample, stamped with its capture, or else with the present."""
        age = 0.0 if faces.captured is None else time.perf_counter() - faces.captured
        self._stamp, self._time = self._lsl.local_clock() - age, faces.time
        if faces.fields != self._fields:
            self._lay_out(faces.fields)
        self._sample[0, :2] = faces.frame, len(faces)
        places = self._sample[0, 2:].reshape(self._places, -1)
        for place, row in zip(places, self._seating.rows(faces), strict=True):
            if row is None:
                place[:] = np.nan
            else:
                place[0] = faces.ids[row]
                values = [faces.values[field.name][row].T.ravel() for field in self._numeric]
                place[1:] = np.concatenate(values)
        self._measures.push_chunk(self._sample, self._stamp)
        self._mark_changes(self._changes.update(faces))
        if "person" in faces.fields:
            self._mark_people(dict(zip(faces.ids.tolist(), faces.person, strict=True)))

    def close(self) -> None:
        """End the events, send a last sample with no face, and close the streams."""
        if self._markers is None:
            return
        self._mark_changes(self._changes.finish())
        if self._measures:
            self._sample[:], self._sample[0, 1] = np.nan, 0
            self._measures.push_chunk(self._sample, self._lsl.local_clock())
        if any(outlet and outlet.have_consumers() for outlet in (self._measures, self._markers)):
            time.sleep(_LAST_WORD_SECONDS)
        if self._private:
            self._private.close()
        self._measures = self._markers = None

    def __exit__(self, *error: object) -> None:
        self.close()

    def _lay_out(self, fields: Mapping[str, Field]) -> None:
        """A stream's channels are fixed, so other fields begin another stream."""
        self._numeric = [field for field in fields.values() if field.columns and not field.text]
        own = [("face", "face", "id")] + [
            (column, field.name, unit)
            for field in self._numeric
            for column, unit in zip(field.columns, field.units, strict=True)
        ]
        channels = [("frame", "frame", "count"), ("faces", "frame", "count"), *own]
        for place in range(2, self._places + 1):
            channels += [(f"{label}#{place}", kind, unit) for label, kind, unit in own]
        self._sample = np.empty((1, len(channels)), np.float32)
        self._measures = self._open(self._name, "Face", channels)
        self._fields = fields

    def _open(self, name: str, kind: str, channels: list[tuple[str, str, str]]) -> Any:
        # A recorder goes on with a stream of the same id, so that must have the same channels.
        source_id = f"{name}@{socket.gethostname()}-{zlib.crc32(ascii(channels).encode()):08x}"
        rate, form = (0, "string") if kind == "Markers" else (self._rate, "float32")
        info = self._lsl.StreamInfo(name, kind, len(channels), rate, form, source_id)
        listed = info.desc().append_child("channels")
        for channel in channels:
            entry = listed.append_child("channel")
            for key, text in zip(("label", "type", "unit"), channel, strict=True):
                entry.append_child_value(key, text)
        about = info.desc().append_child("acquisition")
        about.append_child_value("model", "mien").append_child_value("version", __version__)
        return self._private.open(info) if self._private else self._lsl.StreamOutlet(info)

    def _mark_changes(self, changes: list[Change]) -> None:
        for kind, face, at, event in changes:
            named = {"event": event.event} if event else {}
            self._mark({"kind": kind, "face": face} | named, max(self._time - at, 0))

    def _mark_people(self, people: dict[int, str | None]) -> None:
        for face, person in people.items():
            if person != self._people.get(face):
                self._mark({"kind": "person", "face": face, "person": person}, 0)
        self._people = people

    def _mark(self, marker: dict[str, Any], seconds_ago: float) -> None:
        self._markers.push_sample([json.dumps(marker)], self._stamp - seconds_ago)


def _pylsl() -> Any:
    try:
        import pylsl
    except ImportError as error:
        raise MienError("Lab Streaming Layer needs an extra: pip install 'mien[lsl]'") from error
    except RuntimeError as error:
        raise MienError(f"pylsl cannot load liblsl: {first_line(error)}") from error
    return pylsl
