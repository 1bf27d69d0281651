"""The marks of a timeline plot: curves, shaded rows and events. Grey is what was not measured."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.image import AxesImage
from matplotlib.patches import StepPatch

from mien.drawing.chart import UNKNOWN
from mien.drawing.time_axis import TimeAxis
from mien.series import bins
from mien.series.timeline import Timeline

_BRIEF_SECONDS = 2.0
_BAR_HEIGHT = 0.7
_LEAST_BAR = 0.15
_FITTED, _BOXED = "#66758a", "#ecc45c"


def shade_gaps(
    axes: Axes,
    timeline: Timeline,
    known: Sequence[np.ndarray],
    time: TimeAxis,
    limits: tuple[float, float],
) -> None:
    """A grey ground between `limits`, in a strip for each mask of the rows that were measured."""
    edges = time.edges
    shares = [bins.coverage(timeline.starts[rows], timeline.ends[rows], edges) for rows in known]
    _image(axes, np.array(shares), edges, limits, (UNKNOWN, "white"))


def draw_curve(
    axes: Axes, timeline: Timeline, column: str, time: TimeAxis, label: str, colour: str
) -> None:
    """A line that stops at each gap. In a long plot, each interval's mean within its range."""
    values = timeline.values[column]
    shown = np.isfinite(values) & time.shows(timeline)
    starts, ends, values = timeline.starts[shown], timeline.ends[shown], values[shown]
    if time.interval:
        lowest, highest = bins.extremes(starts, values, time.edges)
        # Nearly opaque, because two clear bands would mix to the grey of a gap.
        tint = 1 - 0.22 * (1 - np.array(to_rgb(colour)))
        band = StepPatch(highest, time.edges, baseline=lowest, fc=tint, alpha=0.75, lw=0)
        axes.add_artist(band)
        x, y = _steps(starts, ends, values, time.edges)
    else:
        x, y = _runs(starts, ends, values)
    axes.plot(x, y, color=colour, label=label, lw=1.0, solid_capstyle="round")


def _runs(
    starts: np.ndarray, ends: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each run goes on to the end of its last frame, so that a frame on its own is visible too."""
    lasts = np.flatnonzero(ends < np.append(starts[1:], np.inf))
    return _broken(starts, values, lasts, ends[lasts])


def _steps(
    starts: np.ndarray, ends: np.ndarray, values: np.ndarray, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Level over each interval, and joined to the next only if no gap lies at their border."""
    x, y = np.repeat(edges, 2)[1:-1], np.repeat(bins.means(starts, ends, values, edges), 2)
    unbroken = np.searchsorted(starts, edges[1:], "right") > np.searchsorted(
        ends, edges[1:], "right"
    )
    lasts = 2 * np.flatnonzero(~unbroken) + 1
    return _broken(x, y, lasts, x[lasts])


def _broken(
    x: np.ndarray, y: np.ndarray, lasts: np.ndarray, stops: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """After each of the points `lasts`, the line stays level up to its stop, and breaks."""
    places, breaks = np.repeat(lasts + 1, 2), np.full(len(lasts), np.nan)
    return (
        np.insert(x, places, np.column_stack([stops, breaks]).ravel()),
        np.insert(y, places, np.column_stack([y[lasts], breaks]).ravel()),
    )


def draw_shades(
    axes: Axes, timeline: Timeline, columns: Sequence[str], time: TimeAxis, colour: str
) -> AxesImage:
    """A row for each column, from white at 0 to `colour` at 1."""
    edges = time.edges
    rows = [bins.means(timeline.starts, timeline.ends, timeline.values[c], edges) for c in columns]
    return _image(axes, np.array(rows), edges, (len(rows), 0), ("white", colour))


def draw_spans(axes: Axes, row: int, spans: np.ndarray, time: TimeAxis, colour: str) -> str:
    """Mark events (n, 2) in one row, and give the words that say what the marks amount to."""
    spans = spans[(spans[:, 1] >= time.start) & (spans[:, 0] < time.end)]
    if not len(spans):
        return "none"
    starts, ends = spans.T
    if not time.interval:
        # The outline keeps the briefest event visible.
        bars = list(zip(starts, ends - starts, strict=True))
        axes.broken_barh(bars, (row + (1 - _BAR_HEIGHT) / 2, _BAR_HEIGHT), color=colour, lw=0.4)
        return "once" if len(spans) == 1 else f"{len(spans)} times"
    # Widened until visible, an hour's blinks would run together and read as eyes kept shut.
    if np.median(ends - starts) < _BRIEF_SECONDS:
        counts, _ = np.histogram(np.maximum(starts, time.start), time.edges)
        _bars(axes, row, counts / counts.max(), time.edges, colour)
        return f"count, 0 to {counts.max()}"
    _bars(axes, row, bins.coverage(starts, ends, time.edges), time.edges, colour)
    return "0 to 100%"


def draw_presence(axes: Axes, row: int, timeline: Timeline, time: TimeAxis) -> None:
    """A bar while the face is in view, which is yellow while it has only a box."""
    for rows, colour in ((np.ones(len(timeline.starts), bool), _BOXED), (timeline.fitted, _FITTED)):
        shares = bins.coverage(timeline.starts[rows], timeline.ends[rows], time.edges)
        _bars(axes, row, shares if time.interval else np.ceil(shares), time.edges, colour)


def _bars(axes: Axes, row: int, heights: np.ndarray, edges: np.ndarray, colour: str) -> None:
    floor = row + (1 + _BAR_HEIGHT) / 2
    heights = np.where(heights > 0, np.maximum(heights, _LEAST_BAR), 0)
    changes = np.flatnonzero(np.diff(heights.round(3), prepend=-1))  # Equal bars become one.
    tops, borders = floor - _BAR_HEIGHT * heights[changes], np.append(edges[changes], edges[-1])
    axes.add_artist(StepPatch(tops, borders, baseline=floor, fc=colour, lw=0))


def _image(
    axes: Axes,
    rows: np.ndarray,
    edges: np.ndarray,
    limits: tuple[float, float],
    colours: tuple[str, str],
) -> AxesImage:
    shades = LinearSegmentedColormap.from_list("", colours).with_extremes(bad=UNKNOWN)
    # All columns are equally wide, so a short last one reaches past the plot.
    extent = (edges[0], edges[0] + (edges[1] - edges[0]) * rows.shape[1], *limits)
    return axes.imshow(
        rows,
        shades,
        vmin=0,
        vmax=1,
        extent=extent,
        aspect="auto",
        interpolation="none",
        origin="upper",
    )
