import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mien
from mien.outputs.rows import RowSink
from tests.scenes import scene

READERS = {
    "csv": pd.read_csv,
    "parquet": pd.read_parquet,
    "jsonl": lambda path: pd.read_json(path, lines=True, dtype=False),
}


@pytest.fixture(scope="module")
def pair(analyzer):
    return analyzer.process(scene(("collins", 160, 180, 300), ("hopper", 480, 180, 300)))


def recording_of(frames):
    batches = []
    with RowSink(frames[0].fields, batches.append) as rows:
        for faces in frames:
            rows.write(faces)
    return mien.Recording(pa.Table.from_batches(batches), {})


@given(st.lists(st.integers(0, 2), min_size=1, max_size=300))
def test_a_row_for_each_face_and_for_each_empty_frame(pair, counts):
    table = recording_of([replace(pair[:n], frame=i) for i, n in enumerate(counts)]).to_pandas()
    assert table.groupby("frame").face.count().tolist() == counts
    assert len(table) == sum(max(count, 1) for count in counts)
    assert table.yaw.dropna().tolist() == [face.pose.yaw for n in counts for face in pair[:n]]


@pytest.mark.parametrize("suffix", READERS)
def test_every_format_holds_the_table_and_its_making(tmp_path, clip, suffix):
    recording = mien.analyze_video(clip, end=0.4, fov=70)
    recording.save(path := tmp_path / f"a.{suffix}")
    pd.testing.assert_frame_equal(READERS[suffix](path), recording.to_pandas(), check_dtype=False)
    if suffix == "parquet":
        record = json.loads(pq.read_schema(path).metadata[b"mien"])
    else:
        record = json.loads((tmp_path / f"a.{suffix}.meta.json").read_text())
    assert (record["format"], record["version"], record["settings"]["fov"]) == (
        1,
        mien.__version__,
        70,
    )
    assert record["models"]["face_landmark_with_attention.tflite"].startswith("e06a804e")


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ("=1+1.jpg", "./=1+1.jpg"),
        ("@a.jpg", "./@a.jpg"),
        ('a, "b"\n얼굴.jpg', 'a, "b"\n얼굴.jpg'),
        ("caf\udce9.jpg", "caf\\udce9.jpg"),
    ],
)
def test_a_file_name_stays_text_in_a_spreadsheet(tmp_path, pair, source, written):
    recording_of([replace(pair, source=source)]).save(tmp_path / "a.csv")
    table = pd.read_csv(tmp_path / "a.csv")
    assert table.source.tolist() == [written] * 2
    assert np.array_equal(table.yaw.astype(np.float32), pair.pose[:, 0])
