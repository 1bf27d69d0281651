"""A small chart beside a face: its likeliest expressions and its strongest action units."""

import numpy as np

from mien.core.faces import Face, Faces
from mien.drawing import pen

_ACTIVE = 0.4
_MOST_UNITS = 4
_LETTERS = 24
_LEAST_OF_A_NAME = 6
_TRACK = (96, 100, 110)


def bars_of(face: Face, faces: Faces) -> list[tuple[str, float]]:
    """Names and values from 0 to 1. The first rows keep their places from frame to frame."""
    bars: list[tuple[str, float]] = []
    if "expression" in faces.fields:
        bars += [(face.expression.label, max(face.expression[1:])), ("smile", face.smile)]
    for name in (name for name, field in faces.fields.items() if field.optional):
        label, *chances = getattr(face, name)
        bars += [(_titled(name, label), max(chances)) if label else (f"no {name}", 0)]
    if "eye_contact" in faces.fields:
        bars += [("eye contact", np.nan_to_num(face.eye_contact))]
    if "action_units" in faces.fields:
        units = sorted(face.action_units._asdict().items(), key=lambda unit: -unit[1])
        bars += sorted(
            (name.upper(), value) for name, value in units[:_MOST_UNITS] if value > _ACTIVE
        )
    return bars


def _titled(classifier: str, label: str) -> str:
    """Where both do not fit, the classifier's name gives way first."""
    return f"{_cut(classifier, max(_LETTERS - len(label) - 2, _LEAST_OF_A_NAME))}: {label}"


def _cut(words: str, letters: int) -> str:
    return words if len(words) <= letters else f"{words[: letters - 1]}…"


def draw_panel(
    canvas: np.ndarray,
    bars: list[tuple[str, float]],
    box: np.ndarray,
    colour: pen.Colour,
    size: int,
) -> None:
    """Below the box if there is room for the longest chart, and else beside it."""
    bars = [(_cut(name, _LETTERS), value) for name, value in bars]
    pad, step = size // 2, round(size * 1.3)
    names = max(round(size * 6.7), *(pen.text_width(name, size) + pad for name, _ in bars))
    length = 3 * size
    width, height = names + length + 2 * pad, len(bars) * step + pad + pad // 2
    steady = sum(not name.startswith("AU") for name, _ in bars)
    tallest = (steady + _MOST_UNITS) * step + 2 * pad
    left, top = round(box[0]), round(box[3]) + pad
    if top + tallest > canvas.shape[0]:
        fits_right = box[2] + pad + width <= canvas.shape[1]
        left = round(box[2]) + pad if fits_right else left - pad - width
        top = min(round(box[1]), canvas.shape[0] - tallest)
    left, top = max(min(left, canvas.shape[1] - width), 0), max(top, 0)

    pen.tint(canvas, (left, top, left + width, top + height), pen.INK, 0.72)
    for row, (name, value) in enumerate(bars):
        baseline = top + pad // 2 + (row + 1) * step - size // 4
        pen.text(canvas, name, left + pad, baseline, pen.WHITE, size)
        start, upper, lower = left + pad + names, baseline - size * 3 // 5, baseline - size // 8
        pen.tint(canvas, (start, upper, start + length, lower), _TRACK, 1.0)
        pen.tint(canvas, (start, upper, start + round(length * value), lower), colour, 1.0)
