import csv
import re

import pyarrow as pa
import pytest

from mien.core.errors import InputError, MienError, OutputError
from mien.outputs.reading import read_table
from mien.outputs.tables import write_table
from mien.workflows.merge import merge

EPOCH_NS = 1_700_000_000_123_456_789
X = [0, 10, 20, 30, 40]


def save_table(path, sources=("clips/a.mp4",), **more):
    """Five frames of each source, at 10 a second."""
    rows = [
        {"source": source, "frame": frame, "time": frame / 10, "face": 0} | more
        for source in sources
        for frame in range(5)
    ]
    table = pa.Table.from_pylist(rows)
    write_table(path, table.schema, table.to_batches(), {"version": "1"})
    return path


@pytest.fixture
def join(tmp_path):
    def run(header, rows, table=None, output=None, **options):
        (tmp_path / "gaze.csv").write_text("\n".join([header, *rows, ""]), encoding="utf-8")
        table = table or save_table(tmp_path / "table.csv")
        return merge(table, tmp_path / "gaze.csv", output, **options)

    return run


def added(merged):
    return merged.table.select(merged.columns).to_pydict()


def plain(ticks=range(41)):
    """Samples at 100 a second, each with its own number as its value."""
    return "Time (ms),x", [f"{5000 + tick * 10},{tick}" for tick in ticks]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, X),
        ({"offset": 0.15}, [None, None, 5, 15, 25]),
        ({"offset": -0.123}, [12, 22, 32, None, None]),
        ({"origin": 5100, "offset": 0.3}, [None, None, 0, 10, 20]),
        ({"time_unit": "s", "offset": -100}, [10] * 5),
    ],
)
def test_the_offset_is_the_videos_time_at_the_first_sample(join, options, expected):
    assert added(join(*plain(), **options)) == {"tracker_x": expected}


def test_a_hole_stays_empty_in_rows_of_any_order(join):
    samples = plain([tick for tick in range(40, -1, -1) if tick != 20])
    assert added(join(*samples))["tracker_x"] == [0, 10, None, 30, 40]
    assert added(join(*samples, max_gap=0.02))["tracker_x"] == [0, 10, 19, 30, 40]


@pytest.mark.parametrize("zone", ["", "+02:00"])
def test_dates_need_no_unit(join, zone):
    rows = [f"2024-01-31T09:30:00.{tick:02}{zone},{tick}" for tick in range(41)]
    assert added(join("timestamp,x", rows))["tracker_x"] == X


def test_pupil_core_takes_the_eye_that_is_seen(join):
    header = "gaze_timestamp,world_index,confidence,norm_pos_x,base_data"
    rows = []
    for tick in range(42):
        at = -7 + tick / 100
        left, right = 0.1 if tick in (10, 20) else 0.9, 0.2 if tick == 20 else 0.8
        rows += [f"{at},0,{left},{tick},{at}-0", f"{at + 0.004},0,{right},{tick}.5,{at}-1"]
    merged = join(header, rows, offset=-0.001)
    assert added(merged)["tracker_norm_pos_x"] == [0, 10.5, None, 30, 40]
    assert added(merged)["tracker_confidence"] == [0.9, 0.8, 0.1, 0.9, 0.9]
    assert (merged.tracker, merged.matched) == ("Pupil Core", 4)
    assert join(header, rows, min_confidence=0).matched == 5


def test_pupil_cores_pupils_get_columns_for_each_eye(join):
    rows = [
        f"{3 + tick / 100},{eye},1,0.5,{tick + eye * 100 if method == 'pye3d' else -1},{method}"
        for eye, first in ((0, 0), (1, 5))
        for tick in range(first, 41)
        for method in ("2d c++", "pye3d")
    ]
    header = "pupil_timestamp,eye_id,confidence,norm_pos_x,diameter,method"
    assert added(join(header, rows, columns=["Diameter"])) == {
        "tracker_eye0_diameter": X,
        "tracker_eye1_diameter": [None, 110, 120, 130, 140],
    }


def neon(spell=str):
    return "section id,recording id,timestamp [ns],gaze x [px],worn,blink id", [
        f"s,r,{spell(EPOCH_NS + tick * 10**7)},{tick},{float(tick != 10)},{'1' * (tick == 30)}"
        for tick in range(41)
    ]


@pytest.mark.parametrize("spell", [str, lambda ns: f"{ns:.14E}", lambda ns: f"{ns}.0"])
def test_neon_has_no_gaze_in_blinks_or_off_the_head(join, spell):
    assert added(join(*neon(spell), offset=0.001)) == {
        "tracker_gaze_x_px": [None, None, 20, None, 40],
        "tracker_worn": [None, 0, 1, 1, 1],
        "tracker_blink_id": [None, None, None, 1, None],
    }


def test_nanoseconds_are_recorded_to_the_last_digit(join):
    assert join(*neon()).metadata["merged"]["tracker_"]["origin"] == EPOCH_NS


def tobii(unit=" [\N{MICRO SIGN}s]", recordings=("R1",)):
    names = "Sensor,Recording name,Gaze point X,Pupil diameter left,Validity left,Validity right"
    rows = []
    for name in recordings:
        rows.append(f"0\t\t{name}\t\t\t\t")
        for tick in range(41):
            at = 90_000 + tick * 10_000
            left, right = ("Invalid" if tick in lost else "Valid" for lost in ((10, 20), (20,)))
            rows.append(f"{at}\tMouse\t{name}\t999\t\t\t")
            rows.append(f"{at}\tEye Tracker\t{name}\t{tick}\t3,25\t{left}\t{right}")
    return f"Recording timestamp{unit},{names}".replace(",", "\t"), rows


@pytest.mark.parametrize(
    ("export", "options"),
    [
        (tobii(), {}),
        ((tobii()[0], [re.sub("Mouse|Eye Tracker", "", row) for row in tobii()[1]]), {}),
        (tobii(unit=""), {"time_unit": "us"}),
        (tobii(recordings=["R1", "R2"]), {"recording": "R2"}),
    ],
)
def test_tobii_has_other_rows_and_a_validity_for_each_eye(join, export, options):
    assert added(join(*export, **options)) == {
        "tracker_gaze_point_x": [0, 10, None, 30, 40],
        "tracker_pupil_diameter_left": [3.25, None, None, 3.25, 3.25],
        "tracker_validity_left": ["Valid", "Invalid", "Invalid", "Valid", "Valid"],
        "tracker_validity_right": ["Valid", "Valid", "Invalid", "Valid", "Valid"],
    }


@pytest.mark.parametrize(
    ("export", "options", "cause"),
    [
        (tobii(unit=""), {}, "no unit for 'Recording timestamp'.*--time-unit"),
        (tobii(recordings=["R1", "R2"]), {}, "'R1', 'R2'; pick one with --recording"),
        (neon(lambda ns: f"{ns:.5E}"), {}, "line 2: '1.70000E.18'.* has lost digits"),
        (("when,x", ["1,2"]), {}, "--time-column"),
        (("time,timestamp,x", ["1,2,3"]), {}, "pick one with --time-column"),
        (("time_s,x", []), {}, "has no samples"),
        (("time_s,x", ["1,2", ",3"]), {}, "line 3: column 'time_s' needs a value"),
        (("t_s,x", ["0,1.5", "1,ca. 2", "2,2.5"]), {}, "line 3: 'ca. 2' .* is not a number"),
        (plain(), {"offset": 60}, "from 60 to 60.4 s of the video.*--offset"),
        (plain(), {"offset": float("nan")}, "finite"),
        (plain(), {"time_unit": "min"}, "--time-unit is one of"),
        (plain(), {"columns": ["y"]}, "no column 'y'; it has"),
        (plain(), {"prefix": "head_"}, "'head_x' is taken"),
        (plain(), {"prefix": "="}, "--prefix is a word"),
    ],
)
def test_what_cannot_be_told_names_the_option(join, tmp_path, export, options, cause):
    with pytest.raises(MienError, match=cause):
        join(*export, output=tmp_path / "out.csv", **options)
    assert not (tmp_path / "out.csv").exists()


def test_one_of_several_sources_must_be_picked(join, tmp_path):
    table = save_table(tmp_path / "two.csv", ["clips/a.mp4", "clips/b.mp4"])
    with pytest.raises(InputError, match=r"--source: clips/a\.mp4, clips/b\.mp4"):
        join(*plain(), table)
    assert join(*plain(), table, source="b.mp4").table["source"].to_pylist() == ["clips/b.mp4"] * 5


@pytest.mark.parametrize("name", ["table.csv", "gaze.csv"])
def test_no_input_is_overwritten(join, tmp_path, name):
    with pytest.raises(OutputError, match="also an input"):
        join(*plain(), output=tmp_path / name)
    assert "tracker_x" not in (tmp_path / name).read_text()


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_merged_table_opens_again_and_takes_a_second_tracker(join, tmp_path, suffix):
    table = save_table(tmp_path / "odd.parquet", ["-a.mp4"], **{"=note, 1": "@me"})
    header = "t_ms,confidence,=cmd(),id,nothing,size %,size °"
    rows = [
        f"{tick * 100},-0.123456789012,{note},001,,1,2"
        for tick, note in enumerate(["=1+1", "'=1", "-3", "-x", "plain"])
    ]
    merged = join(header, rows, table, output := tmp_path / f"out.{suffix}")
    assert read_table(output) == (merged.table, merged.metadata)
    with pytest.raises(InputError, match="--prefix"):
        join(header, rows, output)
    assert list(join(*plain(), output, prefix="b_").metadata["merged"]) == ["tracker_", "b_"]
    if suffix == "csv":
        with output.open(encoding="utf-8") as file:
            cells = list(csv.DictReader(file))
        assert [row["tracker_cmd"] for row in cells] == ["'=1+1", "''=1", "-3", "'-x", "plain"]
        assert (cells[0]["'=note, 1"], cells[0]["tracker_size_2"]) == ("'@me", "2")
        assert cells[0]["tracker_confidence"] == "-0.123456789012"


def test_joined_columns_may_not_pass_for_a_classifiers_labels(join, tmp_path):
    table = save_table(tmp_path / "t.csv", tracker="up", tracker_up=0.9, tracker_down=0.1)
    with pytest.raises(InputError, match="classifier 'tracker'; give another --prefix"):
        join(*plain(), table)
    assert added(join(*plain(), table, prefix="tobii_")) == {"tobii_x": X}
