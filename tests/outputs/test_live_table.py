import shutil

import pandas as pd
import pytest

import mien
from mien.outputs.live_table import LiveTable
from mien.workflows.recorder import Recorder


@pytest.fixture(scope="module")
def results(analyzer, clip):
    return [faces for _, faces in analyzer.stream(clip)]


def record(path, analyzer, results):
    with LiveTable(path, analyzer.fields, analyzer.describe()) as table:
        for faces in results:
            table.write(faces)
    return table


def test_a_recording_is_the_table_of_its_frames(tmp_path, analyzer, results, clip):
    record(tmp_path / "t.parquet", analyzer, results)
    expected = mien.analyze_video(clip).to_pandas()
    pd.testing.assert_frame_equal(mien.Recording.load(tmp_path / "t.parquet").to_pandas(), expected)
    assert [one.name for one in tmp_path.iterdir()] == ["t.parquet"]


def test_an_earlier_recording_is_kept(tmp_path, analyzer, results):
    path = tmp_path / "t.csv"
    record(path, analyzer, results[:3])
    assert not record(path, analyzer, []).kept
    kept = [record(path, analyzer, results[:count]).kept[0] for count in (4, 5)]
    assert [len(mien.Recording.load(one).to_pandas()) for one in (*kept, path)] == [3, 4, 5]
    assert len(list(tmp_path.glob("*.meta.json"))) == 3


def test_the_rows_of_a_killed_run_are_rescued(tmp_path, analyzer, results):
    (tmp_path / "running").mkdir()
    with LiveTable(tmp_path / "running" / "t.csv", analyzer.fields, {}) as table:
        for faces in results * 3:
            table.write(faces)
        shutil.copytree(tmp_path / "running", tmp_path / "killed")
    part = tmp_path / "killed" / "t.csv.parts" / "live.rows"
    part.write_bytes(part.read_bytes()[:-100])
    (rescued,) = record(tmp_path / "killed" / "t.csv", mien.Analyzer(measure=""), []).kept
    table = pd.read_csv(rescued)
    assert (len(table), table.yaw.count()) == (60, 50)


def test_the_studio_rescues_what_a_killed_one_left(tmp_path, analyzer, results):
    running = Recorder(tmp_path / "running")
    running.start(analyzer, "camera")
    for faces in results * 2:
        running.write(faces)
    shutil.copytree(tmp_path / "running", tmp_path / "killed")
    assert Recorder(tmp_path / "running").rescue() == []
    running.stop()
    (rescued,) = Recorder(tmp_path / "killed").rescue()
    assert len(pd.read_csv(rescued)) == 60
