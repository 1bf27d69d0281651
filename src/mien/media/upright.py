"""Turn a decoder's pictures into upright, undistorted RGB."""

from typing import TYPE_CHECKING

import cv2
import numpy as np

from mien.media.limits import check_size

if TYPE_CHECKING:
    import av


class Upright:
    """For one reading of one stream. The first picture says how all are turned."""

    def __init__(self, stream: "av.VideoStream", name: str) -> None:
        from av.video.reformatter import VideoReformatter

        self._name = name
        self._aspect = float(stream.sample_aspect_ratio or 1)
        self._reformatter = VideoReformatter()
        self._orientation: tuple[bool, int | None] | None = None

    def __call__(self, picture: "av.VideoFrame") -> np.ndarray:
        # Pixels that are not square are stretched, never squeezed, so that no detail is lost.
        width = round(picture.width * max(self._aspect, 1))
        height = round(picture.height / min(self._aspect, 1))
        check_size(self._name, width, height)
        rgb = self._reformatter.reformat(picture, width, height, "rgb24", threads=1)
        image: np.ndarray = rgb.to_ndarray()
        self._orientation = transposed, flip = self._orientation or _orientation(picture)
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
