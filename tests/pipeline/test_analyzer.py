import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mien
from mien.media.photo import write_photo
from mien.media.video import Video
from tests.scenes import scene, write_clip

BOX = ["box_left", "box_top", "box_right", "box_bottom"]


def same(first, second):
    pairs = ((first.values[name], second.values[name]) for name in first.fields)
    return np.array_equal(first.ids, second.ids) and all(
        np.array_equal(*pair, equal_nan=True) for pair in pairs
    )


def test_a_photo_gives_the_same_as_a_path_and_as_an_array(tmp_path):
    write_photo(tmp_path / "a.png", image := scene(("hopper", 320, 180, 300)))
    faces = mien.analyze_image(tmp_path / "a.png")
    assert faces.source == str(tmp_path / "a.png")
    assert len(faces) == 1
    assert same(faces, mien.analyze_image(image))


def test_frame_by_frame_equals_the_threaded_pipeline_to_the_bit(tmp_path, analyzer):
    images = [
        scene(("collins", 150 + n, 180, 260), *[("hopper", 480, 180, 200)] * (n > 11))
        for n in range(30)
    ]
    path = write_clip(tmp_path / "a.mp4", images)
    own, buffer = mien.Analyzer(), np.empty_like(images[0])
    for frame, (_, faces) in zip(Video(path).frames(), analyzer.stream(path), strict=True):
        buffer[:] = frame.image
        assert same(own.process(buffer, frame.time), faces)
        buffer[:] = 0
    assert len(faces) == 2


def test_the_table_of_a_video(clip):
    table = mien.analyze_video(clip, measure="pose", landmarks=68).to_pandas()
    assert type(table) is pd.DataFrame
    assert list(table.columns) == [
        *("source", "frame", "time", "face", "confidence", *BOX),
        *("yaw", "pitch", "roll", "head_x", "head_y", "head_z"),
        *(f"{axis}_{point}" for axis in "xyz" for point in range(68)),
    ]
    assert table.frame.tolist() == list(range(50))
    assert table.time.to_numpy() == pytest.approx(np.arange(50) / 25)
    assert table.iloc[:5, 3:].isna().all(axis=None)
    assert table.iloc[5:].notna().all(axis=None)
    assert set(table.face[5:]) == {0}
    assert (table.x_30 - table.frame)[5:].to_numpy() == pytest.approx(140, abs=2)
    assert (table.y_8 - table.box_bottom)[5:].abs().max() < 1


def test_a_span(clip):
    assert mien.analyze_video(clip, start=1, end=1.2).to_pandas().frame.tolist() == [
        25,
        26,
        27,
        28,
        29,
    ]
    with pytest.raises(mien.MienError, match="before end"):
        mien.analyze_video(clip, start=2, end=1)
    with pytest.raises(mien.MienError, match="no frame in the span"):
        mien.analyze_video(clip, start=5)


def test_a_cut_off_video_warns_and_keeps_its_rows(tmp_path):
    path = write_clip(
        tmp_path / "a.mkv", [scene(("hopper", 200 + 4 * n, 180, 300)) for n in range(40)]
    )
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.warns(UserWarning, match="a.mkv: the video is cut off"):
        recording = mien.analyze_video(path)
    assert 5 < len(recording) < 35
    assert "cut off" in recording.problem


def test_time_may_not_fall_without_a_reset():
    analyzer, image = mien.Analyzer(), scene(("hopper", 320, 180, 300))
    analyzer.process(image, 5.0)
    with pytest.raises(mien.MienError, match="reset"):
        analyzer.process(image, 0.0)
    analyzer.reset()
    assert analyzer.process(image, 0.0).frame == 0


def test_leaving_a_stream_early_stops_its_threads(analyzer, clip):
    for _ in analyzer.stream(clip):
        break
    assert "mien" not in [thread.name for thread in threading.enumerate()]


def test_a_program_may_end_in_mid_stream(clip):
    script = f"import mien; stream = mien.Analyzer().stream({str(clip)!r}); next(stream)"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, b"")


def test_mirror_flips_the_picture_on_every_path(clip):
    mirrored, plain = mien.Analyzer(mirror=True), mien.Analyzer()
    for frame, (flipped, faces) in zip(Video(clip).frames(), mirrored.stream(clip), strict=True):
        assert np.array_equal(flipped.image, frame.image[:, ::-1])
        expected = plain.process(flipped.image, frame.time).mesh
        assert np.array_equal(faces.mesh, expected)
        assert np.array_equal(mirrored.process(frame.image, frame.time).mesh, expected)
    assert np.array_equal(mirrored.process(frame.image).box, plain.process(flipped.image).box)


def test_ids_carry_over_when_a_running_analyzer_is_taught():
    analyzer = mien.Analyzer()
    first, second = ("collins", 480, 180, 240), ("hopper", 160, 180, 240)
    for index in range(15):
        faces = analyzer.process(scene(first, *[second] * (index > 2)), index / 25)
    analyzer.teach([Path(__file__).parents[1] / "learning" / "format1.mien"])
    taught = analyzer.process(scene(first, second), 15 / 25)
    assert np.allclose(taught.box, faces.box, atol=3)
    assert "format1" in taught.fields.keys() & analyzer.fields.keys()


def test_a_clip_that_ends_without_a_face_ends_with_empty_rows(tmp_path):
    images = [scene(("hopper", 320, 180, 300))] * 4 + [scene()] * 3
    table = mien.analyze_video(write_clip(tmp_path / "a.mp4", images)).to_pandas()
    assert table.frame.tolist() == list(range(7)) and table.face[:4].tolist() == [0] * 4
    assert table[4:].drop(columns=["source", "frame", "time"]).isna().all(axis=None)
