"""The look that all of mien's Matplotlib figures share."""

import io
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK = "#1d2733"
MUTED = "#5d6977"
RULE = "#d5dae0"
UNKNOWN = "#e4e6e9"

# They stay apart under the common kinds of colour blindness, and are dark enough for text.
BLUE, ORANGE, GREEN, PURPLE = "#1f6fb2", "#cf6a12", "#13866b", "#8a4fa8"

TEXT_SIZE = 8.5


class Chart(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def literal(**style: Any) -> dict[str, Any]:
    """Keywords for text that is drawn as it is. Matplotlib would read `$a$` as a formula."""
    return {"parse_math": False, "usetex": False, "color": INK, "size": TEXT_SIZE} | style


def shortened(text: str, length: int) -> str:
    """One printable line of at most `length` letters, with both ends kept."""
    line = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    if len(line) <= length:
        return line
    head = (length - 1) // 2
    return f"{line[:head]}…{line[head + 1 - length :]}"


def style_axes(axes: Axes) -> None:
    """Thin, pale rules, which leave the ink to the data."""
    axes.set_facecolor("white")
    axes.spines[:].set(color=RULE, linewidth=0.6)
    axes.tick_params(color=RULE, labelcolor=MUTED, labelsize=TEXT_SIZE - 0.5, length=3, width=0.6)
