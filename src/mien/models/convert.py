"""Make mien's ONNX networks from their makers' files.

The mesh is cut in two. `mesh_outline` gives what the next frame's crop needs, and `mesh_detail`
refines the lips, eyes and irises later, for many frames at once.
"""

import numpy as np

from mien.models.attention import Windows, attention_crops, attention_windows, to_crop_pixels
from mien.models.onnx_graph import OnnxGraph
from mien.models.sface import convert_sface
from mien.models.tflite_reader import Operation, TfliteModel
from mien.models.translate import Translator

_MESH_POINTS = 468
_LID_POINTS = 16
_IRIS_POINTS = 5


def convert(network: str, content: bytes) -> bytes:
    """The ONNX file for one of the catalog's networks, from the maker's file."""
    build = {"detector": _detector, "mesh_outline": _mesh_outline, "mesh_detail": _mesh_detail}
    graph = OnnxGraph()
    if network == "identity":
        return graph.serialize(convert_sface(content, graph))
    return graph.serialize(build[network](TfliteModel(content), graph))


def _pixels(graph: OnnxGraph, height: int | str, width: int | str) -> str:
    """An input of RGB bytes, as floats with channels first."""
    image = graph.input("image", ["faces", height, width, 3], np.uint8)
    return graph.add("Cast", graph.add("Transpose", image, perm=[0, 3, 1, 2]), to=1)


def _detector(model: TfliteModel, graph: OnnxGraph) -> dict[str, str]:
    """Sides are any multiple of 32. Each cell of 4 by 4 pixels gives a logit and 16 offsets."""
    scaled = graph.add("Sub", graph.add("Mul", _pixels(graph, "height", "width"), 2 / 255), 1.0)
    layers = Translator(model, graph, {(model.input,): scaled})
    offsets, logits = (model.producers[output].inputs[0] for output in model.outputs)
    return {"logits": layers.value(logits), "offsets": layers.value(offsets)}


def _operations(model: TfliteModel, kind: str) -> list[Operation]:
    return [operation for operation in model.producers.values() if operation.kind == kind]


def _mesh_outline(model: TfliteModel, graph: OnnxGraph) -> dict[str, str]:
    scaled = graph.add("Mul", _pixels(graph, 192, 192), 1 / 255)
    layers = Translator(model, graph, {(model.input,): scaled})
    points = layers.value(model.producers[model.outputs[0]].inputs[0])
    features = layers.value(_operations(model, "TransformTensorBilinear")[0].inputs[0])
    return {
        "points": graph.add("Reshape", points, [-1, _MESH_POINTS, 3]),
        "presence": graph.add("Reshape", layers.value(model.outputs[-1]), [-1]),
        "features": graph.add("Transpose", features, perm=[0, 2, 3, 1]),
    }


def _mesh_detail(model: TfliteModel, graph: OnnxGraph) -> dict[str, str]:
    """Gives points (faces, 3, 478)."""
    add = graph.add
    outline = add("Transpose", graph.input("outline", ["faces", _MESH_POINTS, 3]), perm=[0, 2, 1])
    features = graph.input("features", ["faces", 48, 48, 32])
    flat, depth = add("Gather", outline, [0, 1], axis=1), add("Gather", outline, [2], axis=1)

    regions = _operations(model, "Landmarks2TransformMatrix")
    windows = attention_windows(graph, flat, [region.options for region in regions])
    crops = tuple(crop.output for crop in _operations(model, "TransformTensorBilinear"))
    sampled = attention_crops(graph, features, windows, len(crops))

    # There are five heads: the lips, and the lids and the iris of each eye.
    heads = _operations(model, "TransformLandmarks")
    results, matrices = (
        [model.producers[head.inputs[i]].inputs[0] for head in heads] for i in (0, 1)
    )
    owners = [[region.output for region in regions].index(matrix) for matrix in matrices]
    local = Translator(model, graph, {crops: sampled}).value(*results)
    local = add("Transpose", add("Reshape", local, [0, len(heads), -1, 2]), perm=[0, 1, 3, 2])
    owned = Windows(*(add("Gather", part, owners, axis=1) for part in windows))
    refined = add("Transpose", to_crop_pixels(graph, local, owned), perm=[0, 2, 1, 3])

    # `order` finds each final point among the outline's and the heads'.
    order, lids = list(range(_MESH_POINTS)), []
    counts = [model.shape(head.output)[1] for head in heads]
    for number, (count, owner) in enumerate(zip(counts, owners, strict=True)):
        first = _MESH_POINTS + number * max(counts)
        vertices = regions[owner].options["subset_idxs"]
        if count == _IRIS_POINTS:
            order += range(first, first + count)
            lids += [vertices[:_LID_POINTS]] * count
        else:
            for offset, vertex in enumerate(vertices):
                order[vertex] = first + offset
    everything = add("Concat", flat, add("Reshape", refined, [0, 2, -1]), axis=2)

    # An iris lies as deep as its lids. Unlike ReduceMean, this rounds alike at every batch size.
    lid_depths = add("Gather", add("Flatten", depth), lids, axis=1)
    iris_depths = add("Reshape", add("GlobalAveragePool", lid_depths), [0, 1, -1])
    depths = add("Concat", depth, iris_depths, axis=2)
    return {"points": add("Concat", add("Gather", everything, order, axis=2), depths, axis=1)}
