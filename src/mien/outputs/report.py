"""The report: a page with a summary of every face, and the timelines of those seen longest."""

from pathlib import Path, PurePath
from typing import Any, NamedTuple

import pyarrow as pa
from matplotlib.figure import Figure

from mien.drawing.panels import PANELS, event_kinds
from mien.drawing.time_axis import clock
from mien.drawing.timeline_plot import default_time_axis, plot_timeline
from mien.outputs.page import write_page
from mien.series.summary import Summary, summarize
from mien.series.timeline import Timeline

MOST_PLOTTED = 12


class _Tally(NamedTuple):
    label: str
    times: int
    total: float
    mean: float


class _Section(NamedTuple):
    summary: Summary
    figure: Figure
    interval: float | None
    tallies: list[_Tally]
    unmeasured: list[str]


def write_report(
    path: Path,
    table: pa.Table,
    timelines: list[Timeline],
    metadata: dict[str, Any],
    name: str | None = None,
) -> None:
    """Write the page. `name` is the table's, and is the title if it has several sources."""
    sources = table["source"].unique().to_pylist()
    title = PurePath(sources[0]).name if len(sources) == 1 else name
    tracks = [(summarize(one), one) for one in timelines if not one.is_still]
    # A face that has only boxes has little to plot, so it comes last.
    ranked = sorted(tracks, key=lambda pair: (-pair[0].seconds_measured, -pair[0].seconds_seen))
    plotted = {(one.source, one.face) for _, one in ranked[:MOST_PLOTTED]}
    with_faces = {timeline.source for timeline in timelines}
    write_page(
        path,
        "report.html",
        title=title or f"{len(sources)} sources",
        sources=sources,
        faceless=[source for source in sources if source not in with_faces],
        tracks=[summary for summary, _ in tracks],
        photos=[summarize(one) for one in timelines if one.is_still],
        sections={
            (one.source, one.face): _section(summary, one)
            for summary, one in tracks
            if (one.source, one.face) in plotted
        },
        metadata=metadata,
        duration=_duration,
        clock=clock,
    )


def _section(summary: Summary, timeline: Timeline) -> _Section:
    time = default_time_axis(timeline)
    tallies = []
    for name, kind in event_kinds(set(timeline.events)).items():
        starts, ends = timeline.events[name].T
        total = float((ends - starts).sum())
        tallies.append(_Tally(kind.label, len(starts), total, total / len(starts)))
    unmeasured = [
        panel.title.lower()
        for panel in PANELS
        if not any(timeline.measured(column).any() for column in panel.labels)
    ]
    return _Section(summary, plot_timeline(timeline, time), time.interval, tallies, unmeasured)


def _duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.2f} s" if 0 < seconds < 1 else f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
