"""Send faces over OSC: FaceOSC's messages for one person, and mien's own for everyone."""

from contextlib import AbstractContextManager

from mien.core.faces import Faces
from mien.core.schemes import SCHEMES
from mien.outputs.streaming.changes import Changes
from mien.outputs.streaming.faceosc import NOT_FOUND, face_messages
from mien.outputs.streaming.osc_packets import bundles
from mien.outputs.streaming.osc_signals import (
    change_message,
    frame_messages,
    measure_messages,
    presence_message,
)
from mien.outputs.streaming.seating import Seating
from mien.outputs.streaming.udp import UdpSender

PORT = 8338


class OscSink(AbstractContextManager["OscSink"]):
    """`address` is HOST:PORT, or only one of them; by default localhost:8338.

    With `raw`, FaceOSC's bundle also holds the 66 points.
    """

    def __init__(self, address: str | int | None = None, *, raw: bool = False) -> None:
        self._sender = UdpSender(address, PORT)
        self.address = self._sender.address
        self._raw = raw
        self._seating, self._changes = Seating(), Changes()

    def write(self, faces: Faces) -> None:
        """Send one frame's faces. FaceOSC's bundle leaves before the rest is worked out."""
        if (row := self._seating.fitted_row(faces)) is None:
            self._sender.send(bundles([NOT_FOUND]))
        else:
            self._sender.send(bundles(face_messages(faces.mesh[row, SCHEMES[66]], self._raw)))
        changes = map(change_message, self._changes.update(faces))
        self._sender.send(bundles([*frame_messages(faces), *changes, *measure_messages(faces)]))

    def close(self) -> None:
        """Tell the receiver that every face has gone."""
        changes = map(change_message, self._changes.finish())
        self._sender.send([*bundles([NOT_FOUND]), *bundles([presence_message([]), *changes])])
        self._sender.close()

    def __exit__(self, *error: object) -> None:
        self.close()
