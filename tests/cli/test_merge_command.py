import subprocess
import sys

from mien.outputs.reading import read_table


def test_merge_asks_for_the_unit_and_then_joins(tmp_path):
    (tmp_path / "a.csv").write_text("source,frame,time,face\na.mp4,0,0,0\na.mp4,1,0.04,0\n")
    (tmp_path / "gaze.csv").write_text("time;x\n100;0,5\n120;1,5\n140;2,5\n")
    line = [sys.executable, "-m", "mien", "merge", "a.csv", "gaze.csv", "-o", "b.csv"]

    refused = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert (refused.returncode, refused.stderr[-23:]) == (1, "--time-unit s|ms|us|ns\n")

    line += ["--time-unit", "ms", "--offset", "-0.02"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "1 of 2 rows" in done.stdout
    assert read_table(tmp_path / "b.csv")[0]["tracker_x"].to_pylist() == [1.5, None]
