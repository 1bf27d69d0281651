"""Make mien's ONNX networks from MediaPipe's files.

The mesh is cut in two. `mesh_outline` gives what the next frame's crop needs, and `mesh_detail`
refines the lips, eyes and irises later, for many frames at once.
"""

import numpy as np

from mien.models.attention import attention_crop, attention_frame, to_crop_pixels
from mien.models.onnx_graph import OnnxGraph
from mien.models.tflite_reader import Operation, TfliteModel
from mien.models.translate import Translator

_MESH_POINTS = 468
_LID_POINTS = 16
_IRIS_POINTS = 5


def convert(network: str, content: bytes) -> bytes:
    """The ONNX file for one of the catalog's networks, from the maker's file."""
    build = {"detector": _detector, "mesh_outline": _mesh_outline, "mesh_detail": _mesh_detail}
    graph = OnnxGraph()
    return graph.serialize(build[network](TfliteModel(content), graph))


def _pixels(graph: OnnxGraph, height: int | str, width: int | str) -> str:
    """An input of RGB bytes, as floats with channels first."""
    image = graph.input("image", ["faces", height, width, 3], np.uint8)
    return graph.add("Cast", graph.add("Transpose", image, perm=[0, 3, 1, 2]), to=1)


def _detector(model: TfliteModel, graph: OnnxGraph) -> dict[str, str]:
    """Sides are any multiple of 32. Each cell of 4 by 4 pixels gives a logit and 16 offsets."""
    scaled = graph.add("Sub", graph.add("Mul", _pixels(graph, "height", "width"), 2 / 255), 1.0)
    layers = Translator(model, graph, {model.input: scaled})
    offsets, logits = (model.producers[output].inputs[0] for output in model.outputs)
    return {"logits": layers.value(logits), "offsets": layers.value(offsets)}


def _operations(model: TfliteModel, kind: str) -> list[Operation]:
    return [operation for operation in model.producers.values() if operation.kind == kind]


def _mesh_outline(model: TfliteModel, graph: OnnxGraph) -> dict[str, str]:
    scaled = graph.add("Mul", _pixels(graph, 192, 192), 1 / 255)
    layers = Translator(model, graph, {model.input: scaled})
    points = layers.value(model.producers[model.outputs[0]].inputs[0])
    features = layers.value(_operations(model, "TransformTensorBilinear")[0].inputs[0])
    return {
        "points": graph.add("Reshape", points, [-1, _MESH_POINTS, 3]),
        "presence": graph.add("Reshape", layers.value(model.outputs[-1]), [-1]),
        "features": graph.add("Transpose", features, perm=[0, 2, 3, 1]),
    }


def _mesh_detail(model: TfliteModel, graph: OnnxGraph) -> dict[str, str]:
    points = graph.input("outline", ["faces", _MESH_POINTS, 3])
    features = graph.input("features", ["faces", 48, 48, 32])
    flat = graph.add("Gather", points, [0, 1], axis=2)
    depth = graph.add("Gather", points, [2], axis=2)

    regions = {region.output: region for region in _operations(model, "Landmarks2TransformMatrix")}
    frames = {key: attention_frame(graph, flat, region.options) for key, region in regions.items()}
    crops = {
        crop.output: attention_crop(graph, features, frames[crop.inputs[1]])
        for crop in _operations(model, "TransformTensorBilinear")
    }
    layers = Translator(model, graph, crops)

    # `order` says where in `pieces` each final point lies: a refined one replaces its outline.
    pieces, iris_depths = [flat], []
    order = list(range(_MESH_POINTS))
    total = _MESH_POINTS
    for head in _operations(model, "TransformLandmarks"):
        local, region = (model.producers[tensor].inputs[0] for tensor in head.inputs)
        count = model.shape(head.output)[1]
        local_points = graph.add("Reshape", layers.value(local), [-1, count, 2])
        pieces.append(to_crop_pixels(graph, local_points, frames[region]))
        vertices = regions[region].options["subset_idxs"]
        if count == _IRIS_POINTS:
            order += range(total, total + count)
            lids = graph.add("Gather", depth, vertices[:_LID_POINTS], axis=1)
            # Unlike ReduceMean, this rounds the same way at every batch size.
            mean = graph.add("GlobalAveragePool", graph.add("Reshape", lids, [0, 1, -1]))
            iris_depths += [mean] * count
        else:
            for offset, vertex in enumerate(vertices):
                order[vertex] = total + offset
        total += count

    refined = graph.add("Gather", graph.add("Concat", *pieces, axis=1), order, axis=1)
    depths = graph.add("Concat", depth, *iris_depths, axis=1)
    return {"points": graph.add("Concat", refined, depths, axis=2)}
