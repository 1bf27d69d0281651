"""Make SFace's file into a network that runs fast on a CPU."""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from mien.models.onnx_graph import OnnxGraph
from mien.models.translate import prelu


def convert_sface(content: bytes, graph: OnnxGraph) -> dict[str, str]:
    """It is one chain of layers, whose weights are stored in 8 bits. It takes RGB from 0 to 255."""
    source = onnx.load_from_string(content).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in source.initializer}
    value = graph.input("face", [1, 3, 112, 112])
    for node in source.node:
        options: Any = {one.name: helper.get_attribute_value(one) for one in node.attribute}
        if node.op_type in ("Constant", "Dropout"):
            continue
        others = [weights[name] for name in node.input[1:]]
        if node.op_type == "DequantizeLinear":
            scale, zero = (np.repeat(one, options["block_size"], -1) for one in others)
            codes = weights[node.input[0]].astype(np.float32)
            count = codes.shape[-1]
            weights[node.output[0]] = (codes - zero[..., :count]) * scale[..., :count]
        elif node.op_type == "Reshape":
            weights[node.output[0]] = weights[node.input[0]].reshape(others[0])
        elif node.op_type == "PRelu":
            value = prelu(graph, value, others[0].ravel())
        else:
            value = graph.add(node.op_type, value, *others, **options)
    return {"embedding": value}
