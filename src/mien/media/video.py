"""Read videos as upright, undistorted frames with their own timestamps."""

import math
import os
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

import cv2
import numpy as np

from mien.core.errors import InputError
from mien.core.frame import Frame
from mien.media.decoder import Decoder, open_container
from mien.media.limits import check_size

if TYPE_CHECKING:
    import av

_SLACK = 1e-6


class Video:
    """A video file. `origin` is its first frame's time on the file's own clock."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        with open_container(path) as container:
            decoder = Decoder(container, self.path)
            self.rate = Fraction(decoder.stream.guessed_rate or decoder.stream.average_rate or 25)
            self.duration = (container.duration or 0) / 1e6
            self._aspect = float(decoder.stream.sample_aspect_ratio or 1)
            first = next(decoder.pictures(), None)
            if first is None:
                raise InputError(path, "the video is damaged: no frame can be decoded")
            self.origin = decoder.time_of(first) or Fraction(0)
        self._orientation = _orientation(first)

    def frames(self, start: float = 0.0, end: float = math.inf) -> Iterator[Frame]:
        """Every frame from `start` up to but not at `end`, numbered from the file's first.

        A damaged file gives the frames that can be read, and then raises `InputError`.
        """
        from av.video.reformatter import VideoReformatter

        reformatter = VideoReformatter()
        step = 1 / self.rate
        time, shift = -step, self.origin
        damaged_at = None
        given = 0
        with open_container(self.path) as container:
            decoder = Decoder(container, self.path)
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
                    size = self._square_pixels(picture.width, picture.height)
                    rgb = reformatter.reformat(picture, *size, "rgb24", threads=1)
                    yield Frame(self._upright(rgb.to_ndarray()), seconds, decoder.index, self.path)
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

    def _square_pixels(self, width: int, height: int) -> tuple[int, int]:
        """Other pixels are stretched, never squeezed, so that no detail is lost."""
        size = round(width * max(self._aspect, 1)), round(height / min(self._aspect, 1))
        check_size(self.path, *size)
        return size

    def _upright(self, image: np.ndarray) -> np.ndarray:
        transposed, flip = self._orientation
        if transposed:
            image = cv2.transpose(image)
        return np.ascontiguousarray(image) if flip is None else cv2.flip(image, flip)


def _orientation(picture: "av.VideoFrame") -> tuple[bool, int | None]:
    """Whether to transpose a frame, and then how to flip it, as its display matrix says."""
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, None
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    transposed = abs(b) > abs(a)
    x, y = (c, b) if transposed else (a, d)
    return transposed, {(True, False): 1, (False, True): 0, (True, True): -1}.get((x < 0, y < 0))
