"""Show how a live run is going."""

import math
import shutil
import sys
import time
from contextlib import suppress
from typing import Self

from mien.cli.messages import readable
from mien.core.errors import InputError
from mien.workflows.live import Status

_REFRESH_SECONDS = 0.25
_LOG_SECONDS = 60.0


class StatusLine:
    """A terminal gets one line that changes, and a log gets one each minute."""

    def __init__(self, source: str, destinations: list[str]) -> None:
        self._source = source
        self._destinations = ", ".join(destinations) or "nowhere (see --osc, --vmc, --lsl and -o)"
        self._watched = sys.stderr.isatty()
        self._shown_at = -math.inf
        self._width = 0
        self._lost: InputError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._print("", stays=False)

    def show(self, status: Status) -> None:
        """Take the status after a frame, or after the source was lost or found."""
        now = time.monotonic()
        if self._shown_at == -math.inf:
            self._shown_at = now
            self._print(f"{self._source} to {self._destinations}; Ctrl-C stops")
        if status.lost is not self._lost:
            self._lost = status.lost
            news = f"{status.lost}; trying again" if status.lost else f"{self._source} is back"
            self._print(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {news}")
        elif now - self._shown_at >= (_REFRESH_SECONDS if self._watched else _LOG_SECONDS):
            self._shown_at = now
            self._print(_words(status), stays=not self._watched)

    def _print(self, text: str, stays: bool = True) -> None:
        text = readable(text) if stays else readable(text)[: shutil.get_terminal_size().columns - 1]
        with suppress(OSError):  # A closed terminal or a full log must not end the run.
            sys.stderr.write(text.ljust(self._width) + ("\n" if stays else "\r" * self._watched))
            sys.stderr.flush()
        self._width = 0 if stays else len(text)


def _words(status: Status) -> str:
    faces = 0 if status.last is None else len(status.last)
    minutes, seconds = divmod(int(0 if status.last is None else status.last.time), 60)
    return (
        f"{minutes}:{seconds:02}  {faces} face{'' if faces == 1 else 's'}  "
        f"{status.rate:.0f} frames/s  {status.latency * 1000:.0f} ms  {status.dropped:,} dropped"
    )
