"""A real OSC receiver on loopback, and frames with known faces to send to it."""

import socket
from contextlib import suppress
from dataclasses import replace

import numpy as np
from pythonosc.osc_bundle import OscBundle


class Receiver:
    def __init__(self, port=0):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", port))
        self.socket.settimeout(0.01)
        self.port = self.socket.getsockname()[1]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.socket.close()

    def bundles(self):
        """What has come since the last call: each message as its address, then its arguments."""
        datagrams = []
        with suppress(TimeoutError):
            while True:
                datagrams.append(self.socket.recv(65536))
        assert all(len(datagram) <= 1400 for datagram in datagrams)
        return [[(one.address, *one.params) for one in OscBundle(each)] for each in datagrams]

    def messages(self):
        return [message for bundle in self.bundles() for message in bundle]


def under(address, messages):
    return [message[1:] for message in messages if message[0] == address]


def at(faces, frame, **values):
    """The faces as that frame of a clip at 25 frames a second, with these values changed."""
    changed = {name: np.full_like(faces.values[name], value) for name, value in values.items()}
    return replace(faces, frame=frame, time=frame / 25, values=faces.values | changed)


def with_field(faces, field, values):
    fields = faces.fields | {field.name: field}
    return replace(faces, fields=fields, values=faces.values | {field.name: values})


def box_only(faces):
    unmeasured = {name: np.nan for name in faces.fields if name != "box"}
    return at(faces, faces.frame, **unmeasured | {"confidence": 0.3})
