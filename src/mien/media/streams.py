"""Read pictures from a network stream."""

import re
import time
from collections.abc import Generator
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import numpy as np

from mien.core.errors import InputError, SettingsError, cause_of
from mien.media.decoder import picture_stream
from mien.media.limits import check_size
from mien.media.upright import Upright

if TYPE_CHECKING:
    import av

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "srt", "udp", "tcp", "rtp")
_ADDRESS = re.compile(r"\s*[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_PATIENCE_SECONDS = 5.0
_KEY_FRAME_SECONDS = 15.0  # Until a key frame comes, there are packets but no picture.
_MISSING_SECONDS = 0.5
_OPTIONS = {
    # Without `file`, a playlist cannot point at this machine's own videos.
    "protocol_whitelist": ",".join((*_SCHEMES, "tls", "crypto", "httpproxy")),
    "analyzeduration": "500000",  # Microseconds. FFmpeg would look for five seconds first.
    "tls_verify": "1",
}


def is_stream(source: object) -> bool:
    """Whether this is an address, such as rtsp://host/path, rather than a file's path."""
    return isinstance(source, str) and _ADDRESS.match(source) is not None


class Stream:
    """`name` is the address without its password and query, which tables and messages show."""

    recorded = False  # Known once it is connected.

    def __init__(self, address: str) -> None:
        try:
            parts = urlsplit(address.strip())
            parts.port  # noqa: B018 - it fails if a password spills out of its place
        except ValueError:
            fix = "in a password, write / as %2F, ? as %3F, # as %23 and [ as %5B"
            raise SettingsError(f"the stream's address is malformed; {fix}") from None
        if parts.scheme not in _SCHEMES:
            raise SettingsError(f"a stream's address must begin with one of {', '.join(_SCHEMES)}")
        self.name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._address = parts.scheme + address.strip()[len(parts.scheme) :]

    def pictures(self) -> Generator[tuple[np.ndarray, float | None], None, None]:
        """Connect, and give the pictures. Those that come ahead of their time have it with them."""
        import av

        try:
            with av.open(
                self._address,
                "r",
                None,
                _OPTIONS,
                timeout=_PATIENCE_SECONDS,
                metadata_errors="replace",
            ) as container:
                seconds = (container.duration or 0) / 1e6
                has_length = (container.size or 0) > 0 and not _listed(container)
                self.recorded = seconds > 0 or has_length
                first, reached = None, 0.0
                for image, at in self._decoded(container):
                    first = at if first is None else first
                    reached = (at or 0) - (first or 0)
                    yield image, reached if self.recorded or _listed(container) else None
        except av.FFmpegError as error:
            # The original error shows the whole address, with its password.
            silent = isinstance(error, av.ExitError | TimeoutError)
            cause = f"nothing came for {_PATIENCE_SECONDS:g} s" if silent else cause_of(error)
            raise InputError(self.name, f"cannot be read: {cause}") from None
        if not self.recorded:
            raise InputError(self.name, "the stream has ended")
        if reached < seconds - max(_MISSING_SECONDS, seconds / 100):
            raise InputError(self.name, f"the video is cut off or damaged after {reached:.2f} s")

    def _decoded(
        self, container: "av.container.InputContainer"
    ) -> Generator[tuple[np.ndarray, float | None], None, None]:
        import av

        if (stream := picture_stream(container)) is None:
            raise InputError(self.name, "holds no video")
        check_size(self.name, stream.width, stream.height)
        upright, since = Upright(stream, self.name), time.monotonic()
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):  # Packets get lost; a key frame mends that.
                for picture in stream.decode(packet):
                    yield upright(picture), picture.time
                    since = time.monotonic()
            if time.monotonic() - since > _KEY_FRAME_SECONDS:
                raise InputError(self.name, "sends nothing that can be decoded")


def _listed(container: "av.container.InputContainer") -> bool:
    """Whether the stream is a playlist, whose pieces each come all at once."""
    return container.format.name in ("hls", "dash")
