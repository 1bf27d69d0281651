import av
import numpy as np
import pytest
from PIL import Image

from mien.core.errors import InputError, OutputError
from mien.media.photo import WRITABLE_PHOTOS, read_photo, write_photo
from mien.media.video import Video
from mien.media.video_writer import WRITABLE_VIDEOS
from mien.workflows.altering import alter
from tests.scenes import difference, scene, write_clip

FACE = scene(("collins", 80, 60, 130), size=(160, 120))
NOTE = "Altered by mien: turned negative"


def negative(image, faces):
    return 255 - image


@pytest.mark.parametrize("suffix", WRITABLE_PHOTOS)
def test_a_photo_comes_out_upright_with_the_note_alone(tmp_path, analyzer, suffix):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ada Byron"})
    Image.fromarray(np.rot90(FACE)).save(tmp_path / "a.png", exif=exif)
    output = tmp_path / f"b{suffix.upper()}"
    done = alter(tmp_path / "a.png", output, negative, analyzer, note=NOTE)
    assert (done.frames, done.most_faces, done.has_sound) == (1, 1, False)
    assert difference(read_photo(output), 255 - FACE) < 4
    assert NOTE.encode() in output.read_bytes() and b"Byron" not in output.read_bytes()
    with Image.open(output) as photo:
        assert suffix == ".bmp" or photo.getexif()[0x010E] == NOTE


@pytest.mark.parametrize("suffix", WRITABLE_VIDEOS)
def test_a_clip_keeps_its_times_and_sound(tmp_path, analyzer, suffix):
    times, shares, output = [0, 0.04, 0.2, 0.24, 0.4], [], tmp_path / f"b{suffix}"
    source = write_clip(tmp_path / "a.mp4", [FACE] * 5, times, sound="aac")
    done = alter(source, output, negative, analyzer, note=NOTE, progress=shares.append)
    assert (done.frames, done.frames_with_face, done.has_sound, done.problem) == (5, 5, True, None)
    frames = list(Video(output).frames())
    assert [frame.time for frame in frames] == pytest.approx(times, abs=0.002)
    assert difference(frames[-1].image, 255 - FACE) < 6
    assert len(shares) == 5 and shares == sorted(shares) and shares[-1] > 0.8
    with av.open(output) as clip:
        assert len(clip.streams.audio) == 1
        assert {key.lower(): text for key, text in clip.metadata.items()}["comment"] == NOTE


def test_without_a_face_nothing_is_written(tmp_path, analyzer):
    write_photo(tmp_path / "a.png", scene())
    write_clip(tmp_path / "a.mp4", [scene()] * 3)
    for source in sorted(tmp_path.iterdir()):
        output = source.with_stem("b")
        with pytest.raises(InputError, match="no face was found"):
            alter(source, output, negative, analyzer, note=NOTE)
    assert {path.stem for path in tmp_path.iterdir()} == {"a"}
    assert alter(source, output, negative, analyzer, note=NOTE, needs_face=False).frames == 1


def test_a_wrong_output_is_refused_before_any_work(tmp_path, analyzer):
    write_photo(tmp_path / "a.png", FACE)
    (tmp_path / "c.png").mkdir()
    for name, cause in ("a.png", "also an input"), ("b.mp4", "must end in"), ("c.png", "a folder"):
        with pytest.raises(OutputError, match=cause):
            alter(tmp_path / "a.png", tmp_path / name, None, analyzer, note=NOTE)


def test_a_damaged_clip_keeps_what_can_be_read(tmp_path, analyzer):
    source = write_clip(tmp_path / "a.mkv", [np.roll(FACE, shift, 1) for shift in range(40)])
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 6 // 10])
    done = alter(source, tmp_path / "b.mp4", negative, analyzer, note=NOTE)
    assert "cut off" in str(done.problem)
    assert 10 < done.frames == len(list(Video(tmp_path / "b.mp4").frames())) < 40
