import csv
import json

import pytest

from tests.labelled import write_eyes

FORMULA, MARKUP = "=1+1", "<b>[red]$x^$"


@pytest.fixture(scope="module")
def eyes(tmp_path_factory):
    return write_eyes(tmp_path_factory.mktemp("eyes"), (FORMULA, MARKUP))


def test_json_has_the_scores_and_the_skipped_photo(command, eyes):
    options = "--method", "eyes-svm", "--split", "known-people", "--folds", 4, "--json"
    result = json.loads(command("evaluate", eyes, *options).stdout)
    assert [result[key] for key in ("accuracy", "balanced_accuracy", "mcc", "n")] == [1, 1, 1, 8]
    assert (result["labels"], result["confusion"]) == ([MARKUP, FORMULA], [[4, 0], [0, 4]])
    (skipped,) = result["skipped"]
    assert skipped["path"].endswith("wall.png")
    assert "no face" in skipped["reason"]


def test_methods_stand_side_by_side(command, eyes):
    methods = "--method", "lbp,signature-svm", "--method", "eyes-svm"
    printed = command("evaluate", eyes, *methods).stdout
    assert printed.startswith("8 samples of 2 people, 2 labels, 1 skipped; unseen-people, 2 folds")
    assert "label samples lbp signature-svm eyes-svm" in " ".join(printed.split())
    assert MARKUP in printed
    result = json.loads(command("evaluate", eyes, *methods, "--json").stdout)
    assert list(result["methods"]) == ["lbp", "signature-svm", "eyes-svm"]


def test_one_label_is_refused(command, eyes, tmp_path):
    (tmp_path / "labels.csv").write_text(f"path,label\n{next(eyes.rglob('photo.png'))},kiss\n")
    result = command("evaluate", "labels.csv", "--method", "lbp", "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert "one label only (kiss)" in result.stderr


def test_an_experiment_writes_labels_as_text(command, eyes, tmp_path):
    result = command("experiment", "expression", eyes, "-o", "out.html", "--within-bursts")
    assert result.returncode == 0
    assert "(optimistic)" in result.stdout
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<td>&lt;b&gt;[red]$x^$</td>" in page
    assert "<b>Optimistic.</b>" in page
    assert page.count("<img") == 3
    draws, cells = (
        list(csv.DictReader((tmp_path / name).read_text(encoding="utf-8").splitlines()))
        for name in ("out.csv", "out.confusion.csv")
    )
    assert [row["optimistic"] for row in draws] == ["true"] * 10 + ["false"] * 10
    assert {row["truth"] for row in cells} == {f"'{FORMULA}", MARKUP}


def test_the_identity_study_tells_the_two_portraits_apart(command, eyes):
    result = command("experiment", "identity", eyes, "-o", "who.html", "--draws", 2)
    assert "all 2 expressions: 100.0% with 2 people\n" in result.stdout


@pytest.mark.parametrize("data", [".", "labels.csv"])
def test_an_experiments_numbers_never_replace_its_labels(command, eyes, tmp_path, data):
    sheet = f"path,label\n{next(eyes.rglob('photo.png'))},x\n"
    (tmp_path / "labels.csv").write_text(sheet)
    result = command("experiment", "identity", data, "-o", "labels.html")
    assert "labels.csv: is also an input" in result.stderr
    assert (result.returncode, (tmp_path / "labels.csv").read_text()) == (1, sheet)
