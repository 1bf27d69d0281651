import pytest

from mien.core.errors import InputError
from mien.learning.datasets import read_dataset


@pytest.fixture
def data(tmp_path):
    """Make files, which are only listed and so may be empty, and perhaps labels.csv."""

    def make(*names, sheet=None):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        if sheet is not None:
            (tmp_path / "labels.csv").write_bytes(sheet.encode())
        return tmp_path

    return make


def listed(path):
    return [(item.path.name, *item[1:4]) for item in read_dataset(path).items]


def reasons(path):
    return [skipped.reason for skipped in read_dataset(path).skipped]


def test_folders_give_the_label_the_person_and_the_sitting(data):
    root = data("kiss/a.jpg", "kiss/Ada/b.mp4", "wink/Ada/monday/burst/c.png", "loose.jpg")
    (root / "squint").mkdir()
    assert listed(root) == [
        ("a.jpg", "kiss", None, None),
        ("b.mp4", "kiss", "Ada", None),
        ("c.png", "wink", "Ada", "monday"),
    ]
    assert reasons(root) == ["is in no label's folder", "holds no photos or videos"]


def test_a_spreadsheets_csv_is_read_by_its_name_or_its_folders(data):
    sheet = "\ufeffLabel;Path;Person;Session\r\nNA;in\\a.jpg;007;1\r\n;;;\r\nsad;b.jpg;;\r\n"
    root = data("in/a.jpg", "b.jpg", "forgotten.jpg", "notes.csv", sheet=sheet)
    expected = [("a.jpg", "NA", "007", "1"), ("b.jpg", "sad", None, None)]
    assert listed(root / "labels.csv") == listed(root) == expected
    assert reasons(root) == ["is not in labels.csv"]


def test_case_and_outer_spaces_make_no_new_label_or_person(data):
    sheet = "path,label,person\na.jpg,JOY,Ada\nb.jpg, joy ,ada\nc.jpg,joy.,Ada \n"
    root = data("a.jpg", "b.jpg", "c.jpg", sheet=sheet)
    assert {row[1:3] for row in listed(root)} == {("joy", "Ada")}


def test_doubtful_rows_are_skipped_and_a_repeated_one_counts_once(data):
    rows = "a.jpg,x ./a.jpg,X b.jpg,x b.jpg,y gone.jpg,x c.jpg, ,x".split()  # noqa: SIM905
    root = data("a.jpg", "b.jpg", "c.jpg", sheet="\n".join(["path,label", *rows]))
    assert listed(root) == [("a.jpg", "x", None, None)]
    assert reasons(root) == [
        "does not exist (line 6 of labels.csv)",
        "has no label on line 7 of labels.csv",
        "has no path on line 8",
        "is listed with more than one label: x, y",
    ]


@pytest.mark.parametrize(
    ("names", "sheet", "message"),
    [
        ([], None, "holds no photos or videos"),
        (["a.jpg"], None, "a folder for each label"),
        (["a.jpg"], "file,class\na.jpg,x\n", "labels.csv has no header row with .* path, label"),
        ([], "path,label\na.jpg,x\n", "no labelled file; .*a.jpg does not exist"),
        ([], "path,label\n", "no labelled file"),
        (["train/joy/a.jpg", "test/joy/b.jpg"], None, r"parts of a split \(test, train\)"),
        (["S005/001/S005_001_00000001.png"], None, "not its folder of labels, Emotion"),
    ],
)
def test_data_with_no_labels_gets_its_cause(data, names, sheet, message):
    with pytest.raises(InputError, match=message):
        read_dataset(data(*names, sheet=sheet))


def test_of_two_lists_neither_is_guessed(data):
    root = data("a.jpg", sheet="path,label\na.jpg,x\n")
    (root / "older.csv").write_text("path,label\na.jpg,y\n")
    with pytest.raises(InputError, match=r"labels\.csv, older\.csv"):
        read_dataset(root)


@pytest.mark.parametrize("above", ["", "KDEF/"])
def test_kdef_as_it_comes(data, above):
    names = "AF01/AF01AFS.JPG", "AF01/AF01AFHL.JPG", "BF01/BF01HAS.JPG", "BF01/BF01V.JPG"
    root = data(*(above + name for name in names))
    assert listed(root) == [
        ("AF01AFHL.JPG", "fear", "F01", "A"),
        ("AF01AFS.JPG", "fear", "F01", "A"),
        ("BF01HAS.JPG", "happiness", "F01", "B"),
    ]
    assert [item.take for item in read_dataset(root).items] == ["AF01AF", "AF01AF", "BF01HA"]
    assert len(reasons(root)) == 1


def test_published_names_give_the_person_under_a_label_of_ones_own(data):
    root = data("bad/AM02ANS.JPG", "good/BM02/BM02HAS.JPG", "good/S010_004_00000017.png")
    assert listed(root) == [
        ("AM02ANS.JPG", "bad", "M02", "A"),
        ("S010_004_00000017.png", "good", "S010", None),
        ("BM02HAS.JPG", "good", "M02", "B"),
    ]


@pytest.mark.parametrize("named", [".", "cohn-kanade-images"])
def test_ck_gives_the_first_frame_and_the_peak_of_each_labelled_sequence(data, named):
    frames = [
        f"cohn-kanade-images/S005/00{take}/S005_00{take}_{frame:08}.png"
        for take in (1, 2)
        for frame in range(1, 12)
    ]
    note = "Emotion/S005/001/S005_001_00000011_emotion.txt"
    root = data(*frames, note)
    (root / note).write_text("   3.0000000e+00\n")
    items = read_dataset(root / named).items
    assert [(int(item.path.stem[-8:]), item.label) for item in items] == [
        (1, "neutral"),
        *((frame, "disgust") for frame in (9, 10, 11)),
    ]
    assert {(item.person, item.take) for item in items} == {("S005", "S005_001")}
    assert reasons(root / named) == ["is a sequence that CK+ gives no label"]


def test_one_video_is_not_taken_for_a_list_of_labels(clip):
    with pytest.raises(InputError, match=r"is one photo or video.*a folder for each label"):
        read_dataset(clip)
