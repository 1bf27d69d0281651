"""Write an ONNX graph one node at a time."""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

# Old enough for every ONNX Runtime that mien accepts.
_OPSET = 17
_IR_VERSION = 8

Shape = list[int | str]


class OnnxGraph:
    """Collects nodes and constants. A value is known by its name, a string."""

    def __init__(self) -> None:
        self._inputs: list[Any] = []
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def input(self, name: str, shape: Shape, dtype: type = np.float32) -> str:
        """Declare an input. A string in `shape` is a size that the caller is free to choose."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node, and name its result. An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], result, **attributes))
        return result

    def serialize(self, outputs: dict[str, str]) -> bytes:
        """The model file, given the value that each named output takes."""
        renames = [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(
            self._nodes + renames, "mien", self._inputs, results, self._constants
        )
        model = helper.make_model(
            graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=_IR_VERSION
        )
        return bytes(model.SerializeToString())

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
