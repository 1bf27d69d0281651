"""Decode a video file's pictures as far as that is possible, and notice damage."""

import os
from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from mien.core.errors import InputError, cause_of
from mien.core.helpers import cores
from mien.media.limits import check_size

if TYPE_CHECKING:
    import av

# FFmpeg would also read text as video, and playlists that point at other files and hosts.
_CONTAINERS = (
    "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,flv,ogg,gif,mxf,dv,nut,rm,"
    "h264,hevc,m4v,mjpeg,jpeg_pipe,ivf,yuv4mpegpipe"
)
# In these, each packet is one frame and has its time, so frames can be counted without decoding.
_COUNTABLE = ("mov", "matroska")
# These store their packets one after another, with little between.
_IN_ORDER = ("matroska", "flv", "asf")
_HOLE_BYTES = 4096
# Below this size, decoding is quicker than fitting, and more threads only get in its way.
_PIXELS_FOR_THREADS = 1280 * 720


def open_container(path: str | os.PathLike[str]) -> "av.container.InputContainer":
    """Open a local file, even one whose name looks like an address."""
    import av

    try:
        return av.open(
            f"file:{os.fspath(path)}",
            metadata_errors="replace",
            container_options={"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"},
        )
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(path, f"cannot be read: {cause_of(error)}") from error
    except av.FFmpegError as error:
        cause = "not a photo or video that mien reads, or too damaged to open"
        raise InputError(path, cause if Path(path).stat().st_size else "is empty") from error


def picture_stream(container: "av.container.InputContainer") -> "av.VideoStream | None":
    """The first stream of moving pictures, which cover art is not."""
    from av.stream import Disposition

    streams = container.streams.video
    return next((one for one in streams if not one.disposition & Disposition.attached_pic), None)


class Decoder:
    """`index` numbers the last picture given. `damaged` is set by each fault; readers clear it."""

    def __init__(self, container: "av.container.InputContainer", path: str) -> None:
        stream = picture_stream(container)
        if stream is None or stream.codec_context is None:
            raise InputError(path, "holds no video that mien can decode")
        check_size(path, stream.width, stream.height)
        large = stream.width * stream.height > _PIXELS_FOR_THREADS
        stream.codec_context.thread_count = min(cores(), 4) if large else 1
        stream.thread_type = "AUTO"
        self.stream = stream
        self.index = -1
        self.damaged = False
        self._container = container
        self._kind = container.format.name.split(",")[0]
        self._packet_count = 0
        self._reached = 0.0
        self._bytes_reached = 0
        self._hole_seconds = 4.5 / float(stream.guessed_rate or 25)
        self._uncounted_times: list[int] = []

    def pictures(self, skip_to: Fraction | None = None) -> Iterator["av.VideoFrame"]:
        """The pictures in order. Some that come before the time `skip_to` may be left out."""
        import av

        packets = self._packets()
        if skip_to is not None and self._kind in _COUNTABLE:
            packets = self._from_key_frame(packets, skip_to)
        for packet in chain(packets, [None]):
            try:
                pictures = self.stream.decode(packet)
            except av.FFmpegError:
                self.damaged = True
                continue
            for picture in pictures:
                self.index += 1
                if self._uncounted_times and picture.pts is not None:
                    self.index = sum(time < picture.pts for time in self._uncounted_times)
                    self._uncounted_times = []
                self.damaged |= picture.is_corrupt
                yield picture

    def time_of(self, picture: "av.VideoFrame") -> Fraction | None:
        """A picture's time on the file's own clock, if it has one."""
        # AVI stores only the order of decoding, so the times that FFmpeg guesses come shuffled.
        stamp = picture.dts if self._kind == "avi" else picture.pts
        return None if stamp is None else stamp * (self.stream.time_base or Fraction(1))

    def ended_early(self, frame_seconds: float) -> bool:
        """Whether the file, read to its end, was shorter than its header says."""
        stated = (self._container.duration or 0) / 1e6
        if self._kind in ("mov", "avi") and self.stream.frames:
            if self._packet_count >= self.stream.frames:
                return False
            if self._kind == "avi":  # FFmpeg shortens its duration to suit a cut-off file.
                stated = float(self.stream.frames * (self.stream.time_base or 0))
            return self._reached < stated - 1.5 * frame_seconds
        # Where no length is stated, a large part of the file that gave no packet tells.
        size = self._container.size or 0
        unread = size - self._bytes_reached
        if self._bytes_reached and unread > max(size / 10, _HOLE_BYTES * 2):
            return True
        return self._reached < stated - max(0.25, 2 * frame_seconds)

    def _packets(self) -> Iterator["av.Packet"]:
        import av

        try:
            for packet in self._container.demux():
                if not packet.size:
                    continue
                if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                    ends = (stamp + (packet.duration or 0)) * float(packet.time_base or 0)
                    self._pass(packet, ends)
                if packet.stream is self.stream:
                    self._packet_count += 1
                    self.damaged |= packet.is_corrupt
                    yield packet
        except av.FFmpegError:
            self.damaged = True

    def _pass(self, packet: "av.Packet", ends: float) -> None:
        """Demuxers skip damage without a word. Then both bytes and time are missing."""
        if packet.pos is not None:
            skipped = packet.pos - self._bytes_reached if self._bytes_reached else 0
            if self._kind in _IN_ORDER and skipped > _HOLE_BYTES:
                self.damaged |= ends - self._reached > self._hole_seconds
            self._bytes_reached = max(self._bytes_reached, packet.pos + packet.size)
        self._reached = max(self._reached, ends)

    def _from_key_frame(
        self, packets: Iterator["av.Packet"], time: Fraction
    ) -> Iterator["av.Packet"]:
        """Pass over the packets before the last key frame up to `time`, and note their times."""
        stamp = time / (self.stream.time_base or 1)
        times = self._uncounted_times
        since_key_frame: list[av.Packet] = []
        for packet in packets:
            if packet.pts is not None and not packet.is_discard:
                times.append(packet.pts)
            if packet.is_keyframe and packet.pts is not None:
                if packet.pts > stamp:
                    since_key_frame.append(packet)
                    break
                since_key_frame.clear()
            since_key_frame.append(packet)
        yield from since_key_frame
        yield from packets
