"""Accuracy curves with their spread, and confusion matrices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from mien.drawing.chart import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    RULE,
    Chart,
    literal,
    shortened,
    style_axes,
)

COLOURS = (BLUE, ORANGE, GREEN)
_MARKERS = "os^"
_MOST_WITH_NUMBERS = 14
_MOST_TICKS = 35


class Line(NamedTuple):
    """Mean accuracies from 0 to 1, and how far the band reaches to either side of them."""

    name: str
    sizes: Sequence[int]
    means: Sequence[float]
    spreads: Sequence[float]


def plot_curves(lines: Sequence[Line], chance: dict[int, float], across: str) -> Chart:
    """Up to three curves, over the level of chance at each size. `across` names the sizes."""
    chart = Chart(figsize=(10, 4), layout="constrained")
    axes = chart.subplots()
    style_axes(axes)
    handles = []
    for line, colour, marker in zip(lines, COLOURS, _MARKERS, strict=False):
        means, spreads = np.array(line.means), np.array(line.spreads)
        low, high = np.clip([means - spreads, means + spreads], 0, 1)
        axes.fill_between(line.sizes, low, high, color=colour, alpha=0.14, linewidth=0)
        handles += axes.plot(line.sizes, means, color=colour, marker=marker, ms=4, clip_on=False)
    sizes = sorted(chance)
    handles += axes.plot(sizes, [chance[size] for size in sizes], ".:", color=MUTED, ms=3, lw=1)
    if sizes[-1] > 20:
        axes.set_xscale("log")
        axes.minorticks_off()
    axes.set_xticks(sizes, map(str, sizes))
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color=RULE, linewidth=0.5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel(across, **literal(color=MUTED))
    axes.set_ylabel("accuracy", **literal(color=MUTED))
    names = [*(shortened(line.name, 64) for line in lines), "chance"]
    legend = chart.legend(handles, names, loc="outside upper left", ncols=4, frameon=False)
    for text in legend.get_texts():
        text.set(**literal())
    return chart


def plot_confusion(labels: Sequence[str], counts: np.ndarray, colour: str = BLUE) -> Chart:
    """Each row is a true label, and its cells are the shares of its samples by answer."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    chart = Chart(figsize=(4.9, 4.7), layout="constrained")
    axes = chart.subplots()
    style_axes(axes)
    shades = LinearSegmentedColormap.from_list("shares", ["white", colour])
    axes.imshow(shares, cmap=shades, vmin=0, vmax=1, interpolation="none")
    numbered = len(labels) <= _MOST_WITH_NUMBERS
    places = range(0, len(labels), -(-len(labels) // _MOST_TICKS))
    names = [shortened(labels[place], 18) for place in places]
    style = literal() if numbered else literal(size=6)
    slant = {"rotation": 40, "rotation_mode": "anchor"} if numbered else {"rotation": 90}
    axes.set_xticks(places, names, ha="right" if numbered else "center", **style | slant)
    axes.set_yticks(places, names, **style)
    axes.set_xlabel("answer", **literal(color=MUTED))
    axes.set_ylabel("truth", **literal(color=MUTED))
    if numbered:
        for row, column in np.argwhere(counts):
            share = shares[row, column]
            text = f"{100 * share:.0f}" if share >= 0.01 else "<1"
            ink = literal(color="white" if share > 0.7 else INK)
            axes.text(column, row, text, ha="center", va="center", **ink)
    return chart
