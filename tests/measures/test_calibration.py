import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mien
from mien.media.photo import write_photo
from mien.workflows.calibrate import calibrate
from mien.workflows.samples import portrait, write_sample_photo
from tests.scenes import follow, only, scene

EVERYTHING = "expression,action_units,blendshapes"
FORMAT_1 = Path(__file__).with_name("calibration-format-1.json")
GLUM = portrait("hopper")  # Her mouth turns down at rest.


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calibration")
    write_photo(folder / "rest.png", GLUM)
    calibrate(folder / "rest.png").save(folder / "rest.json")
    return folder / "rest.json"


def test_the_resting_face_reads_as_rest_and_action_still_shows(saved):
    plain, rest = only(GLUM), only(GLUM, calibration=saved, measure=EVERYTHING)
    assert plain.action_units.au15 > 0.3
    assert max(rest.action_units) < 0.04
    assert rest.expression.neutral > 0.85
    assert rest.blendshapes.mouthFrownLeft == pytest.approx(0, abs=1e-5)
    smiling = only(portrait("collins"), calibration=saved)
    assert smiling.expression.label == "happiness"
    assert smiling.action_units.au12 > 0.5


def test_it_applies_to_the_largest_face_alone_and_stays_with_it(saved):
    widths = [240, 260, 280, 300, 320]
    images = [scene(("collins", 160, 180, width), ("hopper", 480, 180, 260)) for width in widths]
    plain, calibrated = follow(images), follow(images, calibration=saved)
    assert [faces.calibrated.tolist() for faces in calibrated] == [[0, 1]] * 5
    assert np.array_equal(plain[-1].action_units[0], calibrated[-1].action_units[0])
    assert "calibrated" not in plain[0].fields


def test_through_the_commands(command, tmp_path, clip):
    result = command("calibrate", clip, "-o", "me.json", "--start", 0.5, "--end", 1)
    assert result.returncode == 0
    assert "this face is smiling" in result.stderr
    assert command("analyze", clip, "-o", "t.csv", "--calibration", "me.json").returncode == 0
    table = pd.read_csv(tmp_path / "t.csv").dropna()
    assert table.au12.median() < 0.1
    assert set(table.calibrated) == {1}
    assert json.loads((tmp_path / "t.csv.meta.json").read_text())["neutral"]["au12"] > 0.5


def test_another_kind_of_file_is_not_overwritten(command, tmp_path, clip):
    (tmp_path / "t.csv").write_text("a,b")
    assert "would be overwritten" in command("calibrate", clip, "-o", "t.csv").stderr
    assert (tmp_path / "t.csv").read_text() == "a,b"


def test_no_face_or_several_get_a_message(tmp_path, clip):
    write_sample_photo(tmp_path / "two.jpg")
    with pytest.raises(mien.MienError, match=r"two.jpg: shows 2 faces"):
        calibrate(tmp_path / "two.jpg")
    with pytest.raises(mien.MienError, match="shows no face"):
        calibrate(clip, end=0.1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_opens_as_editors_save_it(tmp_path, encoding):
    (path := tmp_path / "a.json").write_text(FORMAT_1.read_text(), encoding, newline="\r\n")
    analyzer = mien.Analyzer(calibration=path, measure=EVERYTHING)
    assert analyzer.describe()["neutral"] == json.loads(FORMAT_1.read_text())["neutral"]
    assert analyzer.process(portrait("hopper"))[0].expression.label == "neutral"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: "[]", "not a file from `mien calibrate`"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "needs a newer mien"),
        (lambda text: text.replace('"au04": ', '"au04": -'), "au04 must be a number from 0 to 1"),
        (lambda text: text.replace('"au04"', '"other"'), "has no value for au04"),
    ],
)
def test_a_bad_file_is_named(tmp_path, change, message):
    (tmp_path / "a.json").write_text(change(FORMAT_1.read_text()))
    with pytest.raises(mien.MienError, match=f"a.json: .*{message}"):
        mien.Analyzer(calibration=tmp_path / "a.json")
