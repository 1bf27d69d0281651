"""Choose a font that has the letters of a user's name or label."""

from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np

_BUILT_IN = "sans"


@lru_cache(1024)
def font_for(words: str) -> cv2.FontFace:
    """OpenCV's own, which has Latin and Cyrillic letters, or the first with those that it lacks."""
    if words.isascii() or not (lacking := set(filter(_is_lacking, words))):
        return _font(_BUILT_IN)
    from matplotlib.ft2font import FT2Font

    for path in _font_files():
        with suppress(OSError, RuntimeError):  # A font that cannot be read.
            if all(map(FT2Font(path).get_char_index, map(ord, lacking))):
                return _font(path)
    return _font(_BUILT_IN)


@cache
def _font(name: str) -> cv2.FontFace:
    return cv2.FontFace(name)


def _is_lacking(letter: str) -> bool:
    """OpenCV tells only by drawing a question mark."""
    drawn, mark = (
        cv2.putText(np.zeros((32, 32), np.uint8), one, (4, 24), (255,), _font(_BUILT_IN), 20)[1]
        for one in (letter, "?")
    )
    return letter != "?" and np.array_equal(drawn, mark)


@cache
def _font_files() -> list[str]:
    """The font that comes with Matplotlib, which has Greek, and then the machine's."""
    from matplotlib import font_manager, get_data_path

    shipped = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    return [str(shipped), *sorted(font_manager.findSystemFonts())]
