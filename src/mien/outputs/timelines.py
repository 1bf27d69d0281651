"""A table's rows as a timeline for each face, and as the summary of those."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mien.drawing.panels import PLOTTED_COLUMNS
from mien.series.summary import Summary, summarize
from mien.series.timeline import Timeline, split_timelines

_SUMMARY_TYPES = {
    name: kind for name, kind in Summary.__annotations__.items() if kind in (int, float)
}


def in_order(table: pa.Table) -> pa.Table:
    """Each source's rows together and by time, as they were before a spreadsheet sorted them."""
    sources, _ = pd.factorize(table["source"].to_pandas())
    order = np.lexsort((table["time"].to_numpy(), sources))
    return table if (np.diff(order) > 0).all() else table.take(order)


def timelines_of(table: pa.Table, events: pa.Table) -> list[Timeline]:
    """Each face with its events, in the order of the sources and then by id."""
    names = [
        name for name in ("frame", "confidence", *PLOTTED_COLUMNS) if name in table.column_names
    ]
    columns = {name: table[name].cast(pa.float32()).to_numpy() for name in names}
    times, faces = (table[name].cast(pa.float64()).to_numpy() for name in ("time", "face"))
    sources = table.select(["source"]).to_pandas().groupby("source", sort=False)
    timelines: dict[tuple[str, int], Timeline] = {}
    for source, rows in sources.indices.items():
        values = {name: column[rows] for name, column in columns.items()}
        for timeline in split_timelines(source, times[rows], faces[rows], values):
            timelines[source, timeline.face] = timeline

    if "person" in table.column_names:
        counts = table.select(["source", "face", "person"]).to_pandas().value_counts()
        for source, face, person in counts.index[::-1]:  # The commonest name comes last, and stays.
            timelines[source, face] = replace(timelines[source, face], person=person)

    spans = np.column_stack([events["start"].to_numpy(), events["end"].to_numpy()])
    kinds = events.to_pandas().groupby(["source", "face", "event"])
    for (source, face, name), rows in kinds.indices.items():
        timelines[source, face].events[name] = spans[rows]
    return list(timelines.values())


def summary_frame(timelines: list[Timeline]) -> pd.DataFrame:
    """A row for each face."""
    rows = [summarize(timeline) for timeline in timelines]
    return pd.DataFrame(rows, columns=Summary._fields).astype(_SUMMARY_TYPES)
