"""The table of events, found in the rows of the main one."""

import math
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from mien.outputs.rows import number_array, text_array
from mien.series.events import Event, EventFinder

_ROWS_AT_ONCE = 10_000


def event_table(rows: pa.Table | Iterable[pa.RecordBatch]) -> pa.Table:
    """The events in a table, or in its batches, by source and then by start."""
    finder, events, names = EventFinder(), [], None
    for batch in rows.to_batches(_ROWS_AT_ONCE) if isinstance(rows, pa.Table) else rows:
        if names is None:
            names = finder.expect(batch.schema.names, taught_in(batch.schema))
        columns = [batch[name].to_pylist() for name in ("source", "time", "face", *names)]
        for source, time, face, *values in zip(*columns, strict=True):
            events += finder.advance(source, time)
            if face is not None:
                known = (math.nan if value is None else value for value in values)
                events += finder.take(face, dict(zip(names, known, strict=True)))
    return _as_table(events + finder.finish())


def taught_in(schema: pa.Schema) -> dict[str, list[str]]:
    """A classifier has a column of text, NAME, and then one of numbers for each NAME_label."""
    taught = {}
    for place, (name, kind) in enumerate(zip(schema.names, schema.types, strict=True)):
        if kind == pa.string() and name not in ("source", "expression"):
            labels = []
            for field in list(schema)[place + 1 :]:
                if not (field.name.startswith(f"{name}_") and pa.types.is_floating(field.type)):
                    break
                labels.append(field.name.removeprefix(f"{name}_"))
            if len(labels) > 1:
                taught[name] = labels
    return taught


def _as_table(events: list[Event]) -> pa.Table:
    places = {source: place for place, source in enumerate(dict.fromkeys(e.source for e in events))}
    events.sort(key=lambda event: (places[event.source], event.start, event.face, event.event))
    arrays = [
        text_array([event.source for event in events]),
        number_array(np.array([event.face for event in events], np.int64)),
        text_array([event.event for event in events]),
        number_array(np.array([event.start for event in events], float)),
        number_array(np.array([event.end for event in events], float)),
    ]
    return pa.Table.from_arrays(arrays, list(Event._fields))
