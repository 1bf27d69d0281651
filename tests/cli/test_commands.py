import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pandas as pd
import pytest

import mien
from mien.media.video import Video
from mien.workflows.samples import write_sample_photo


def test_the_command_gives_the_librarys_numbers_among_other_files(command, tmp_path, clip):
    write_sample_photo(tmp_path / "a.jpg")
    options = "--measure", "pose,controls", "--landmarks", "66", "--no-smooth", "--fov", "70"
    result = command(
        "analyze", "a.jpg", clip, "-o", "t.parquet", "--start", 0.1, "--end", 1, *options
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert re.fullmatch(
        r"t.parquet: 24 rows from 2 files, 3 faces in 23 frames \(2 with none\), in .* s\n",
        result.stdout,
    )
    settings = {"measure": "pose,controls", "landmarks": 66, "smooth": False, "fov": 70}
    table = pd.read_parquet(tmp_path / "t.parquet")
    alone = mien.analyze_video(clip, 0.1, 1, **settings).to_pandas()
    pd.testing.assert_frame_equal(table[2:].reset_index(drop=True), alone, check_exact=True)
    assert (
        table.yaw[:2].tolist()
        == mien.analyze_image(tmp_path / "a.jpg", **settings).pose[:, 0].tolist()
    )


def test_bad_files_are_named_and_the_rest_are_done(command, tmp_path):
    write_sample_photo(tmp_path / "good.jpg")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "text.jpg").write_text("hello")
    result = command("analyze", "empty.mp4", "text.jpg", "gone.png", "good.jpg", "-o", "t.csv")
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "mien: empty.mp4: is empty",
        "mien: text.jpg: not a photo or video that mien reads, or too damaged to open",
        "mien: gone.png: cannot be read: No such file or directory",
    ]
    assert pd.read_csv(tmp_path / "t.csv").source.tolist() == ["good.jpg"] * 2
    assert len(json.loads((tmp_path / "t.csv.meta.json").read_text())["problems"]) == 3


def test_a_run_that_reads_nothing_leaves_the_output_alone(command, tmp_path):
    (tmp_path / "t.csv").write_text("old")
    assert command("analyze", "gone.png", "-o", "t.csv").returncode == 1
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"t.csv": "old"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "t.xlsx"], "must end in .csv, .parquet, .jsonl"),
        (["-o", "a.jpg/t.csv"], "cannot be written"),
        (["-o", "t.csv", "--measure", "mood"], "no measure is called 'mood'"),
        (["-o", "t.csv", "--start", "3", "--end", "1"], "before end"),
    ],
)
def test_bad_options_get_a_message(command, tmp_path, arguments, message):
    write_sample_photo(tmp_path / "a.jpg")
    result = command("analyze", "a.jpg", *arguments)
    assert result.returncode != 0
    assert message in result.stderr


def test_a_terminal_gets_a_progress_bar(tmp_path, clip):
    reader, terminal = pty.openpty()
    line = [sys.executable, "-m", "mien", "analyze", clip, "-o", tmp_path / "t.csv"]
    with subprocess.Popen(line, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while more := os.read(reader, 4096):
                shown += more
    os.close(reader)
    assert b"clip.mp4" in shown
    assert b"%" in shown


def test_demo(command, tmp_path):
    assert command("demo").returncode == 0
    table = pd.read_csv(tmp_path / "mien-demo" / "mien-sample.csv")
    assert table.groupby("source").face.nunique().tolist() == [2, 2]
    assert len(list(Video(tmp_path / "mien-demo" / "mien-sample.mp4.marked.mp4").frames())) == 125
    assert (tmp_path / "mien-demo" / "mien-sample.jpg.marked.jpg").exists()
