import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import mien
from tests.timelines import during, recording, rows

TIMES = np.arange(250) / 25


@pytest.fixture
def study():
    return recording(
        rows(TIMES, source="b.mp4", smile=during(TIMES, (2, 4))),
        rows(TIMES[:100], source="a.mp4", smile=1.0),
        rows([0], source="c.jpg", face=3, smile=0.0),
        problems=["a.mp4: damaged"],
    )


def test_the_summary_and_the_events_are_plain_frames(study):
    summary, events = study.summary(), study.events()
    assert type(summary) is type(events) is pd.DataFrame
    assert summary["source"].tolist() == ["b.mp4", "a.mp4", "c.jpg"]
    np.testing.assert_allclose(summary["seconds_seen"], [10, 4, np.nan])
    np.testing.assert_allclose(summary["smile_share"], [0.2, 1, 0])
    assert summary["blinks_per_minute"].isna().all()
    assert events.iloc[0].tolist() == ["b.mp4", 0, "smile", 2, 4]


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_a_saved_recording_has_the_same_summary(study, tmp_path, suffix):
    study.save(tmp_path / f"study.{suffix}")
    loaded = mien.Recording.load(tmp_path / f"study.{suffix}")
    pd.testing.assert_frame_equal(loaded.summary(), study.summary())
    assert loaded.problem == "a.mp4: damaged"


def test_the_order_of_the_rows_does_not_matter():
    table = rows(TIMES, smile=during(TIMES, (2, 4)))
    shuffled = recording(table.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(shuffled.events(), recording(table).events())
    pd.testing.assert_frame_equal(shuffled.summary(), recording(table).summary())


def test_with_no_face_the_summary_keeps_its_columns(study):
    empty = recording(rows(TIMES, face=None))
    assert len(empty.summary()) == len(empty.events()) == 0
    assert list(empty.summary()) == list(study.summary())


def test_the_plot_shows_the_face_and_the_span_asked_for(study):
    assert study.plot().get_suptitle() == "Face 0 in b.mp4"
    figure = study.plot(face=0, source="a.mp4", start=1, end=2)
    assert figure.get_suptitle() == "Face 0 in a.mp4"
    assert figure.axes[-1].get_xlim() == (1, 2)
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"face": 7}, "no face 7"),
        ({"source": "d.mp4"}, "no face in d.mp4"),
        ({"face": 0}, "2 sources have a face 0"),
        ({"face": 3}, "one picture"),
        ({"start": 12}, "from 12 to 10 s"),
    ],
)
def test_a_plot_that_cannot_be_made_is_explained(study, asked, message):
    with pytest.raises(mien.MienError, match=message):
        study.plot(**asked)


def test_the_command_starts_without_the_heavy_libraries():
    heavy = {"matplotlib", "jinja2", "pandas", "pyarrow"}
    script = f"import sys, mien.cli.app; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
