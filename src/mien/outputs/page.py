"""The frame of mien's HTML pages. Each is one file, which loads nothing else.

A page is a template in `templates/` that extends `page.html`. All text that it is given is escaped.
"""

import base64
import io
import math
import warnings
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from mien.core.atomic import InputGuard, atomic_path
from mien.core.errors import OutputError
from mien.core.version import __version__

_SUFFIXES = (".html", ".htm")
_SVG_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",  # The browser draws the letters, so any script can be read.
    "svg.image_inline": True,
    "svg.hashsalt": "mien",  # The same figure gives the same bytes.
    "font.sans-serif": ["Segoe UI", "Helvetica Neue", "Inter", "Arial", "DejaVu Sans"],
}


def check_page_path(path: Path, *inputs: Path) -> None:
    """Refuse, before any work is done, a path that no page may be written to."""
    InputGuard(inputs).check(path)
    if path.suffix.lower() not in _SUFFIXES:
        raise OutputError(path, "a page's name must end in .html")
    if path.is_dir():
        raise OutputError(path, "is a folder")


def write_page(path: Path, template: str, **content: Any) -> None:
    """Fill a template, and replace `path` in one step."""
    check_page_path(path)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("mien.outputs"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["data_url"] = _data_url
    environment.tests["missing"] = _is_missing
    text = environment.get_template(template).render(content, version=__version__)
    with atomic_path(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")


def _data_url(figure: Figure) -> str:
    drawing = io.BytesIO()
    with matplotlib.rc_context(_SVG_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(drawing, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
