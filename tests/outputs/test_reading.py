import csv
import io
import json

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.core.errors import InputError
from mien.outputs.reading import read_table
from mien.outputs.tables import metadata_path, write_table

TABLE = pa.table(
    {
        "source": ["2024-01-01", "2024-01-01", "2024-01-01"],
        "frame": [0, 1, 1200],
        "time": [0.0, 1 / 30, 1234.5],
        "face": [0, None, 1],
        "box_left": pa.array([1.234, None, 1020.5], pa.float32()),
        "yaw": pa.array([-12.3456789, None, 1e-7], pa.float32()),
        "expression": ["happiness", None, "neutral"],
        "smile": pa.array([None] * 3, pa.float32()),
        "jawOpen": pa.array([0, None, 1], pa.float32()),
        "x_0": pa.array([3, None, 4], pa.float32()),
        "person": ["12", None, "7"],
        "gesture": ["1", None, "1"],
        "gesture_1": pa.array([0.9, None, 0.1], pa.float32()),
    }
)


def saved(path, table=TABLE):
    write_table(path, table.schema, table.to_batches(), {"version": "1"})
    return path


def respelled(path, change, separator=","):
    rows = change(list(csv.reader(io.StringIO(path.read_text()))))
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def each_cell(change):
    return lambda rows: [[change(cell) for cell in row] for row in rows]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_table_reads_as_it_was_written(tmp_path, suffix):
    assert read_table(saved(tmp_path / f"a.{suffix}")) == (TABLE, {"format": 1, "version": "1"})


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_table_without_rows_keeps_its_types(tmp_path, suffix):
    empty = TABLE.select(range(10)).slice(0, 0)
    assert read_table(saved(tmp_path / f"a.{suffix}", empty))[0] == empty


SPREADSHEETS = {
    "decimal commas": each_cell(lambda cell: cell.replace(".", ",")),
    "padding": each_cell(lambda cell: f" {cell} "),
    "words for nothing": lambda rows: [*rows[:2], [*rows[2][:3], "#N/A", "NaN"], rows[3]],
    "title": lambda rows: [["Study 1: time, face"], [], *rows],
    "empty rows": lambda rows: [*rows[:2], [], [""] * 13, [" "], *rows[2:], []],
    "empty columns": lambda rows: [["", *row, "", ""] for row in rows],
    "separator after rows": lambda rows: [rows[0], *([*row, ""] for row in rows[1:])],
    "separator after header": lambda rows: [[*rows[0], ""], *rows[1:]],
    "header": lambda rows: [
        [n.upper().replace("_", " ") for n in rows[0][:11]] + rows[0][11:],
        *rows[1:],
    ],
    "float ids": lambda rows: [[c + ".0" * c.isdigit() for c in row[:4]] + row[4:] for row in rows],
    "thousands": each_cell(lambda cell: {"1200": "1,200", "1020.5": "1,020.5"}.get(cell, cell)),
    "moved keys": lambda rows: [row[4:] + row[:4] for row in rows],
}


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("change", SPREADSHEETS)
def test_a_table_reads_the_same_after_a_spreadsheet(tmp_path, change, separator):
    path = respelled(saved(tmp_path / "a.csv"), SPREADSHEETS[change], separator)
    metadata_path(path).unlink()
    assert read_table(path) == (TABLE, {})


def test_a_table_reads_the_same_after_pandas(tmp_path):
    pd.read_parquet(saved(tmp_path / "a.parquet")).to_parquet(tmp_path / "b.parquet")
    assert read_table(tmp_path / "b.parquet")[0].select(range(11)) == TABLE.select(range(11))


def test_added_columns_lose_no_digit(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        "source,frame,time,face,Trial No,stamp\na,0,0,0,123456789,1700000000123456789\n"
    )
    row = read_table(path)[0].to_pylist()[0]
    assert (row["Trial No"], row["stamp"]) == (123456789, "1700000000123456789")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"path,label\na,b\n", "not a mien table"),
        ("a.csv", b"source,frame,time,face\n\na,0,soon,0\n", "line 3: 'soon' in column 'time'"),
        ("a.csv", b"source,frame,time,face\na,0,0,0.5\n", "'0.5' .* not a whole number"),
        ("a.csv", b"source,frame,time,face\na,0,,0\n", "line 2: column 'time' needs a value"),
        ("a.csv", b"source,frame,time,face,yaw\na,0,0,0,1\na,1,0.", "cut short.* line 3"),
        ("a.csv", b"source,frame,time,face\na,0,0,0\na,1,0,5,0\n", "line 3 has more cells"),
        ("a.csv", b"source,frame,time,face,face\n", "2 columns named 'face'"),
        ("a.csv", b"source,frame,time,face\ncaf\xe9,0,0,0\n", "not UTF-8"),
        ("a.csv", b"source,frame,time,face\na,1,2,0\nTotal,1,2,0\n", "line 3: 'Total'.*summary"),
        ("a.jsonl", b'{"path": "a"}\n', "not a mien table"),
        ("a.jsonl", b'{"source": "a", "fra', "cannot be read as a table"),
        ("a.jsonl", b'{"source":"a","frame":0.5,"time":0,"face":0}', "'frame' cannot be read"),
        ("a.parquet", b"PAR1 and no more", "cannot be read as a table"),
        ("a.xlsx", b"PK", "must end in .csv"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / name)


@pytest.mark.parametrize(
    ("record", "cause"),
    [(json.dumps({"format": 2}), "format 2.*upgrade"), ("{", "damaged"), ("[]", "damaged")],
)
def test_a_newer_or_damaged_record_is_refused(tmp_path, record, cause):
    metadata_path(saved(tmp_path / "a.csv")).write_text(record)
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "a.csv")


NAMES = st.text("aé얼1=+-@'\",; ", min_size=1, max_size=6).filter(lambda text: text == text.strip())
ROWS = st.fixed_dictionaries(
    {
        "source": NAMES,
        "frame": st.integers(0, 10**9),
        "time": st.floats(0, 1e6),
        "face": st.none() | st.integers(0, 10**6),
        "yaw": st.none() | st.floats(-180, 180, width=32),
        "person": st.none() | NAMES,
    }
)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
@given(rows=st.lists(ROWS, min_size=1, max_size=5))
def test_any_rows_read_as_they_were_written(tmp_path_factory, suffix, rows):
    table = pa.Table.from_pylist(rows, TABLE.select(list(rows[0])).schema)
    table = table.select(["source", "frame", "time", "face", "yaw", "person"])
    path = saved(tmp_path_factory.getbasetemp() / f"any.{suffix}", table)
    assert read_table(path)[0].to_pylist() == table.to_pylist()
