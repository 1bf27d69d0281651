"""Datagrams to one address, sent without ever waiting or failing."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress

from mien.core.errors import SettingsError, cause_of

_FORMS = (
    r"(?P<host>)(?P<port>\d+)",
    r"\[(?P<host>[^\]\s]+)\](?:\s*:\s*(?P<port>\d+))?",
    r"(?P<host>[\w.-]*)(?:(?:\s*:\s*|\s+)(?P<port>\d+))?",
    r"(?P<host>[\da-f]*:[\da-f]*:[\da-f:.]*)(?P<port>)",
)
_LONGEST_ADDRESS = 270


def parse_address(address: str | int | None, default_port: int) -> tuple[str, int]:
    """The host and port of HOST:PORT, HOST, PORT or [IPv6]:PORT. No host means this machine."""
    text = "" if address is None else str(address).strip().lower()
    usable = type(address) is not bool and len(text) <= _LONGEST_ADDRESS
    match = usable and next(filter(None, (re.fullmatch(form, text) for form in _FORMS)), None)
    if not match or not _is_host(match["host"]):
        raise SettingsError(
            f"{address!r:.80} is no address; give HOST:PORT, such as 127.0.0.1:{default_port}, "
            "or only the host or the port"
        )
    port = int(match["port"] or default_port)
    if not 0 < port < 2**16:
        raise SettingsError(f"a port must be from 1 to 65535, not {port}")
    return match["host"] or "localhost", port


def _is_host(host: str) -> bool:
    """The system would read a slip such as 192.168.1 as some other machine's address."""
    if ":" in host or re.fullmatch(r"[\d.-]+", host):
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return False
    return True


class UdpSender:
    """The host's name is looked up once, here, since a look-up can take seconds."""

    def __init__(self, address: str | int | None, default_port: int) -> None:
        host, port = parse_address(address, default_port)
        self.address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
            # Most OSC programs listen on IPv4 alone.
            family, _, _, _, target = min(found, key=lambda one: one[0] != socket.AF_INET)
            self._socket = socket.socket(family, socket.SOCK_DGRAM)
        except (OSError, UnicodeError) as error:
            raise SettingsError(f"cannot send to {host}: {cause_of(error)}") from error
        self._target = target
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self._socket.setblocking(False)

    def send(self, datagrams: Iterable[bytes]) -> None:
        """What the network cannot take now is dropped: the next frame replaces it."""
        for datagram in datagrams:
            with suppress(OSError):
                self._socket.sendto(datagram, self._target)

    def close(self) -> None:
        self._socket.close()
