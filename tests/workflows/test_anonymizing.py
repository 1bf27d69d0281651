import io
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from mien.core.errors import OutputError
from mien.effects.covers import FILL
from mien.media.photo import read_photo, write_photo
from mien.media.video import Video
from mien.workflows.anonymizing import NOTE, anonymize, copies_of_folder
from tests.scenes import scene, write_clip

SIZE = (128, 96)
FACE = scene(("collins", 64, 52, 110), size=SIZE)
SECRET = "Ada Byron"


def is_hidden(image):
    return np.abs(image[36:60, 54:74].astype(int) - FILL).max() < 10


def jpeg(image, **options):
    Image.fromarray(image).save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


def test_a_photo_loses_its_place_its_thumbnail_and_its_second_picture(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8825).update({1: "N", 2: (51.0, 30.0, 0.0), 28: SECRET.encode()})
    with_thumbnail = exif.tobytes() + jpeg(FACE[::2, ::2])
    source = jpeg(FACE, exif=with_thumbnail, xmp=SECRET.encode(), comment=SECRET) + jpeg(FACE)
    (tmp_path / "a.jpg").write_bytes(source)
    done = anonymize(tmp_path / "a.jpg", tmp_path / "b.jpg")
    copy = done.output.read_bytes()
    assert [one.count(b"\xff\xd8\xff") for one in (source, copy)] == [3, 1]
    assert SECRET.encode() not in copy and is_hidden(read_photo(done.output))
    with Image.open(done.output) as photo:
        assert dict(photo.getexif()) == {0x010E: NOTE}


def test_a_copy_without_a_clear_face_is_called_doubtful(tmp_path):
    write_photo(tmp_path / "clear.png", FACE)
    write_photo(tmp_path / "faint.png", cv2.GaussianBlur(FACE, (0, 0), 3.5))
    assert not anonymize(tmp_path / "clear.png", tmp_path / "b.png").doubtful
    assert anonymize(tmp_path / "faint.png", tmp_path / "b.png").doubtful


def add_extras(container, stream):
    container.metadata.update(title=SECRET, location="+51.5000-000.1200/")
    for track in container.streams:
        track.metadata.update(title=SECRET, handler_name=SECRET)
    if container.format.name == "matroska":
        container.add_attachment("cover.jpg", "image/jpeg", jpeg(FACE))
        container.add_attachment("names.txt", "text/plain", SECRET.encode())
        words = container.add_mux_stream("subrip")
        packet = av.Packet(SECRET.encode())
        packet.stream, packet.time_base = words, Fraction(1, 1000)
        packet.pts, packet.dts, packet.duration = 0, 0, 40
        container.mux(packet)
    else:
        container.metadata["timecode"] = "01:02:03:04"  # It becomes a data stream.


@pytest.mark.parametrize(
    ("suffix", "extras"), [(".mkv", {"subtitle", "attachment"}), (".mov", {"data"})]
)
def test_a_clip_keeps_only_its_picture_and_its_sound(tmp_path, suffix, extras):
    source = write_clip(tmp_path / f"a{suffix}", [FACE] * 2, sound="aac", prepare=add_extras)
    with av.open(source) as clip:
        assert {stream.type for stream in clip.streams} == {"video", "audio", *extras}
    done = anonymize(source, source.with_stem("b"))
    for trace in SECRET.encode(), b"+51.5000":
        assert trace in source.read_bytes() and trace not in done.output.read_bytes()
    with av.open(done.output) as clip:
        assert [stream.type for stream in clip.streams] == ["video", "audio"] and done.has_sound


def test_frames_in_which_no_face_can_be_seen_are_covered_too(tmp_path):
    behind_a_card = FACE.copy()
    behind_a_card[15:80, 35:95] = (200, 190, 170)
    images = [behind_a_card] * 3 + [FACE] * 2 + [behind_a_card] * 4 + [FACE, behind_a_card]
    source = write_clip(tmp_path / "a.mp4", images, sound="aac")
    done = anonymize(source, tmp_path / "b.mp4", sound=False)
    assert [is_hidden(frame.image) for frame in Video(done.output).frames()] == [True] * 11
    with av.open(done.output) as clip:
        assert not clip.streams.audio and not done.has_sound


@pytest.mark.full
@pytest.mark.parametrize("style", ["fill", "mesh"])
def test_a_damaged_clip_is_hidden_as_far_as_it_can_be_read(tmp_path, style):
    source = write_clip(tmp_path / "a.mkv", [np.roll(FACE, n % 3, 1) for n in range(40)])
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 6 // 10])
    done = anonymize(source, tmp_path / "b.mp4", style=style)
    assert "cut off" in str(done.problem) and 10 < done.frames == done.frames_with_face < 40


def test_the_copies_of_a_folder_meet_neither_each_other_nor_the_originals(tmp_path):
    folder = tmp_path / "in"
    for name in ("a.gif", "a.gif.jpg", "day/b.PNG"):
        write_photo(folder / name, FACE)
    copies = copies_of_folder(folder, tmp_path / "out", pytest.fail).values()
    names = [copy.relative_to(tmp_path / "out").as_posix() for copy in copies]
    assert names == ["a.gif.jpg.jpg", "a.gif.jpg", "day/b.PNG"]
    for output in folder, folder / "out", tmp_path:
        with pytest.raises(OutputError, match="must lie apart"):
            copies_of_folder(folder, output, pytest.fail)


def test_the_command_says_what_it_did_and_what_it_could_not(tmp_path, command):
    write_photo(tmp_path / "in" / "face.png", FACE)
    write_photo(tmp_path / "in" / "wall.png", scene(size=SIZE))
    write_clip(tmp_path / "in" / "talk.mp4", [FACE] * 2, sound="aac")
    result = command("anonymize", "in", "-o", "out", "--style", "Mesh")
    assert result.returncode == 1 and "wall.png: no face was found" in result.stderr
    assert "covered 1 possible face." in result.stdout
    assert "in 2 of 2 frames. The sound was kept" in result.stdout
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["face.png", "talk.mp4"]
