import runpy
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent


def test_the_reference_page_is_current():
    script = runpy.run_path(str(REPOSITORY / "docs" / "make_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()


def test_the_example_counts_the_frames_of_each_face(clip):
    line = [sys.executable, REPOSITORY / "examples" / "who_turned_most.py", clip]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[-1].split()[:2] == ["0.0", "45"]
