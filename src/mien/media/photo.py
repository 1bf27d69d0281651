"""Read photos as upright RGB, and write them."""

import io
import warnings
from contextlib import suppress
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

from mien.core.atomic import atomic_path
from mien.core.errors import InputError, SettingsError, cause_of
from mien.media.limits import MAX_PIXELS, TOO_LARGE, check_size

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow knows more formats, but some of them run other programs or match almost any file.
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "PPM", "AVIF", "HEIF", "JPEG2000")
_DESCRIPTION_TAG = 0x010E
_ORIENTATION_TAG = 0x0112
_INVISIBLE = 8
_STRIP_PIXELS = 2**16
_EXIF_TURNS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_270",
    7: "TRANSVERSE",
    8: "ROTATE_90",
}
WRITABLE_PHOTOS = (".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp")


def is_photo(path: str | PathLike[str]) -> bool:
    """Whether a file's content, whatever its name, is a still picture."""
    photo = _open(path)
    if photo is None:
        return False
    with photo:
        # Motion JPEG is JPEGs end to end, but so is a photo with a depth map: the name decides.
        if Path(path).suffix.lower() in (".mjpeg", ".mjpg"):
            return False
        return not (photo.format == "GIF" and getattr(photo, "is_animated", False))


def read_photo(path: str | PathLike[str]) -> np.ndarray:
    """A photo as RGB `uint8` (height, width, 3), turned as its EXIF data says."""
    photo = _open(path)
    if photo is None:
        raise InputError(path, "not a photo in a format that mien reads")
    with photo:
        try:
            return _upright_rgb(photo)
        except Exception as error:  # Each of Pillow's decoders fails in its own way.
            cause = f"the photo is damaged or cut off ({' '.join(str(error).split())})"
            raise InputError(path, cause) from error


def as_rgb(image: "np.ndarray | Image") -> np.ndarray:
    """A Pillow image, or a grey, RGB or RGBA `uint8` array, as a contiguous RGB array."""
    if hasattr(image, "getexif") and not isinstance(image, np.ndarray):
        return _upright_rgb(image)
    array = np.asarray(image)
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.dtype != np.uint8 or array.ndim not in (2, 3) or channels not in (1, 3, 4):
        raise SettingsError(
            "an image must be a uint8 array of shape (height, width, 3), "
            f"not {array.dtype} of shape {array.shape}"
        )
    if not 0 < array.shape[0] * array.shape[1] <= MAX_PIXELS:
        raise SettingsError(f"an image of shape {array.shape} is empty or {TOO_LARGE}")
    array = np.ascontiguousarray(array)
    if channels == 3:
        return array
    return cv2.cvtColor(array, cv2.COLOR_GRAY2RGB if channels == 1 else cv2.COLOR_RGBA2RGB)


def photo_note(path: str | PathLike[str]) -> str:
    """The text in the place where `write_photo` puts a note."""
    if (photo := _open(path)) is None:
        return ""
    with photo:
        if photo.format == "BMP":
            return Path(path).read_bytes()[-200:].decode("latin-1")
        if photo.format == "PNG":  # Asking for its EXIF data would decode it.
            return str(photo.info.get("Description", ""))
        return str(photo.getexif().get(_DESCRIPTION_TAG, ""))


def pages_in(path: str | PathLike[str]) -> int:
    """A photo's pages or frames. A JPEG's others are previews and depth maps."""
    if (photo := _open(path)) is None:
        return 0
    with photo:
        return 1 if photo.format == "MPO" else getattr(photo, "n_frames", 1)


def in_srgb(image: np.ndarray, source: str | PathLike[str]) -> np.ndarray:
    """Pixels from `source`, such as a phone's Display P3, that look the same with no profile."""
    from PIL import Image, ImageCms

    if (photo := _open(source)) is None:
        return image
    with photo, suppress(OSError, ImageCms.PyCMSError):  # A viewer ignores a bad profile too.
        if content := photo.info.get("icc_profile"):
            profile = ImageCms.ImageCmsProfile(io.BytesIO(content))
            if "srgb" not in ImageCms.getProfileDescription(profile).lower():
                plain = ImageCms.createProfile("sRGB")
                return np.asarray(ImageCms.profileToProfile(Image.fromarray(image), profile, plain))
    return image


def write_photo(path: Path, image: np.ndarray, *, note: str | None = None) -> None:
    """Save RGB pixels in the suffix's format. Its only metadata is `note` (ASCII)."""
    from PIL import Image, PngImagePlugin

    suffix = path.suffix.lower()
    options: dict[str, Any] = {"quality": 92} if suffix in (".jpg", ".jpeg", ".webp") else {}
    if note:
        options["exif"] = Image.Exif()
        options["exif"][_DESCRIPTION_TAG] = note
        options["pnginfo"] = PngImagePlugin.PngInfo()  # Few programs read a PNG's EXIF data.
        options["pnginfo"].add_text("Description", note)
    with atomic_path(path) as draft:
        Image.fromarray(image).save(draft, None, **options)
        if note and suffix == ".bmp":  # It has no field for text, but may go on after its pixels.
            with draft.open("ab") as file:
                file.write(note.encode())


def _open(path: str | PathLike[str]) -> "Image | None":
    """A photo of which only the header has been read, or None for any other file."""
    from PIL import Image, UnidentifiedImageError

    _prepare_pillow()
    try:
        with warnings.catch_warnings(action="ignore"):  # About sizes that are checked below.
            photo = Image.open(path, formats=_FORMATS)
    except UnidentifiedImageError:
        return None
    except Image.DecompressionBombError as error:
        raise InputError(path, f"the picture is {TOO_LARGE}") from error
    except (OSError, ValueError, EOFError, RuntimeError) as error:
        raise InputError(path, f"cannot be read: {cause_of(error)}") from error
    try:
        check_size(path, *photo.size)
    except InputError:
        photo.close()
        raise
    return photo


@cache
def _prepare_pillow() -> None:
    import pillow_heif
    from PIL import Image

    pillow_heif.register_heif_opener()
    if Image.MAX_IMAGE_PIXELS:
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def _upright_rgb(photo: "Image") -> np.ndarray:
    from PIL.Image import Transpose

    photo.load()  # TIFF and HEIF are turned as they load.
    # Pillow's `exif_transpose` writes the other tags anew, and fails on any that is malformed.
    if turn := _EXIF_TURNS.get(photo.getexif().get(_ORIENTATION_TAG, 1)):
        photo = photo.transpose(Transpose[turn])
    if photo.mode.startswith(("I", "F")):
        # Pillow would clip these to white. Sensors of 10 to 14 bits leave the top bits unused.
        grey = np.nan_to_num(np.asarray(photo)).clip(0, None)
        bits = int(np.ceil(np.quantile(grey, 0.999))).bit_length()
        white = 2 ** (16 if bits > 14 else max(bits, 1)) - 1
        return as_rgb(np.minimum(grey * (255 / white) + 0.5, 255).astype(np.uint8))
    if photo.mode == "P" or photo.has_transparency_data:
        both = np.asarray(photo.convert("RGBA"))
        image, erased = as_rgb(both), both[..., 3] < _INVISIBLE
        if not erased.all():  # What was erased must not come to light in a copy.
            image[erased] = 255
        return image
    # Pillow hands pixels over by way of three copies. In strips, those stay in the cache.
    (width, height), rows = photo.size, max(_STRIP_PIXELS // photo.width, 1)
    image = np.empty((height, width, 3), np.uint8)
    for top in range(0, height, rows):
        strip = photo.crop((0, top, width, min(top + rows, height)))
        image[top : top + rows] = np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB"))
    return image
