"""The stretch of time that a plot shows, its bins and its labels."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from mien.series.timeline import Timeline

# Up to here a blink is about a pixel wide, and every frame is drawn.
_LONGEST_IN_FULL = 120.0
_COLUMNS_IN_FULL = 1500
_MOST_INTERVALS = 250
_MOST_TICKS = 10
_ROUND_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800)


@dataclass(frozen=True)
class TimeAxis:
    """From `start` to `end` seconds."""

    start: float
    end: float

    @property
    def interval(self) -> float | None:
        """The seconds that each mark sums up, or None if every frame is drawn."""
        length = self.end - self.start
        return _round_step(length / _MOST_INTERVALS) if length > _LONGEST_IN_FULL else None

    @property
    def edges(self) -> np.ndarray:
        """The bins: the intervals, or else columns narrower than a pixel."""
        if self.interval is None:
            return np.linspace(self.start, self.end, _COLUMNS_IN_FULL + 1)
        # The last interval stops with the plot, or what lies beyond would count as a gap.
        count = math.ceil((self.end - self.start) / self.interval - 1e-6)
        return np.append(self.start + self.interval * np.arange(count, dtype=float), self.end)

    def shows(self, timeline: Timeline) -> np.ndarray:
        """Which of its rows reach into this stretch."""
        return (timeline.ends > self.start) & (timeline.starts <= self.end)

    def label(self, axes: Axes) -> None:
        """Put ticks at round times: in seconds for a short clip, and else as a clock."""
        step = _round_step((self.end - self.start) / _MOST_TICKS)
        ticks = np.arange(math.ceil(self.start / step), math.floor(self.end / step) + 1) * step
        as_clock = self.end > _LONGEST_IN_FULL and step >= 1
        axes.set_xticks(ticks, [clock(t) if as_clock else f"{t:.8g} s" for t in ticks])


def clock(seconds: float) -> str:
    """Such as 2:05, or 1:02:05."""
    minutes, rest = divmod(round(abs(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    sign = "-" if seconds < 0 else ""
    return f"{sign}{hours}:{minutes:02}:{rest:02}" if hours else f"{sign}{minutes}:{rest:02}"


def _round_step(least: float) -> float:
    return next((s for s in _ROUND_SECONDS if s >= least), 3600 * math.ceil(least / 3600))
