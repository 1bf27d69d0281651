from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

import mien
from mien.media.photo import read_photo, write_photo
from mien.media.video import Video
from mien.workflows.batch.job import BatchJob
from tests.scenes import difference, scene, write_clip

IMAGE = scene(("collins", 160, 120, 240), size=(320, 240))


def tone_begins(path):
    with av.open(path) as container:
        for sound in container.decode(audio=0):
            if (loud := np.flatnonzero(np.abs(sound.to_ndarray()[0]) > 0.2)).size:
                return sound.time + loud[0] / sound.sample_rate
    return None


def test_a_photo_is_drawn_as_the_library_draws_it(tmp_path, analyzer):
    write_photo(tmp_path / "a.png", IMAGE)
    BatchJob(analyzer).run([tmp_path / "a.png"], tmp_path / "t.csv", tmp_path / "b.png")
    assert np.array_equal(read_photo(tmp_path / "b.png"), mien.draw(IMAGE, analyzer.process(IMAGE)))


@pytest.mark.parametrize(("suffix", "sound"), [("mp4", "aac"), ("mkv", "pcm_s16le")])
@pytest.mark.parametrize("start", [0, 0.5])
def test_a_clip_keeps_its_timing_and_sound_and_stands_upright(
    tmp_path, analyzer, suffix, sound, start
):
    times = np.array([0, 0.04, 0.3, 0.5, 0.52, 0.9, 1.0, 1.3, 1.34])
    source = write_clip(
        tmp_path / f"a.{suffix}",
        [np.rot90(IMAGE, -1)] * len(times),
        times,
        sound=sound,
        prepare=lambda _, stream: stream.set_display_rotation(90),
    )
    summary = BatchJob(analyzer, start).run([source], tmp_path / "t.csv", tmp_path / "b.mp4")
    frames = list(Video(tmp_path / "b.mp4").frames())
    assert summary.problems == []
    assert [frame.time for frame in frames] == pytest.approx(
        times[times >= start] - start, abs=1e-3
    )
    assert difference(frames[0].image, mien.draw(IMAGE, analyzer.process(IMAGE))) < 5
    assert tone_begins(tmp_path / "b.mp4") == pytest.approx(1 - start, abs=0.03)


def test_a_clip_of_ten_bits_and_wide_pixels_comes_out_undistorted(tmp_path, analyzer):
    def prepare(_, stream):
        stream.pix_fmt, stream.codec_context.sample_aspect_ratio = "yuv420p10le", Fraction(2)

    source = write_clip(tmp_path / "a.mp4", [cv2.resize(IMAGE, (160, 240))] * 3, prepare=prepare)
    BatchJob(analyzer).run([source], tmp_path / "t.csv", tmp_path / "b.mp4")
    marked = next(Video(tmp_path / "b.mp4").frames()).image
    upright = next(Video(source).frames()).image
    assert marked.shape == IMAGE.shape
    assert difference(marked, mien.draw(upright, analyzer.process(upright))) < 6
