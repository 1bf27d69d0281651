"""The largest picture that mien reads."""

from os import PathLike

from mien.core.errors import InputError

# Phone cameras reach 200 megapixels.
MAX_PIXELS = 250_000_000
TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 10**6} megapixels"


def check_size(path: str | PathLike[str], width: int, height: int) -> None:
    """Refuse a picture by the size in its header, before any of it is decoded."""
    if width * height > MAX_PIXELS:
        raise InputError(path, f"{width} by {height} pixels is {TOO_LARGE}")
