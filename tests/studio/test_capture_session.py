from contextlib import contextmanager

import pytest

import mien
from mien.media.photo import read_photo
from mien.studio.capture_session import CaptureSession
from mien.studio.server import serving
from mien.workflows.capture import Capture
from tests.scenes import difference, only, scene
from tests.studio.tab import Tab, sitter

LABELS = ["neutral", "eyes/shut"]


@contextmanager
def recording(folder, *options):
    with (
        Capture(folder, *options) as capture,
        serving(CaptureSession(capture)) as address,
        Tab(address) as tab,
    ):
        yield tab


def acting(name):
    return lambda label, frame: sitter(name, label != "neutral", frame % 5)


def test_a_capture_practises_waits_for_one_face_goes_on_and_redoes(folder):
    two = scene(("collins", 90, 120, 200), ("hopper", 240, 120, 180), size=(320, 240))
    with recording(folder, LABELS, 2) as tab:
        tab.do("add", "Eileen")
        tab.do("practise")
        assert tab.sit_through(acting("collins")) == LABELS
        assert tab.state["participants"][0]["practised"] and not list(folder.rglob("*.jpg"))

        tab.do("capture")
        assert tab.show(sitter())["hold"]["countdown"] == 3
        assert tab.show(sitter(), 2.5)["hold"]["have"] == 0
        for image, obstacle in [(scene(size=(320, 240)), "No face"), (two, "2 faces")]:
            hold = tab.show(image, 1)["hold"]
            assert hold["have"] == 0 and hold["obstacle"].startswith(obstacle)
        while (hold["label"], hold["have"]) != (LABELS[1], 1):
            hold = tab.show(sitter(), 1)["hold"]
    assert len(list(folder.rglob("*.jpg"))) == 2

    with recording(folder) as tab:
        assert tab.state["chosen"] == "p001"
        tab.do("capture")
        assert tab.sit_through(acting("collins")) == LABELS[1:]
        first = folder / "neutral" / "p001" / "s1" / "001.jpg"
        assert difference(read_photo(first), sitter()) < 4
        tab.do("capture", "neutral")
        tab.sit_through(lambda *_: sitter(shift=30))
        assert difference(read_photo(first), sitter(shift=30)) < 4 and not tab.problems
    assert len(list(folder.rglob("*.jpg"))) == 4


@pytest.mark.full
def test_train_and_experiment_read_a_capture(folder, tmp_path, command):
    with recording(folder, LABELS, 3) as tab:
        for name in ("collins", "hopper"):
            for step in ("add", "add sitting"):
                tab.do(step)
                tab.do("capture")
                tab.sit_through(acting(name))
    trained = command("train", folder, "-o", "lids.mien")
    assert "24 samples (eyes/shut 12, neutral 12)\n" in trained.stdout and not trained.stderr
    classifier = mien.Classifier.load(tmp_path / "lids.mien")
    assert only(sitter(eyes_shut=True, shift=-9), classifiers=[classifier]).lids.label == LABELS[1]
    studied = command("experiment", "identity", folder, "-o", "study.html", "--draws", 2)
    assert "neutral only: 100.0% with 2 people\n" in studied.stdout
