"""Plot one face over time: its events, then a panel for each measure."""

import numpy as np
from matplotlib.axes import Axes

from mien.drawing import lanes
from mien.drawing.chart import MUTED, RULE, TEXT_SIZE, Chart, literal, shortened, style_axes
from mien.drawing.panels import PANELS, EventKind, Panel, event_kinds
from mien.drawing.time_axis import TimeAxis
from mien.series.summary import shows_blinks
from mien.series.timeline import Timeline

# In inches. Fixed margins line up the plots of all faces, and need no passes of a layout engine.
_WIDTH, _LEFT, _RIGHT = 11.0, 1.8, 0.95
_HEADING, _TITLE, _FOOT = 0.35, 0.36, 0.35
_EVENT_ROW, _SHADE_ROW, _ANGLES, _SHARES = 0.24, 0.15, 1.0, 0.6

_LEAST_DEGREES = 10
_LONGEST_LABEL = 20


def default_time_axis(timeline: Timeline) -> TimeAxis:
    """The whole source, unless the face would fill less than a third of it."""
    own, whole = TimeAxis(timeline.starts[0], timeline.ends[-1]), TimeAxis(*timeline.source_span)
    return whole if 3 * (own.end - own.start) >= whole.end - whole.start else own


def plot_timeline(timeline: Timeline, time: TimeAxis, heading: str | None = None) -> Chart:
    """The figure. Measures that this face never has get no panel."""
    kinds = event_kinds(_event_names(timeline))
    panels = [own for panel in PANELS if (own := _measured_part(panel, timeline)).labels]
    heights = [_EVENT_ROW * (len(kinds) + 1), *map(_height, panels)]
    top = _HEADING if heading else 0
    total = top + sum(heights) + _TITLE * len(heights) + _FOOT + _TITLE / 2
    figure = Chart((_WIDTH, total), facecolor="white")
    figure.set_layout_engine("none")
    if heading:
        figure.suptitle(
            shortened(heading, 100),
            x=_LEFT / _WIDTH,
            y=1 - 0.1 / total,
            ha="left",
            **literal(size=TEXT_SIZE + 3, weight="bold"),
        )

    for index, height in enumerate(heights):
        # The events have the times beneath them too, since the foot may be off the screen.
        top += _TITLE + height + _TITLE / 2 * (index == 1)
        box = (_LEFT / _WIDTH, 1 - top / total, 1 - (_LEFT + _RIGHT) / _WIDTH, height / total)
        axes = figure.add_axes(box, sharex=figure.axes[0] if index else None)
        style_axes(axes)
        if index == 0:
            _draw_events(axes, timeline, kinds, time)
            time.label(axes)
        else:
            panel = panels[index - 1]
            (_draw_shades if panel.shade else _draw_curves)(axes, timeline, panel, time)
            _title(axes, panel.title, panel.unit)
        axes.tick_params(labelbottom=index in (0, len(panels)))
        axes.grid(axis="x", color="black", alpha=0.07, lw=0.6)
        axes.set_xlim(time.start, time.end)
    return figure


def _event_names(timeline: Timeline) -> set[str]:
    """Those that occurred, and those of the summary whenever they were looked for."""
    sought = {name for name in ("eye_contact", "smile") if timeline.measured(name).any()}
    return timeline.events.keys() | sought | ({"blink"} if shows_blinks(timeline) else set())


def _measured_part(panel: Panel, timeline: Timeline) -> Panel:
    labels = {c: label for c, label in panel.labels.items() if timeline.measured(c).any()}
    colours = [
        colour for c, colour in zip(panel.labels, panel.colours, strict=False) if c in labels
    ]
    return panel._replace(labels=labels, colours=tuple(colours))


def _height(panel: Panel) -> float:
    if panel.shade:
        return _SHADE_ROW * len(panel.labels)
    return _ANGLES if panel.angles else _SHARES


def _draw_events(
    axes: Axes, timeline: Timeline, kinds: dict[str, EventKind], time: TimeAxis
) -> None:
    known = [
        timeline.measured(*k.columns) if k.columns else timeline.fitted for k in kinds.values()
    ]
    seen = np.ones(len(timeline.starts), bool)
    lanes.shade_gaps(axes, timeline, [seen, *known], time, (len(kinds) + 1, 0))
    lanes.draw_presence(axes, 0, timeline, time)
    for row, (name, kind) in enumerate(kinds.items(), 1):
        spans = timeline.events.get(name, np.empty((0, 2)))
        amount = lanes.draw_spans(axes, row, spans, time, kind.colour)
        looked_for = (known[row - 1] & time.shows(timeline)).any()
        _beside(axes, row, amount if looked_for else "not measured", right=True)
    _name_rows(
        axes, ["in view", *(shortened(kind.label, _LONGEST_LABEL) for kind in kinds.values())]
    )
    _title(axes, "Events", f"in each {time.interval:g} s" if time.interval else "")


def _draw_curves(axes: Axes, timeline: Timeline, panel: Panel, time: TimeAxis) -> None:
    for (column, label), colour in zip(panel.labels.items(), panel.colours, strict=True):
        lanes.draw_curve(axes, timeline, column, time, label, colour)
    values = np.array([timeline.values[column] for column in panel.labels])
    largest = np.abs(values[np.isfinite(values) & time.shows(timeline)]).max(initial=0)
    if panel.angles:
        reach = _LEAST_DEGREES * max(int(np.ceil(largest / _LEAST_DEGREES)), 1)
        limits = (-1.1 * reach, 1.1 * reach)
        axes.set_yticks([-reach, 0, reach], [f"\N{MINUS SIGN}{reach}°", "0°", f"+{reach}°"])
    else:
        limits = (-0.08, max(largest, 1) + 0.08)
        axes.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
    lanes.shade_gaps(axes, timeline, [np.isfinite(values).any(axis=0)], time, limits)
    axes.axhline(0 if panel.angles else 0.5, color=RULE, lw=0.6, zorder=1)
    axes.set_ylim(limits)
    axes.yaxis.tick_right()
    for row, (label, colour) in enumerate(zip(panel.labels.values(), panel.colours, strict=True)):
        offset = (-6, 13 * ((len(panel.labels) - 1) / 2 - row))
        style = literal(color=colour, ha="right", va="center")
        axes.annotate(label, (0, 0.5), offset, "axes fraction", "offset points", **style)


def _draw_shades(axes: Axes, timeline: Timeline, panel: Panel, time: TimeAxis) -> None:
    image = lanes.draw_shades(axes, timeline, list(panel.labels), time, str(panel.shade))
    _name_rows(axes, list(panel.labels.values()))
    share = min(4 / len(panel.labels), 1)
    scale = axes.inset_axes((1.01, 1 - share, 0.01, share))
    scale.imshow(
        np.linspace(1, 0, 64)[:, None],
        image.cmap,
        extent=(0, 1, 0, 1),
        aspect="auto",
        origin="upper",
    )
    style_axes(scale)
    scale.set(xticks=[], yticks=[0, 1])
    scale.yaxis.tick_right()


def _name_rows(axes: Axes, labels: list[str]) -> None:
    axes.set(ylim=(len(labels), 0), yticks=[])
    axes.hlines(range(1, len(labels)), 0, 1, "white", lw=1, transform=axes.get_yaxis_transform())
    for row, label in enumerate(labels):
        _beside(axes, row, label)


def _beside(axes: Axes, row: int, text: str, right: bool = False) -> None:
    style = literal(color=MUTED, ha="left") if right else literal(ha="right")
    place, offset = (int(right), row + 0.5), (6 if right else -6, 0)
    frame = axes.get_yaxis_transform()
    axes.annotate(text, place, offset, frame, "offset points", va="center", **style)


def _title(axes: Axes, title: str, unit: str) -> None:
    # With `y` given, Matplotlib does not measure every label to place the title.
    axes.set_title(title, loc="left", y=1, pad=5, **literal(size=TEXT_SIZE + 1, weight="bold"))
    axes.set_title(unit, loc="right", y=1, pad=5, **literal(color=MUTED))
