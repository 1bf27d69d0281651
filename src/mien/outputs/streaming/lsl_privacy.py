"""Keep Lab Streaming Layer's outlets on this machine, which liblsl's settings cannot do alone.

With its scope set to the machine, liblsl still serves data on every interface to anyone who
connects. And of several outlets, only one hears a recorder's search.
"""

import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from mien.core.errors import MienError, SettingsError

_LOOPBACK, _SEARCH_PORT = "127.0.0.1", 16571
_SETTINGS = f"""
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
MachineAddresses = {{}}
[lab]
KnownPeers = {{{_LOOPBACK}}}
[log]
level = -3
"""
_chosen: set[bool] = set()


def set_reach(pylsl: Any, network: bool) -> None:
    """liblsl reads its settings once in a process. For the network, they are the lab's own."""
    if not network and sys.platform != "linux":
        raise SettingsError(
            "on this system, LSL cannot be kept from other machines; to stream all the same, "
            "give --lsl-network (in Python, network=True)"
        )
    if _chosen - {network}:
        raise SettingsError("LSL's reach is set once in a program; restart it to change `network`")
    _chosen.add(network)
    if not network:
        pylsl.set_config_content(_SETTINGS)


class PrivateOutlets:
    """Opens outlets that only this machine can reach, and passes each search on to all of them."""

    def __init__(self, pylsl: Any) -> None:
        self._pylsl = pylsl
        self._service_ports: dict[str, int] = {}
        self._searches = socket.socket(type=socket.SOCK_DGRAM)
        self._searches.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            self._searches.bind((_LOOPBACK, _SEARCH_PORT))
        except OSError as error:
            self._searches.close()
            raise MienError(f"cannot use LSL's port {_SEARCH_PORT}: {error.strerror}") from error
        self._relay = threading.Thread(target=self._pass_on, name="mien-lsl", daemon=True)
        self._open = True
        self._relay.start()

    def open(self, info: Any) -> Any:
        """An outlet. One that cannot be tied to the loopback interface is not given."""
        before = _sockets()
        outlet = self._pylsl.StreamOutlet(info)
        described = ElementTree.fromstring(outlet.get_info().as_xml())
        ports = {one.tag: int(one.text or 0) for one in described if one.tag.endswith("_port")}
        own = {*ports.values(), _SEARCH_PORT} - {0}
        try:
            tied = {_tie(number, own) for number, _ in _sockets() - before}
        except OSError as error:
            raise MienError(f"cannot keep LSL on this machine: {error.strerror}") from error
        if ports["v4data_port"] not in tied:
            raise MienError("cannot keep LSL on this machine: its socket was not found")
        self._service_ports[info.type()] = ports["v4service_port"]
        return outlet

    def close(self) -> None:
        self._open = False
        with suppress(OSError):  # It wakes the thread, though it complains of having no peer.
            self._searches.shutdown(socket.SHUT_RD)
        self._relay.join()
        self._searches.close()

    def _pass_on(self) -> None:
        """A search names the port for its answers, so those go straight back."""
        while self._open:
            with suppress(OSError):
                if search := self._searches.recv(65536):
                    for port in list(self._service_ports.values()):
                        self._searches.sendto(search, (_LOOPBACK, port))


def _sockets() -> set[tuple[int, int]]:
    """This process's sockets, by descriptor and inode."""
    found = set()
    for entry in Path("/proc/self/fd").iterdir():
        with suppress(OSError):  # Closed in the meantime.
            if entry.is_socket():
                found.add((int(entry.name), entry.stat().st_ino))
    return found


def _tie(descriptor: int, ports: set[int]) -> int | None:
    """Tie a socket to the loopback interface if it has one of the ports, and give that port."""
    try:
        copy = socket.socket(fileno=os.dup(descriptor))
    except OSError:  # Another thread's, which has closed it.
        return None
    with copy:
        if copy.family not in (socket.AF_INET, socket.AF_INET6):
            return None
        if (port := copy.getsockname()[1]) not in ports:
            return None
        copy.setsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, b"lo")
        return port
