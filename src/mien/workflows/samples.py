"""A photo and a clip made from the two portraits that mien ships."""

import math
from fractions import Fraction
from functools import cache
from importlib.resources import as_file, files
from pathlib import Path

import cv2
import numpy as np

from mien.media.photo import read_photo, write_photo
from mien.media.video_writer import write_video

PORTRAITS = ("collins", "hopper")

_RATE = 25
_SECONDS = 5


@cache
def portrait(name: str) -> np.ndarray:
    """One of `PORTRAITS`, 400 pixels square, with the face near the centre."""
    with as_file(files("mien") / "samples" / f"{name}.jpg") as path:
        return read_photo(path)


def paste(
    canvas: np.ndarray, picture: np.ndarray, x: float, y: float, width: float, tilt: float = 0.0
) -> None:
    """Lay a picture on a canvas, centred on (x, y) and tilted clockwise by `tilt` degrees."""
    scale = width / picture.shape[1]
    if scale < 0.7:
        picture = cv2.GaussianBlur(picture, (0, 0), 0.35 / scale)
    centre = (picture.shape[1] - 1) / 2, (picture.shape[0] - 1) / 2
    matrix = cv2.getRotationMatrix2D(centre, -tilt, scale)
    matrix[:, 2] += (x - 0.5 - centre[0], y - 0.5 - centre[1])
    size = canvas.shape[1], canvas.shape[0]
    cv2.warpAffine(picture, matrix, size, canvas, borderMode=cv2.BORDER_TRANSPARENT)


def write_sample_photo(path: Path) -> None:
    """The two portraits side by side."""
    write_photo(path, np.hstack([portrait(name) for name in PORTRAITS]))


def write_sample_clip(path: Path) -> None:
    """The portraits drift, tilt and change places, one passing behind the other."""
    with write_video(path, Fraction(_RATE)) as clip:
        for index in range(_RATE * _SECONDS):
            phase = index / (_RATE * _SECONDS)
            canvas = np.full((540, 960, 3), (34, 38, 48), np.uint8)
            swing, sway = 270 * math.cos(math.pi * phase), math.sin(math.tau * phase)
            paste(canvas, portrait("hopper"), 480 + swing, 260, 300, -12 * sway)
            paste(canvas, portrait("collins"), 480 - swing, 285, 340 + 30 * sway, 9 * sway)
            clip.write(canvas, index / _RATE)
