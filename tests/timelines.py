"""Made-up tables and timelines whose summaries are known."""

import numpy as np
import pandas as pd
import pyarrow as pa

import mien
from mien.series.timeline import split_timelines


def timeline(times, faces=0, **columns):
    """The timeline of the lowest id. A face of NaN is a frame with nobody in it."""
    times = np.asarray(times, float)
    faces, *values = (np.full(len(times), one, float) for one in (faces, *columns.values()))
    return split_timelines("clip.mp4", times, faces, dict(zip(columns, values, strict=True)))[0]


def rows(times, face=0, source="clip.mp4", **columns):
    """A piece of a table."""
    keys = {"source": source, "frame": np.arange(len(times)), "time": np.asarray(times, float)}
    return pd.DataFrame(keys | {"face": face} | columns).astype({"face": "Int64"})


def recording(*pieces, **metadata):
    """These pieces as one table."""
    return mien.Recording(pa.Table.from_pandas(pd.concat(pieces), preserve_index=False), metadata)


def during(times, *spans):
    """1 within the spans, and 0 outside them."""
    return sum((start <= times) & (times < end) for start, end in spans).astype(float)
