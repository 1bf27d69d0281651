import runpy
import subprocess
import sys
from pathlib import Path

from mien.workflows.samples import portrait
from tests.scenes import only, with_irises_moved, write_clip

REPOSITORY = Path(__file__).parent.parent


def test_the_reference_page_is_current():
    script = runpy.run_path(str(REPOSITORY / "docs" / "make_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


def test_the_example_counts_the_frames_of_each_face(clip):
    line = [sys.executable, REPOSITORY / "examples" / "who_turned_most.py", clip]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[-1].split()[:2] == ["0.0", "45"]


def run_example(name, source, folder):
    line = [sys.executable, REPOSITORY / "examples" / name, source]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, check=True).stdout


def test_the_booth_takes_one_photo_of_a_smile(clip, tmp_path):
    run_example("smile_booth.py", clip, tmp_path)
    (photo,) = tmp_path.glob("smile_*.jpg")
    assert only(photo).smile > 0.8


def test_the_robot_greets_someone_until_they_look_away(tmp_path):
    looking, away = portrait("collins"), with_irises_moved("collins", (6, 0))
    clip = write_clip(tmp_path / "clip.mp4", [looking] * 8 + [away] * 17)
    greeting, parting = run_example("attentive_robot.py", clip, tmp_path).splitlines()
    assert greeting.endswith("0 degrees and greet face 0")
    assert parting.startswith("face 0 looks away")
