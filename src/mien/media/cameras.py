"""List cameras, and read pictures from one."""

import os
import sys
from collections.abc import Generator
from pathlib import Path

import cv2
import numpy as np

from mien.core.errors import InputError, SettingsError

# FaceOSC's size, to which patches scale their positions.
USUAL_SIZE = (640, 480)

# Each of OpenCV's backends numbers the cameras in its own way, so listing and reading share one.
_BACKEND = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)
_MOST_CAMERAS = 100  # OpenCV reads the hundreds of a number as a backend.


def list_cameras() -> dict[int, str]:
    """Each camera's name, by its number. None is switched on for this."""
    from cv2_enumerate_cameras import enumerate_cameras

    return dict(sorted((camera.index, camera.name) for camera in enumerate_cameras(_BACKEND)))


class Camera:
    """It is asked for pictures of `size`, and gives the nearest that it has."""

    recorded = False

    def __init__(self, number: int, size: tuple[int, int] = USUAL_SIZE) -> None:
        if not 0 <= number < _MOST_CAMERAS:
            raise SettingsError(f"a camera's number is from 0 to {_MOST_CAMERAS - 1}, not {number}")
        self.name = f"camera {number}"
        self._number = number
        self._size = size

    def pictures(self) -> Generator[tuple[np.ndarray, None], None, None]:
        """Switch the camera on, and give its pictures until it fails."""
        # OpenCV would print its own warnings at each try, and they name no cause.
        level = cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        capture = cv2.VideoCapture(self._number, _BACKEND)
        cv2.utils.logging.setLogLevel(level)
        try:
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
            if self._size[0] > USUAL_SIZE[0]:  # USB 2 is too slow for larger raw frames.
                capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            while (picture := capture.read()[1]) is not None:
                yield cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), None
        finally:
            capture.release()
        raise InputError(self.name, self._cause())

    def _cause(self) -> str:
        device = Path(f"/dev/video{self._number}")
        if device.exists() and not os.access(device, os.R_OK | os.W_OK):
            return f"you have no permission to use {device}; join the group that owns it"
        cameras = list_cameras()
        if self._number in cameras:
            return "gives no picture: another program is using it, or this one is denied access"
        others = ", ".join(f"{number} ({name})" for number, name in cameras.items())
        return f"is not connected; {f'there are: {others}' if others else 'no camera is'}"
