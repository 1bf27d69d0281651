from fractions import Fraction
from itertools import islice

import cv2
import numpy as np
import pytest
from PIL import Image

from mien.core.errors import InputError
from mien.media.inputs import open_media
from mien.media.video import Video
from mien.workflows.samples import portrait
from tests.scenes import difference, write_clip

PICTURE = portrait("collins")[80:240, 80:320]
MOVING = [np.roll(PICTURE, 3 * index, axis=1) for index in range(60)]
KINDS = [
    ("mp4", "libx264"),
    ("mkv", "libx264"),
    ("ts", "libx264"),
    ("avi", "mpeg4"),
    ("avi", "libx264"),
    ("mpg", "mpeg2video"),
    ("webm", "libvpx"),
    ("wmv", "wmv2"),
]


def first_image(path):
    return next(Video(path).frames()).image


def read_until_error(path):
    frames = []
    with pytest.raises(InputError) as error:
        for frame in Video(path).frames():
            frames.append(frame)
    return frames, str(error.value)


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_rotation_metadata(tmp_path, quarters, flipped):
    stored = np.rot90(PICTURE[:, ::-1] if flipped else PICTURE, -quarters)
    path = write_clip(
        tmp_path / "a.mp4",
        [stored] * 2,
        prepare=lambda _, stream: stream.set_display_rotation(90 * quarters, hflip=flipped),
    )
    assert difference(first_image(path), PICTURE) < 4


def test_non_square_pixels(tmp_path):
    def widen(_, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    path = write_clip(tmp_path / "a.mp4", [cv2.resize(PICTURE, (120, 160))] * 2, prepare=widen)
    assert difference(first_image(path), PICTURE) < 5


def test_ten_bits(tmp_path):
    def deepen(_, stream):
        stream.pix_fmt = "yuv420p10le"

    assert (
        difference(first_image(write_clip(tmp_path / "a.mp4", MOVING[:2], prepare=deepen)), PICTURE)
        < 4
    )


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_each_frame_has_its_own_time_from_zero(tmp_path, suffix):
    times = np.array([0, 0.04, 0.2, 0.21, 0.7, 0.74])
    path = write_clip(tmp_path / f"a.{suffix}", MOVING[:6], times + 1.4)
    assert [frame.time for frame in Video(path).frames()] == pytest.approx(times, abs=1e-3)


def test_metadata_that_is_not_utf8(tmp_path):
    def name(container, _):
        container.metadata["title"] = "café"

    path = write_clip(
        tmp_path / "a.avi", MOVING[:3], codec="mpeg4", prepare=name, metadata_encoding="latin-1"
    )
    assert b"caf\xe9" in path.read_bytes()
    assert len(list(Video(path).frames())) == 3


@pytest.mark.parametrize(("suffix", "codec"), KINDS)
@pytest.mark.parametrize(("start", "end"), [(0.1, 0.5), (0.8, 1.0), (1.3, 1.5), (2.3, 9)])
def test_a_span_gives_the_same_frames_as_the_whole(tmp_path, suffix, codec, start, end):
    video = Video(write_clip(tmp_path / f"a.{suffix}", MOVING, codec=codec))
    whole = list(video.frames())
    assert [frame.index for frame in whole] == list(range(60))
    assert [frame.time for frame in whole] == pytest.approx(np.arange(60) / 25)
    expected = [frame for frame in whole if start <= frame.time < end]
    for frame, same in zip(video.frames(start, end), expected, strict=True):
        assert (frame.index, frame.time) == (same.index, same.time)
        assert np.array_equal(frame.image, same.image)


@pytest.mark.parametrize(("suffix", "codec"), [KINDS[0], KINDS[1], KINDS[3]])
@pytest.mark.parametrize("kept", [0.5, 0.73])
def test_a_cut_off_video_gives_what_it_has_and_then_the_time(tmp_path, suffix, codec, kept):
    index_first = {"container_options": {"movflags": "+faststart"}} if suffix == "mp4" else {}
    path = write_clip(tmp_path / f"a.{suffix}", MOVING, codec=codec, **index_first)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    frames, message = read_until_error(path)
    assert 5 < len(frames) < 55
    assert message == f"{path}: the video is cut off or damaged after {frames[-1].time:.2f} s"


def test_frames_after_damage_are_still_read(tmp_path):
    content = bytearray((path := write_clip(tmp_path / "a.mp4", MOVING)).read_bytes())
    middle = len(content) // 2
    content[middle : middle + 3000] = bytes(3000)
    path.write_bytes(content)
    frames, message = read_until_error(path)
    assert frames[-1].time == pytest.approx(59 / 25)
    assert "the video is damaged at" in message


def test_sound_that_outlasts_the_picture_is_no_damage(tmp_path):
    path = write_clip(tmp_path / "a.mkv", MOVING, sound="aac")
    assert len(list(Video(path).frames())) == 60


def test_an_animated_gif_is_a_video(tmp_path):
    first, *rest = map(Image.fromarray, MOVING[:4])
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=100)
    times = [frame.time for frame in open_media(tmp_path / "a.gif").frames()]
    assert times == pytest.approx([0, 0.1, 0.2, 0.3])


def test_a_playlist_is_not_followed(tmp_path):
    write_clip(tmp_path / "private.mp4", MOVING[:2])
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(InputError, match="not a photo or video"):
        Video(tmp_path / "a.mp4")


def test_a_name_with_a_colon_is_a_file(tmp_path, monkeypatch):
    write_clip(tmp_path / "take:1.mp4", MOVING[:2])
    monkeypatch.chdir(tmp_path)
    assert len(list(Video("take:1.mp4").frames())) == 2


def test_joined_recordings_keep_their_own_sizes_and_time_goes_on(tmp_path):
    wide = write_clip(tmp_path / "a.ts", MOVING[:10])
    tall = write_clip(tmp_path / "b.ts", [np.rot90(PICTURE)] * 10)
    (tmp_path / "c.ts").write_bytes(wide.read_bytes() + tall.read_bytes())
    frames = list(islice(Video(tmp_path / "c.ts").frames(), 20))
    assert [frame.size for frame in frames] == [(240, 160)] * 10 + [(160, 240)] * 10
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 25)


@pytest.mark.parametrize("suffix", ["mkv", "flv"])
def test_a_hole_that_the_demuxer_skips_is_reported(tmp_path, suffix):
    content = bytearray((path := write_clip(tmp_path / f"a.{suffix}", MOVING)).read_bytes())
    fifth = len(content) // 5
    content[2 * fifth : 3 * fifth] = bytes(fifth)
    path.write_bytes(content)
    frames, message = read_until_error(path)
    assert len(frames) < 60
    assert "damaged" in message


def test_motion_jpeg_is_a_video(tmp_path):
    (tmp_path / "a.mjpeg").write_bytes(cv2.imencode(".jpg", PICTURE)[1].tobytes() * 3)
    assert len(list(open_media(tmp_path / "a.mjpeg").frames())) == 3
