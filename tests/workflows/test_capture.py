import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.core.errors import InputError, OutputError, SettingsError
from mien.learning.capture_record import CaptureRecord
from mien.learning.datasets import read_dataset
from mien.workflows.capture import Capture

PICTURE = np.zeros((8, 8, 3), np.uint8)
FORMAT_1 = {
    "kind": "mien capture",
    "format": 1,
    "labels": {"kiss": "kiss", "uber-2": "über"},
    "samples": 1,
    "participants": {"p001": {"name": "Ada", "sittings": 1}},
}


def fill(capture, id):
    for label in capture.labels:
        capture.store(id, label, [PICTURE] * capture.samples)


def test_the_default_is_twenty_samples_of_eleven_shapes(tmp_path):
    with Capture(tmp_path) as capture:
        assert (len(capture.labels), capture.labels[0], capture.samples) == (11, "neutral", 20)


def test_the_first_format_is_written_and_read(tmp_path):
    with Capture(tmp_path, ["kiss", " über ", ""], 1) as capture:
        capture.store(capture.add(" Ada "), "über", [PICTURE])
    assert json.loads((tmp_path / "capture.json").read_bytes()) == FORMAT_1
    assert (tmp_path / "uber-2" / "p001" / "s1" / "001.jpg").exists()
    with Capture(tmp_path, ["KISS", "Über"]) as capture:
        assert capture.done("p001") == ["über"] and capture.add() == "p002"


def test_any_label_trains_under_its_own_name(tmp_path):
    labels = ["../up", "a/b", "CON", ".hidden", "笑顔", "=1+1", "x" * 150, "open mouth"]
    with Capture(tmp_path / "study", labels, 1) as capture:
        fill(capture, capture.add("../../Ada"))
        capture.add_sitting("p001")
        assert capture.done("p001") == []
        fill(capture, "p001")
    dataset = read_dataset(tmp_path / "study")
    expected = {(label, "p001", sitting) for label in labels for sitting in ("s1", "s2")}
    assert {item[1:4] for item in dataset.items} == expected and not dataset.skipped
    assert [path.name for path in tmp_path.iterdir()] == ["study"]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=6, unique_by=str.casefold))
def test_each_label_gets_a_plain_folder_of_its_own(labels):
    folders = CaptureRecord.for_labels(labels, 1).labels
    assert list(folders.values()) == labels and len(set(map(str.lower, folders))) == len(labels)
    assert all(re.fullmatch(r"[A-Za-z0-9][\w -]{0,50}(?<! )", name, re.ASCII) for name in folders)


def test_someone_who_withdraws_leaves_nothing_and_their_id_is_not_used_again(tmp_path):
    with Capture(tmp_path, ["a", "b"], 2) as capture:
        for name in ("Grace", "Ada"):
            fill(capture, capture.add(name))
        with pytest.raises(SettingsError, match="Ada is here already, as p002"):
            capture.add("ada")
        with pytest.raises(SettingsError, match="no participant"):
            capture.remove("..")
        capture.remove("p002")
        assert capture.add() == "p003"
    assert {item.person for item in read_dataset(tmp_path).items} == {"p001"}
    assert "Ada" not in (tmp_path / "capture.json").read_text()


def test_a_folder_that_cannot_be_gone_on_with_is_refused(tmp_path):
    with Capture(tmp_path / "study", ["a", "b"], 2) as capture:
        capture.add()
        with pytest.raises(OutputError, match="in use by another"):
            Capture(tmp_path / "study")
    for options in [{"samples": 3}, {"labels": ["a"]}]:
        with pytest.raises(SettingsError, match="was begun with 2 samples of a, b"):
            Capture(tmp_path / "study", **options)
    with pytest.raises(OutputError, match="holds other files"):
        Capture(tmp_path)


@pytest.mark.parametrize(
    ("labels", "samples", "cause"),
    [(["Joy", "joy"], 1, "twice"), ([" "], 1, "at least one"), (["a"], 0, "from 1 to 200")],
)
def test_bad_choices_make_no_folder(tmp_path, labels, samples, cause):
    with pytest.raises(SettingsError, match=cause):
        Capture(tmp_path / "study", labels, samples)
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "newer mien"), ({"labels": {"..": "a"}}, "damaged"), ({"labels": 1}, "dam")],
)
def test_a_newer_or_damaged_record_is_refused(tmp_path, change, cause):
    (tmp_path / "capture.json").write_text(json.dumps(FORMAT_1 | change))
    with pytest.raises(InputError, match=cause):
        Capture(tmp_path)
