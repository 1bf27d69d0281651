"""What a copy keeps of its source, and what it must not bring to light."""

import av
import numpy as np
import pytest
from PIL import Image

import mien
from mien.cli.effects import _shares
from mien.media.notes import note_of
from mien.media.photo import WRITABLE_PHOTOS, read_photo, write_photo
from mien.media.video import Video
from mien.workflows.altering import alter
from mien.workflows.anonymizing import NOTE, copies_of_folder, left_out
from mien.workflows.average import average
from mien.workflows.samples import portrait
from tests.scenes import write_clip

SMALL = portrait("collins")[::2, ::2].copy()


@pytest.fixture
def copy(analyzer):
    return lambda source, output: alter(source, output, lambda image, _: image, analyzer, note=NOTE)


def test_what_was_erased_stays_erased(tmp_path, copy):
    alpha = np.full((200, 200), 200, np.uint8)
    alpha[160:] = 0
    Image.fromarray(np.dstack([SMALL, alpha])).save(tmp_path / "a.png")
    copy(tmp_path / "a.png", tmp_path / "b.png")
    result = read_photo(tmp_path / "b.png")
    assert np.array_equal(result[:160], SMALL[:160])
    assert result[160:].min() == 255


def test_further_pages_are_not_dropped_in_silence(tmp_path, copy):
    page = Image.fromarray(SMALL)
    page.save(tmp_path / "a.tif", save_all=True, append_images=[page, page])
    assert "has 3 pages" in copy(tmp_path / "a.tif", tmp_path / "b.png").problem.cause


def test_a_last_frame_that_is_held_keeps_its_length(tmp_path, copy):
    first, *rest = (Image.fromarray(np.roll(SMALL, shift, 1)) for shift in range(3))
    first.save(tmp_path / "a.gif", save_all=True, append_images=rest, duration=[100, 100, 2000])
    copy(tmp_path / "a.gif", tmp_path / "b.mp4")
    assert Video(tmp_path / "b.mp4").duration == pytest.approx(2.2, abs=0.15)


def test_hdr_stays_marked_as_that(tmp_path, copy):
    def as_hlg(_, stream):
        stream.codec_context.color_primaries, stream.codec_context.color_trc = 9, 18

    copy(write_clip(tmp_path / "a.mp4", [SMALL] * 3, prepare=as_hlg), tmp_path / "b.mp4")
    with av.open(tmp_path / "b.mp4") as container:
        assert container.streams.video[0].codec_context.color_trc == 18
    assert note_of(tmp_path / "b.mp4") == NOTE


@pytest.mark.parametrize("suffix", WRITABLE_PHOTOS)
def test_a_note_is_read_back(tmp_path, suffix):
    write_photo(tmp_path / f"a{suffix}", SMALL, note=NOTE)
    write_photo(tmp_path / f"b{suffix}", SMALL)
    assert [note_of(tmp_path / f"{name}{suffix}") for name in "ab"] == [NOTE, ""]


def test_anonymized_copies_never_lie_among_other_pictures(tmp_path):
    source, output = tmp_path / "in", tmp_path / "out"
    for path in (source / "a.jpg", source / ".trip" / "b.jpg"):
        write_photo(path, SMALL)
    write_photo(output / "a.jpg", SMALL, note=NOTE)
    assert left_out(source, copies_of_folder(source, output, print)) == [source / ".trip" / "b.jpg"]
    write_photo(output / "other.jpg", SMALL)
    with pytest.raises(mien.MienError, match="not anonymized"):
        copies_of_folder(source, output, print)


def test_a_mean_does_not_count_an_earlier_one(tmp_path):
    write_photo(tmp_path / "a.png", SMALL)
    assert [average(tmp_path, tmp_path / name).faces for name in ("m1.png", "m2.png")] == [1, 1]


@pytest.mark.parametrize("text", ["0.25,0.5", "25%,50%", "0,25; 0,5", "0,25 0,5", "0.25, 50 %"])
def test_shares_as_they_are_typed(text):
    assert _shares(text) == [0.25, 0.5]


def test_a_doubtful_comma_is_refused():
    with pytest.raises(mien.MienError, match="may be decimal"):
        _shares("0,1")
