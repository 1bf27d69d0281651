"""Watch whole frames for new faces and for cuts, beside the tracker."""

import math
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import numpy as np

from mien.core.frame import Frame
from mien.core.helpers import beside
from mien.tracking.looks import is_cut, scene_of
from mien.tracking.roles import Detection, Detector

# A newcomer waits less than a third of a second.
_LONGEST_WAIT = 0.33
# Frames further apart than this have too little in common to share a search or a look.
NEXT_FRAME_SECONDS = 0.11


class Report(NamedTuple):
    """Whether a frame follows a cut, and the search that serves it, if one does."""

    cut: bool
    search: Future[list[Detection]] | None


class Lookout:
    """Goes by pictures and timestamps alone, so results do not depend on the machine's speed.

    A search runs on a thread of its own. It usually serves the frame after the one that it looks
    at, so that no frame has to wait for it.
    """

    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._scene: np.ndarray | None = None
        self._time = self._searched_at = -math.inf
        self._size = (0, 0)
        self._pending: Future[list[Detection]] | None = None

    def watch(self, frame: Frame) -> Report:
        """Take the next frame."""
        step, self._time = frame.time - self._time, frame.time
        before, self._scene = self._scene, scene_of(frame.image)
        cut = before is not None and (frame.size != self._size or is_cut(before, self._scene))
        self._size = frame.size
        search, self._pending = self._pending, None
        if cut or step > NEXT_FRAME_SECONDS:
            search = self._start(frame)
        elif frame.time + step - self._searched_at > _LONGEST_WAIT:
            self._pending = self._start(frame)
        return Report(cut, search)

    def _start(self, frame: Frame) -> Future[list[Detection]]:
        self._searched_at = frame.time
        # The caller is free to draw on its picture, or to fill it with the next, in the meantime.
        return beside(partial(self._detector.search_frame, frame.image.copy()), polite=True)
