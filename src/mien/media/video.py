"""Read videos as upright, undistorted frames with their own timestamps."""

import math
import os
from collections.abc import Iterator
from fractions import Fraction

from mien.core.errors import InputError
from mien.core.frame import Frame
from mien.media.decoder import Decoder, open_container
from mien.media.upright import Upright

BT709 = (1, 1)

_WIDE_PRIMARIES = (9, 12)  # BT.2020, as in HDR, and Display P3.
_SLACK = 1e-6


class Video:
    """A video file. `origin` is its first frame's time on the file's own clock.

    `colours` are FFmpeg's numbers for its primaries and its transfer curve.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        with open_container(path) as container:
            decoder = Decoder(container, self.path)
            self.rate = Fraction(decoder.stream.guessed_rate or decoder.stream.average_rate or 25)
            self.duration = (container.duration or 0) / 1e6
            first = next(decoder.pictures(), None)
            if first is None:
                raise InputError(path, "the video is damaged: no frame can be decoded")
            codec = decoder.stream.codec_context
            wide = codec.color_primaries in _WIDE_PRIMARIES
            self.colours = (codec.color_primaries, codec.color_trc) if wide else BT709
            self.origin = decoder.time_of(first) or Fraction(0)

    def frames(self, start: float = 0.0, end: float = math.inf) -> Iterator[Frame]:
        """Every frame from `start` up to but not at `end`, numbered from the file's first.

        A damaged file gives the frames that can be read, and then raises `InputError`.
        """
        step = 1 / self.rate
        time, shift = -step, self.origin
        damaged_at = None
        given = 0
        with open_container(self.path) as container:
            decoder = Decoder(container, self.path)
            upright = Upright(decoder.stream, self.path)
            for picture in decoder.pictures(self.origin + Fraction(start) if start else None):
                stamp = decoder.time_of(picture)
                if stamp is not None and stamp - shift < time - step:
                    shift = stamp - time - step  # Joined recordings start their clock again.
                time = time + step if stamp is None else max(stamp - shift, time, Fraction(0))
                seconds = float(time)
                if seconds >= end - _SLACK:
                    break
                if seconds >= start - _SLACK:
                    if decoder.damaged and damaged_at is None:
                        damaged_at = seconds
                    given += 1
                    yield Frame(upright(picture), seconds, decoder.index, self.path)
                decoder.damaged = False
            else:
                if decoder.ended_early(float(step)) or (decoder.damaged and damaged_at is None):
                    raise InputError(
                        self.path, f"the video is cut off or damaged after {float(time):.2f} s"
                    )
        if damaged_at is not None:
            raise InputError(self.path, f"the video is damaged at {damaged_at:.2f} s")
        if not given:
            cause = f"has no frame in the span asked for; it lasts {self.duration:.2f} s"
            raise InputError(self.path, cause)
