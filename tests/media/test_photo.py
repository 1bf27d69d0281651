import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image

import mien
from mien.core.errors import InputError, SettingsError
from mien.media.photo import as_rgb, read_photo
from mien.workflows.samples import portrait
from tests.scenes import difference

UPRIGHT = portrait("collins")[:300]
GREY = np.array(Image.fromarray(UPRIGHT).convert("L"))
STORED_AS = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.transpose(1, 0, 2),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].transpose(1, 0, 2),
    8: np.rot90(UPRIGHT, -1),
}
pillow_heif.register_heif_opener()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp", "heic"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_exif_orientation_is_read_upright(tmp_path, orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED_AS[orientation]).save(tmp_path / f"a.{suffix}", exif=exif.tobytes())
    assert difference(read_photo(tmp_path / f"a.{suffix}"), UPRIGHT) < 4


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("RGBA", "PNG"),
        ("P", "PNG"),
        ("P", "GIF"),
        ("CMYK", "JPEG"),
        ("RGB", "BMP"),
        ("RGB", "AVIF"),
        ("RGBA", "WEBP"),
        ("CMYK", "TIFF"),
    ],
)
@pytest.mark.parametrize("name", ["photo", "PHOTO.MP4", "é 얼굴.JPG"])
def test_content_decides_and_not_the_name(tmp_path, mode, kind, name):
    Image.fromarray(UPRIGHT).convert(mode, palette=Image.Palette.ADAPTIVE).save(
        tmp_path / name, kind
    )
    assert difference(read_photo(tmp_path / name), UPRIGHT) < 4


@pytest.mark.parametrize("suffix", ["png", "tiff", "pgm"])
@pytest.mark.parametrize("stored", [GREY, GREY * np.uint16(257), GREY * np.uint16(16)])
def test_grey_of_8_12_and_16_bits(tmp_path, suffix, stored):
    Image.fromarray(stored).save(tmp_path / f"a.{suffix}")
    assert difference(read_photo(tmp_path / f"a.{suffix}"), np.dstack([GREY] * 3)) < 1


def test_a_cut_off_photo_is_refused(tmp_path):
    Image.fromarray(UPRIGHT).save(path := tmp_path / "a.jpg")
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"a.jpg: the photo is damaged or cut off"):
        read_photo(path)


@pytest.mark.parametrize("side", [16_000, 100_000])
def test_a_picture_past_the_limit_is_refused_by_its_header(tmp_path, side):
    Image.new("L", (1, 1)).save(path := tmp_path / "huge.png")
    content = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    path.write_bytes(content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:])
    with pytest.raises(InputError, match="limit of 250 megapixels"):
        read_photo(path)


def test_arrays_and_pillow_images():
    assert np.array_equal(as_rgb(Image.fromarray(UPRIGHT)), UPRIGHT)
    assert np.array_equal(as_rgb(np.dstack([UPRIGHT, GREY])), UPRIGHT)
    assert np.array_equal(as_rgb(GREY)[..., 1], GREY)


@pytest.mark.parametrize("bad", [UPRIGHT / 255, UPRIGHT.transpose(2, 0, 1), UPRIGHT[:0], None])
def test_other_arrays_are_refused(bad):
    with pytest.raises(SettingsError, match="shape"):
        as_rgb(bad)


def test_a_malformed_tag_does_not_spoil_the_orientation(tmp_path):
    tags = struct.pack("<HHII", 0x0112, 3, 1, 6) + struct.pack("<HHI4s", 0x011A, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    Image.fromarray(STORED_AS[6]).save(tmp_path / "a.jpg", exif=exif)
    assert difference(read_photo(tmp_path / "a.jpg"), UPRIGHT) < 4


def test_a_hot_pixel_does_not_darken_a_ten_bit_picture(tmp_path):
    stored = GREY * np.uint16(4)
    stored[0, 0] = 65535
    Image.fromarray(stored).save(tmp_path / "a.png")
    assert difference(read_photo(tmp_path / "a.png")[..., 0], GREY) < 1


@pytest.mark.parametrize("orientation", [2, 6, 7])
def test_a_face_is_measured_in_the_upright_photos_pixels(tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.fromarray(STORED_AS[orientation]).save(tmp_path / "a.png", exif=exif.tobytes())
    stored, upright = (mien.analyze_image(one, measure="") for one in (tmp_path / "a.png", UPRIGHT))
    assert len(stored) == 1 and np.array_equal(stored.mesh, upright.mesh)
