"""OSC messages and bundles as bytes.

A frame has dozens of messages, and python-osc's builders take longer over them than a frame can
spare. Here, the parts that do not change are encoded once.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from pythonosc.parsing.osc_types import IMMEDIATELY, write_date, write_string

LARGEST_DATAGRAM = 1400  # With its headers, it fits one Ethernet frame.
_LONGEST_TEXT = 600  # Bytes. Two texts fit in a datagram.
_BUNDLE = write_string("#bundle") + write_date(IMMEDIATELY)
_SIZE = struct.Struct(">i")


@lru_cache(maxsize=4096)
def _text(text: str) -> bytes:
    cut = text.replace("\0", "").encode(errors="replace")[:_LONGEST_TEXT]
    return write_string(cut.decode(errors="ignore"))


class Message:
    """An address and its argument types, of `i`, `f` and `s`. Calling it gives the bytes."""

    def __init__(self, address: str, types: str = "") -> None:
        self._head = write_string(address) + write_string(f",{types}")
        self._types = types
        self._numbers = None if "s" in types else struct.Struct(f">{types}")

    def __call__(self, *values: float | str) -> bytes:
        if self._numbers:
            return self._head + self._numbers.pack(*values)
        return self._head + b"".join(map(_argument, self._types, values))


def _argument(kind: str, value: float | str) -> bytes:
    return _text(value) if isinstance(value, str) else struct.pack(f">{kind}", value)


@cache
def numbers(address: str, integers: int, floats: int) -> Message:
    """The message with that many integers, and then floats."""
    return Message(address, "i" * integers + "f" * floats)


def bundles(messages: Iterable[bytes]) -> Iterator[bytes]:
    """The messages in order, in as few bundles as will each pass as one datagram."""
    parts, size = [_BUNDLE], len(_BUNDLE)
    for message in messages:
        length = len(message)
        if size + _SIZE.size + length > LARGEST_DATAGRAM:
            yield b"".join(parts)
            parts, size = [_BUNDLE], len(_BUNDLE)
        parts += _SIZE.pack(length), message
        size += _SIZE.size + length
    yield b"".join(parts)
