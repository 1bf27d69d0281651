"""Read pictures from a network stream."""

import re
from collections.abc import Generator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from mien.core.errors import InputError, SettingsError, cause_of
from mien.media.decoder import picture_stream
from mien.media.limits import check_size

if TYPE_CHECKING:
    import av

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "srt", "udp", "tcp", "rtp")
_ADDRESS = re.compile(r"([a-z][a-z0-9+.-]+)://(?:.*@)?([^?#]*).*", re.IGNORECASE | re.DOTALL)
_PATIENCE_SECONDS = 5.0
_OPTIONS = {
    # Without `file`, a playlist cannot point at this machine's own videos.
    "protocol_whitelist": ",".join((*_SCHEMES, "tls", "crypto", "httpproxy")),
    "analyzeduration": "500000",  # Microseconds. FFmpeg would look for five seconds first.
    "tls_verify": "1",
}


def is_stream(source: object) -> bool:
    """Whether this is an address, such as rtsp://host/path, rather than a file's path."""
    return isinstance(source, str) and _ADDRESS.fullmatch(source.strip()) is not None


class Stream:
    """`name` is the address without its password and query, which tables and messages show."""

    def __init__(self, address: str) -> None:
        parts = _ADDRESS.fullmatch(address.strip())
        if parts is None or (scheme := parts[1].lower()) not in _SCHEMES:
            raise SettingsError(f"a stream's address must begin with one of {', '.join(_SCHEMES)}")
        self.name = f"{scheme}://{parts[2]}"
        self._address = scheme + parts[0][len(scheme) :]

    def pictures(self) -> Generator[tuple[np.ndarray, float | None], None, None]:
        """Connect, and give the pictures. Those that come ahead of their time have it with them."""
        import av

        try:
            with av.open(
                self._address,
                options=_OPTIONS,
                timeout=_PATIENCE_SECONDS,
                metadata_errors="replace",
            ) as container:
                recorded = bool(container.duration)
                early = recorded or container.format.name in ("hls", "dash")
                for image, time in self._decoded(container):
                    yield image, time if early else None
        except av.FFmpegError as error:
            # The original error shows the whole address, with its password.
            silent = isinstance(error, av.ExitError | TimeoutError)
            cause = f"nothing came for {_PATIENCE_SECONDS:g} s" if silent else cause_of(error)
            raise InputError(self.name, f"cannot be read: {cause}") from None
        if not recorded:
            raise InputError(self.name, "the stream has ended")

    def _decoded(
        self, container: "av.container.InputContainer"
    ) -> Generator[tuple[np.ndarray, float | None], None, None]:
        import av
        from av.video.reformatter import VideoReformatter

        stream, reformatter = picture_stream(container), VideoReformatter()
        if stream is None:
            raise InputError(self.name, "holds no video")
        check_size(self.name, stream.width, stream.height)
        for packet in container.demux(stream):
            with suppress(av.InvalidDataError):  # Packets get lost; a key frame mends that.
                for picture in stream.decode(packet):
                    rgb = reformatter.reformat(picture, format="rgb24", threads=1)
                    yield np.ascontiguousarray(rgb.to_ndarray()), picture.time
