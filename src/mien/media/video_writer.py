"""Write a clip that keeps the timing and the sound of the video it was made from."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from mien.core.atomic import atomic_path
from mien.core.errors import OutputError, cause_of
from mien.media.decoder import open_container
from mien.media.video import BT709, Video

if TYPE_CHECKING:
    import av

WRITABLE_VIDEOS = (".mp4", ".mov", ".mkv", ".m4v")

_CLOCK = 90_000
# Sound that players take in all of those containers is copied, and other sound is encoded again.
_PORTABLE_SOUND = ("aac", "mp3")


@contextmanager
def write_video(
    path: Path,
    rate: Fraction,
    sound_from: Video | None = None,
    *,
    note: str | None = None,
    colours: tuple[int, int] = BT709,
) -> Iterator["VideoWriter"]:
    """Write an H.264 clip, which is put in place when the block ends without an error.

    `note` becomes its comment. None of the metadata of `sound_from` is carried over.
    """
    import av

    try:
        with (
            atomic_path(path) as draft,
            av.open(f"file:{draft}", "w", container_options={"movflags": "+faststart"}) as output,
            ExitStack() as stack,
        ):
            output.metadata.update({"comment": note} if note else {})
            source = stack.enter_context(open_container(sound_from.path)) if sound_from else None
            writer = VideoWriter(
                output, rate, source, sound_from.origin if sound_from else 0, colours
            )
            yield writer
            writer.finish()
    except av.FFmpegError as error:
        raise OutputError(path, f"cannot be written: {cause_of(error)}") from error


class VideoWriter:
    """Takes RGB frames with their times. The clip starts at the first one."""

    def __init__(
        self,
        output: "av.container.OutputContainer",
        rate: Fraction,
        source: "av.container.InputContainer | None",
        origin: Fraction | int,
        colours: tuple[int, int],
    ) -> None:
        self._output = output
        self._rate = rate
        self._colours = colours
        self._source = source
        self._origin = float(origin)
        # With B-frames, an MP4 whose last frames lie far apart would end before they are shown.
        options = {"crf": "20", "preset": "veryfast", "bf": "0"}
        self._stream = output.add_stream("libx264", rate, options)
        self._stream.time_base = self._stream.codec_context.time_base = Fraction(1, _CLOCK)
        self._sound: _Sound | None = None
        self._start: float | None = None
        self._tick = -1

    @property
    def has_sound(self) -> bool:
        """Whether a sound track is carried over, which is known from the first frame on."""
        return self._sound is not None

    def write(self, image: np.ndarray, time: float) -> None:
        """Add a frame, at a time in seconds from the first frame of the source."""
        import av

        if self._start is None:
            self._start = time
            self._begin(image)
        picture = av.VideoFrame.from_ndarray(self._fitted(image), "rgb24").reformat(
            format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
        )
        self._tick = max(round((time - self._start) * _CLOCK), self._tick + 1)
        picture.pts, picture.time_base = self._tick, Fraction(1, _CLOCK)
        self._mux(self._stream.encode(picture))
        if self._sound:
            self._sound.write_until(self._tick / _CLOCK)

    def finish(self) -> None:
        """Write what the encoders still hold."""
        self._mux(self._stream.encode())
        if self._sound:
            self._sound.write_until(self._tick / _CLOCK + 1 / self._rate)
            self._sound.finish()

    def _begin(self, image: np.ndarray) -> None:
        # H.264 as players know it needs even sides.
        self._stream.height, self._stream.width = (side + side % 2 for side in image.shape[:2])
        codec = self._stream.codec_context
        codec.colorspace, (codec.color_primaries, codec.color_trc) = 1, self._colours  # 1: BT.709.
        streams = self._source.streams.audio if self._source else ()
        if self._source and streams and streams[0].codec_context is not None:
            self._sound = _Sound(self._source, self._output, self._origin + (self._start or 0))

    def _fitted(self, image: np.ndarray) -> np.ndarray:
        """The picture at the clip's size, between black bars if its shape is another."""
        height, width = self._stream.height, self._stream.width
        if not (0 <= height - image.shape[0] <= 1 and 0 <= width - image.shape[1] <= 1):
            scale = min(height / image.shape[0], width / image.shape[1])
            size = [max(round(side * scale), 1) for side in image.shape[1::-1]]
            image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        if image.shape[:2] == (height, width):
            return image
        extra = height - image.shape[0], width - image.shape[1], 0
        return np.pad(image, [(side // 2, side - side // 2) for side in extra])

    def _mux(self, packets: list["av.Packet"]) -> None:
        for packet in packets:
            packet.duration = round(1 / (self._rate * (packet.time_base or 1)))
            self._output.mux(packet)


class _Sound:
    """Carries a source's first sound track over, from `start` on the source's clock."""

    def __init__(
        self,
        source: "av.container.InputContainer",
        output: "av.container.OutputContainer",
        start: float,
    ) -> None:
        track = source.streams.audio[0]
        self._output = output
        self._shift = round(start / float(track.time_base or 1))
        self._packets = source.demux(track)
        self._reached = -math.inf
        self._copied = track.codec_context.codec.canonical_name in _PORTABLE_SOUND
        self._stream: Any
        if self._copied:
            self._stream = output.add_stream_from_template(track)
        else:
            layout = "mono" if track.channels == 1 else "stereo"
            self._stream = output.add_stream("aac", 48_000, layout=layout)

    def write_until(self, time: float) -> None:
        import av

        while self._reached < time:
            try:
                packet = next(self._packets, None)
                if packet is None:
                    return
                pieces = self._take(packet)
            except av.FFmpegError:
                continue  # The picture's reader reports a damaged file.
            self._output.mux(pieces)

    def finish(self) -> None:
        if not self._copied:
            self._output.mux(self._stream.encode())

    def _take(self, packet: "av.Packet") -> list["av.Packet"]:
        if packet.pts is None or packet.time_base is None:
            return []
        packet.pts = packet.dts = packet.pts - self._shift
        begins = float(packet.pts * packet.time_base)
        ends = begins + float((packet.duration or 0) * packet.time_base)
        if ends <= max(self._reached, 0):
            return []
        self._reached = ends
        if not self._copied:
            return [piece for sound in packet.decode() for piece in self._stream.encode(sound)]
        packet.stream = self._stream
        return [packet]
