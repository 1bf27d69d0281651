"""A live source to any number of sinks."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from statistics import median

from mien.core.errors import InputError
from mien.core.faces import Faces
from mien.core.protocols import Sink
from mien.media.live import Live
from mien.pipeline.analyzer import Analyzer

_RECENT_FRAMES = 60


@dataclass
class Status:
    """How a live run is going. `lost` is why the source gives nothing just now."""

    frames: int = 0
    last: Faces | None = None
    lost: InputError | None = None
    _recent: deque[tuple[float, float]] = field(
        default_factory=lambda: deque(maxlen=_RECENT_FRAMES)
    )

    @property
    def dropped(self) -> int:
        """Frames that were stale before their turn came."""
        return self.last.frame + 1 - self.frames if self.last is not None else 0

    @property
    def rate(self) -> float:
        """Frames measured in a second, of late."""
        span = self._recent[-1][0] - self._recent[0][0] if self._recent else 0
        return (len(self._recent) - 1) / span if span else 0.0

    @property
    def latency(self) -> float:
        """Seconds from a frame's arrival until every sink had it, of late."""
        return median([delay for _, delay in self._recent] or [0.0])

    def count(self, faces: Faces) -> None:
        """Take in a frame that is done."""
        now = time.perf_counter()
        self._recent.append((now, now - (faces.captured or now)))
        self.frames, self.last = self.frames + 1, faces


def run_live(
    analyzer: Analyzer,
    source: Live,
    senders: Sequence[Sink],
    table: Sink | None = None,
    end: float | None = None,
    show: Callable[[Status], None] = lambda status: None,
) -> Status:
    """Run until the source ends or is stopped. `senders` also hear of no face when it is lost."""
    status = Status()

    def notify(problem: InputError | None) -> None:
        status.lost = problem
        if problem and status.last is not None:
            nobody = replace(status.last[:0], captured=time.perf_counter())
            for sender in senders:
                sender.write(nobody)
        show(status)

    source.notify = notify
    with closing(analyzer.stream(source, end=end)) as results:
        for _, faces in results:
            for sink in (*senders, table) if table else senders:
                sink.write(faces)
            status.count(faces)
            show(status)
    return status
