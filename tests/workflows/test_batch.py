import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mien
from mien.core.errors import OutputError
from mien.media.photo import read_photo, write_photo
from mien.outputs.parts import parts_folder
from mien.workflows.batch.job import BatchJob, Observer
from mien.workflows.samples import portrait
from tests.scenes import scene


@pytest.fixture
def folder(tmp_path, clip):
    write_photo(tmp_path / "in" / "a.png", portrait("collins"))
    write_photo(tmp_path / "in" / "b.png", portrait("hopper"))
    shutil.copy(clip, tmp_path / "in" / "c.mp4")
    return tmp_path / "in"


class StopInTheClip(Observer):
    def advanced(self, source, share):
        if source.endswith(".mp4") and share > 0.7:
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


@pytest.mark.parametrize("format", [None, "Parquet"])
def test_a_table_for_each_input(tmp_path, analyzer, folder, format):
    write_photo(folder / "day 2" / "a.png", portrait("hopper"))
    write_photo(folder / "B.jpg", portrait("collins"))
    suffix = f".{format or 'csv'}".lower()
    for _ in range(2):
        summary = BatchJob(analyzer).run([folder], f"{tmp_path}/out/", format=format)
    tables = {
        str(path.relative_to(tmp_path / "out"))[: -len(suffix)]: len(mien.Recording.load(path))
        for path in (tmp_path / "out").rglob(f"*{suffix}")
    }
    assert tables == {"a": 1, "B.jpg": 1, "b.png": 1, "c": 50, "day 2/a": 1}
    assert (summary.files, summary.rows) == (5, 54)
    assert not list((tmp_path / "out").glob("*.parts"))


def test_a_table_that_mien_did_not_write_is_left_alone(analyzer, folder):
    (folder / "c.csv").write_text("gaze")
    with pytest.raises(OutputError, match=r"c\.csv: was not written by mien"):
        BatchJob(analyzer).run([folder], folder)
    assert (folder / "c.csv").read_text() == "gaze"


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_the_table_of_another_input_with_that_name_is_left_alone(tmp_path, analyzer, format):
    def run(study, person):
        inputs = [tmp_path / study / person]
        return BatchJob(analyzer).run(inputs, f"{tmp_path / study}/out/", format=format)

    for person in ("collins", "hopper"):
        write_photo(tmp_path / "study" / person / "a.png", portrait(person))
    run("study", "collins")
    table = tmp_path / "study" / "out" / f"a.{format}"
    before = table.read_bytes()
    with pytest.raises(OutputError, match=r"another input, \.\./collins/a\.png"):
        run("study", "hopper")
    assert table.read_bytes() == before
    (tmp_path / "study").rename(tmp_path / "moved")
    assert run("moved", "collins").files == 1


def test_names_last_as_a_study_grows(tmp_path, analyzer):
    for day in ("day1", "day2"):
        write_photo(tmp_path / "study" / day / "a.png", portrait("collins"))
        BatchJob(analyzer).run([tmp_path / "study"], f"{tmp_path}/out/", tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["day1", "day2"]


def test_marked_copies_go_on_too_unless_one_is_gone(tmp_path, analyzer, folder):
    arguments = [folder], tmp_path / "t.csv", tmp_path / "marked"
    with pytest.raises(KeyboardInterrupt):
        BatchJob(analyzer, observer=StopInTheClip()).run(*arguments)
    (tmp_path / "marked" / "a.png.marked.jpg").unlink()
    assert BatchJob(analyzer).run(*arguments).reused == 1
    assert len(list((tmp_path / "marked").iterdir())) == 3


def test_after_a_long_run_only_the_bad_inputs_are_done_again(
    tmp_path, analyzer, folder, monkeypatch
):
    monkeypatch.setattr("mien.workflows.batch.job._WORTH_KEEPING_SECONDS", 0)
    (folder / "b.png").write_text("still being copied")
    assert BatchJob(analyzer).run([folder], tmp_path / "t.csv").parts_kept_in.is_dir()
    write_photo(folder / "b.png", portrait("hopper"))
    summary = BatchJob(analyzer).run([folder], tmp_path / "t.csv")
    assert (summary.reused, summary.rows, summary.parts_kept_in) == (2, 52, None)


def test_a_photo_has_the_same_numbers_alone_and_among_others(tmp_path):
    """The same person is in the same place each time, so a memory of the last would show."""
    taught = Path(__file__).parents[1] / "learning" / "format1.mien"
    analyzer = mien.Analyzer(classifiers=[taught], landmarks=68)
    for number in range(20):
        people = [("collins", 150, 120, 200 + number, number), ("hopper", 380, 120, 200)]
        write_photo(tmp_path / f"in/{number}.png", scene(*people[: number % 3], size=(500, 240)))
    BatchJob(analyzer).run([tmp_path / "in"], tmp_path / "all.parquet")
    together = pd.read_parquet(tmp_path / "all.parquet")
    for number in (1, 2, 3, 17, 19):
        path = str(tmp_path / f"in/{number}.png")
        alone, rows = analyzer.process(read_photo(path)), together[together.source == path]
        assert len(rows) == max(len(alone), 1)
        for field in alone.fields.values():
            if field.columns and alone:
                expected = field.by_column(alone.values[field.name]).T
                assert np.array_equal(rows[list(field.columns)], expected, equal_nan=True)
