import shutil

import pandas as pd
import pytest

import mien
from mien.core.errors import OutputError
from mien.media.photo import write_photo
from mien.outputs.parts import parts_folder
from mien.workflows.batch import BatchJob, Observer
from mien.workflows.samples import portrait


@pytest.fixture
def folder(tmp_path, clip):
    write_photo(tmp_path / "in" / "a.png", portrait("collins"))
    write_photo(tmp_path / "in" / "b.png", portrait("hopper"))
    shutil.copy(clip, tmp_path / "in" / "c.mp4")
    return tmp_path / "in"


class StopInTheClip(Observer):
    def advanced(self, source, done, total):
        if done > 2.5:
            raise KeyboardInterrupt


def interrupt(analyzer, folder, table):
    with pytest.raises(KeyboardInterrupt):
        BatchJob(analyzer, observer=StopInTheClip()).run([folder], table)


def test_a_stopped_run_leaves_the_old_table_and_the_next_goes_on(tmp_path, analyzer, folder):
    (table := tmp_path / "t.csv").write_text("old")
    interrupt(analyzer, folder, table)
    assert table.read_text() == "old"
    summary = BatchJob(analyzer).run([folder], table)
    assert (summary.files, summary.reused, summary.rows, summary.faces) == (3, 2, 52, 3)
    assert not (tmp_path / "t.csv.parts").exists()
    BatchJob(analyzer).run([folder], tmp_path / "fresh.csv")
    assert table.read_text() == (tmp_path / "fresh.csv").read_text()


def test_parts_of_other_settings_changed_inputs_or_cut_files_are_not_reused(
    tmp_path, analyzer, folder
):
    table = tmp_path / "t.csv"
    interrupt(analyzer, folder, table)
    assert BatchJob(mien.Analyzer(fov=40)).run([folder], table).reused == 0

    interrupt(analyzer, folder, table)
    write_photo(folder / "a.png", portrait("hopper"))
    assert BatchJob(analyzer).run([folder], table).reused == 1
    assert pd.read_csv(table).yaw[:2].nunique() == 1

    interrupt(analyzer, folder, table)
    for part in (tmp_path / "t.csv.parts").glob("*.arrows"):
        part.write_bytes(part.read_bytes()[:-100])
    assert BatchJob(analyzer).run([folder], table).reused == 0


def test_two_runs_do_not_share_an_output(tmp_path, analyzer, folder):
    with (
        parts_folder(tmp_path / "t.csv"),
        pytest.raises(OutputError, match="another run"),
    ):
        BatchJob(analyzer).run([folder], tmp_path / "t.csv")


def test_marked_copies_are_not_read_by_the_next_run(tmp_path, analyzer, folder):
    for _ in range(2):
        assert BatchJob(analyzer).run([folder], tmp_path / "t.csv", folder / "marked").files == 3
    names = sorted(path.name for path in (folder / "marked").iterdir())
    assert names == ["a.png.marked.jpg", "b.png.marked.jpg", "c.mp4.marked.mp4"]


@pytest.mark.parametrize(
    ("inputs", "render", "message"),
    [
        ("a.png", "a.png", "would be overwritten"),
        (".", "all.png", "cannot hold 3 inputs"),
        ("c.mp4", "still.png", "is a video"),
        ("c.mp4", "clip.xyz", "name a folder, or a file ending in"),
    ],
)
def test_a_render_that_cannot_be_is_refused(tmp_path, analyzer, folder, inputs, render, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(OutputError, match=message):
        BatchJob(analyzer).run([folder / inputs], tmp_path / "t.csv", folder / render)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_copy_that_cannot_be_written_costs_no_rows(tmp_path, analyzer, folder):
    (tmp_path / "marked" / "a.png.marked.jpg").mkdir(parents=True)
    (tmp_path / "marked" / "c.mp4.marked.mp4").mkdir()
    summary = BatchJob(analyzer).run([folder], tmp_path / "t.csv", tmp_path / "marked")
    assert (summary.rows, len(summary.problems)) == (52, 2)
    assert (tmp_path / "marked" / "b.png.marked.jpg").is_file()
