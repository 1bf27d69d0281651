import pytest

from mien.core.errors import InputError
from mien.media.sheets import read_sheet


@pytest.fixture
def sheet(tmp_path):
    def read(text, names=("a", "b")):
        (tmp_path / "a.csv").write_bytes(text.encode())
        return read_sheet(tmp_path / "a.csv", names)

    return read


def test_labels_stay_text_and_short_rows_keep_their_place(sheet):
    text = (
        '\ufeffsep=;\r\nMy labels\r\n\r\n Path ;LABEL;Person\r\n"a;b.jpg";001\r\n;;\r\nc;NA;07\r\n'
    )
    labels = sheet(text, ["path", "label"])
    assert labels.texts("path").to_pylist() == ["a;b.jpg", "c"]
    assert labels.texts("label").to_pylist() == ["001", "NA"]
    assert labels.texts("person").to_pylist() == [None, "07"]
    assert labels.lines.tolist() == [5, 7]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("a;b\n1,234;0\n", [1.234]),
        ("a;b\n1.234;0,5\n", [1234]),
        ("a;b\n1.234;0.5\n", [1.234]),
        ("a;b\n1.234.567;0\n1.234;0\n", [1234567, 1234]),
        ("a\tb\n1 234,5\t0\n-1,5E-03\t0\n", [1234.5, -0.0015]),
        ('a,b\n"1,234.5",0\n\N{MINUS SIGN}2,0\n+.5,0\n', [1234.5, -2, 0.5]),
        ("a;b\n(1,5);0\n2,5-;0\n\uff13;0\n#DIV/0!;0,5\n", [-1.5, -2.5, 3, None]),
        ("a|b\rNaN|0\r#N/A|0\rinf|0\r|0\r3|0", [None, None, None, None, 3]),
    ],
)
def test_numbers_as_people_spell_them(sheet, text, numbers):
    assert sheet(text).numbers("a").to_pylist() == numbers


@pytest.mark.parametrize("last_row", [b"\xe9,1", b"\xe9"])
def test_another_encoding_is_named_however_late_it_shows(tmp_path, last_row):
    (tmp_path / "a.csv").write_bytes(b"a,b\n" + b"1,2\n" * 9000 + last_row + b"\n")
    with pytest.raises(InputError, match="not UTF-8"):
        read_sheet(tmp_path / "a.csv", ["a"])


def test_whole_numbers_keep_every_digit(sheet):
    both = sheet("a,b\n1700000000123456789,3.0\n")
    assert both.whole_numbers("a").to_pylist() == [1700000000123456789]
    assert both.whole_numbers("b").to_pylist() == [3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\tb\n1\t0\n1,234\t0\n", "line 3: '1,234' in column 'a' may be a fraction or thousands"),
        ("a;b\n1.234;0\n", "line 2: '1.234' .* may be a fraction"),
        ("title\na,b\n1,0\n\n2 px,0\n", "line 5: '2 px' in column 'a' is not a number"),
        ("a,b\n1,5,0\n", "line 2 has more cells"),
        ('a,b\n1,2\n"3,4\n5,6\n', "line 3 opens a quote"),
        ('a,b\n1,2\n3,"4\n5,6\n', "line 3 opens a quote"),
        ("x,y\n1,2\n", "no header row with the columns a, b"),
        pytest.param("a,b" + "," * 10**6, "longer than the limit", id="long"),
    ],
)
def test_what_cannot_be_told_names_its_line(sheet, text, cause):
    with pytest.raises(InputError, match=cause):
        sheet(text).numbers("a")
