"""The mesh's three custom operations, in plain ONNX.

Each refinement head looks at a 16 by 16 window of a 48 by 48 feature map. The window is a rotated
box around the lips or an eye. Points are rows, (x, y), so a matrix multiplies from the right.
"""

from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto

from mien.models.onnx_graph import OnnxGraph

_WINDOW = 16
_MAP = 48
_CHANNELS = 32
_PIXELS_PER_CELL = 4.0


class WindowFrame(NamedTuple):
    """Takes a point, counted from the window's centre, to the pixels of the face's crop."""

    matrix: str  # (faces, 2, 2)
    centre: str  # (faces, 1, 2)


def attention_frame(graph: OnnxGraph, points: str, options: dict[str, Any]) -> WindowFrame:
    """The window around a subset of `points`, level with two of them."""
    add = graph.add
    left, right = (
        add("Gather", points, [options[f"{side}_rotation_idx"]], axis=1)
        for side in ("left", "right")
    )
    line = add("Sub", right, left)
    across = add("Div", line, add("Max", add("ReduceL2", line, axes=[2]), 1e-6))
    down = add("MatMul", across, [[0.0, 1.0], [-1.0, 0.0]])
    axes = add("Concat", across, down, axis=1)

    subset = add("Gather", points, options["subset_idxs"], axis=1)
    level = add("MatMul", subset, add("Transpose", axes, perm=[0, 2, 1]))
    low, high = add("ReduceMin", level, axes=[1]), add("ReduceMax", level, axes=[1])
    growth = np.array([options["scale_x"], options["scale_y"]]) / _WINDOW
    step = add("Reshape", add("Mul", add("Sub", high, low), growth), [-1, 2, 1])
    centre = add("MatMul", add("Mul", add("Add", low, high), 0.5), axes)
    return WindowFrame(add("Mul", axes, step), centre)


def to_crop_pixels(graph: OnnxGraph, head_points: str, frame: WindowFrame) -> str:
    """A head's points (faces, n, 2), four to a window's cell, as pixels of the face's crop."""
    centred = graph.add("Sub", graph.add("Div", head_points, _PIXELS_PER_CELL), _WINDOW / 2)
    return graph.add("Add", graph.add("MatMul", centred, frame.matrix), frame.centre)


def attention_crop(graph: OnnxGraph, features: str, frame: WindowFrame) -> str:
    """Sample a window from `features` (faces, 48, 48, 32), giving (faces, 32, 16, 16).

    Gathering whole rows of channels is four times faster than `GridSample`. The window's cells run
    along the last axis here, because the runtime is slow on short ones.
    """
    add = graph.add
    cells = np.indices((_WINDOW, _WINDOW))[::-1].reshape(2, -1) + 0.5 - _WINDOW / 2
    matrix, centre = (add("Transpose", part, perm=[0, 2, 1]) for part in frame)
    pixels = add("Add", add("MatMul", matrix, cells), centre)
    place = add("Sub", add("Div", pixels, _PIXELS_PER_CELL), 0.5)
    corner = add("Clip", add("Floor", place), 0.0, _MAP - 2.0)

    # What x and y each give to the four cells around a place: (faces, 4, cells).
    fraction = add("Sub", place, corner)
    both_ends = add("Concat", add("Sub", 1.0, fraction), fraction, axis=1)
    shares = [add("Gather", both_ends, ends, axis=1) for ends in ([0, 2, 0, 2], [1, 1, 3, 3])]
    # A negative share means that the place lies off the map, where the window is zero.
    lowest = add("ReduceMin", both_ends, axes=[1])
    on_map = add("Cast", add("GreaterOrEqual", lowest, 0.0), to=TensorProto.FLOAT)
    weights = add("Unsqueeze", add("Mul", add("Mul", *shares), on_map), [1])

    steps = [[0.0], [1.0], [_MAP], [_MAP + 1.0]]
    index = add("Add", add("MatMul", [[1.0, _MAP]], corner), steps)
    index = add("Unsqueeze", add("Cast", index, to=TensorProto.INT64), [3])
    rows = add("Reshape", features, [-1, _MAP * _MAP, _CHANNELS])
    neighbours = add("Transpose", add("GatherND", rows, index, batch_dims=1), perm=[0, 3, 1, 2])
    window = add("ReduceSum", add("Mul", neighbours, weights), [2])
    window = add("Reshape", window, [-1, _CHANNELS, _WINDOW, _WINDOW])
    # A convolution that changes nothing takes the window into the runtime's fast layout.
    return add("Conv", window, np.ones((_CHANNELS, 1, 1, 1)), group=_CHANNELS)
