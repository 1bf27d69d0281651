"""The mesh's three custom operations, in plain ONNX, for all of its windows at once.

Each refinement head looks at a 16 by 16 window of a 48 by 48 feature map. The window is a rotated
box around the lips or an eye. Points are columns here, (faces, windows, 2, n), because the runtime
is slow where the last axis is short.
"""

from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto

from mien.models.onnx_graph import OnnxGraph
from mien.models.translate import into_fast_layout

_WINDOW = 16
_MAP = 48
_CHANNELS = 32
_PIXELS_PER_CELL = 4.0


class Windows(NamedTuple):
    """Each takes a point, in cells from its centre, to the pixels of the face's crop."""

    matrix: str  # (faces, windows, 2, 2)
    centre: str  # (faces, windows, 2, 1)


def attention_windows(graph: OnnxGraph, points: str, regions: list[dict[str, Any]]) -> Windows:
    """The window around each region's subset of `points` (faces, 2, n), level with two of them."""
    add = graph.add

    def pick(vertices: Any) -> str:
        return add("Transpose", add("Gather", points, vertices, axis=2), perm=[0, 2, 1, 3])

    left, right = (
        pick([[region[f"{side}_rotation_idx"]] for region in regions]) for side in ("left", "right")
    )
    line = add("Sub", right, left)
    across = add("Div", line, add("Max", add("ReduceL2", line, axes=[2]), 1e-6))
    axes = add("Concat", across, add("MatMul", [[0.0, -1.0], [1.0, 0.0]], across), axis=3)

    longest = max(len(region["subset_idxs"]) for region in regions)
    subsets = pick([np.resize(region["subset_idxs"], longest) for region in regions])
    level = add("MatMul", add("Transpose", axes, perm=[0, 1, 3, 2]), subsets)
    low, high = add("ReduceMin", level, axes=[3]), add("ReduceMax", level, axes=[3])
    growth = np.array([[[region["scale_x"], region["scale_y"]]] for region in regions]) / _WINDOW
    step = add("Mul", add("Reshape", add("Sub", high, low), [0, 0, 1, 2]), growth)
    centre = add("MatMul", axes, add("Mul", add("Add", low, high), 0.5))
    return Windows(add("Mul", axes, step), centre)


def to_crop_pixels(graph: OnnxGraph, head_points: str, windows: Windows) -> str:
    """The heads' points, which count four to a cell, as pixels of the face's crop."""
    cells = graph.add("Sub", graph.add("Div", head_points, _PIXELS_PER_CELL), _WINDOW / 2)
    return _place(graph, cells, windows)


def _place(graph: OnnxGraph, cells: Any, windows: Windows) -> str:
    return graph.add("Add", graph.add("MatMul", windows.matrix, cells), windows.centre)


def attention_crops(graph: OnnxGraph, features: str, windows: Windows, count: int) -> str:
    """Sample `count` windows from `features` (faces, 48, 48, 32): (faces, count * 32, 16, 16).

    Gathering whole rows of channels is four times faster than `GridSample`.
    """
    add = graph.add
    cells = np.indices((_WINDOW, _WINDOW))[::-1].reshape(2, -1) + 0.5 - _WINDOW / 2
    place = add("Sub", add("Div", _place(graph, cells, windows), _PIXELS_PER_CELL), 0.5)
    corner = add("Clip", add("Floor", place), 0.0, _MAP - 2.0)

    # What x and y each give to the four cells around a place.
    fraction = add("Sub", place, corner)
    both_ends = add("Concat", add("Sub", 1.0, fraction), fraction, axis=2)
    shares = [add("Gather", both_ends, ends, axis=2) for ends in ([0, 2, 0, 2], [1, 1, 3, 3])]
    # A negative share means that the place lies off the map, where the window is zero.
    lowest = add("ReduceMin", both_ends, axes=[2])
    on_map = add("Cast", add("GreaterOrEqual", lowest, 0.0), to=TensorProto.FLOAT)
    weights = add("Unsqueeze", add("Mul", add("Mul", *shares), on_map), [2])

    steps = [[0.0], [1.0], [_MAP], [_MAP + 1.0]]
    index = add("Add", add("MatMul", [[1.0, _MAP]], corner), steps)
    index = add("Unsqueeze", add("Cast", index, to=TensorProto.INT64), [4])
    rows = add("Reshape", features, [0, _MAP * _MAP, _CHANNELS])
    neighbours = add("Transpose", add("GatherND", rows, index, batch_dims=1), perm=[0, 1, 4, 2, 3])
    blended = add("ReduceSum", add("Mul", neighbours, weights), [3])
    crops = add("Reshape", blended, [0, -1, _WINDOW, _WINDOW])
    return into_fast_layout(graph, crops, count * _CHANNELS)
