"""Read a TensorFlow Lite file into plain operations and arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import tflite
from flatbuffers import flexbuffers

_OPERATOR_NAMES = {code: name for name, code in vars(tflite.BuiltinOperator).items()}
_OPTION_NAMES = {code: name for name, code in vars(tflite.BuiltinOptions).items()}
_DTYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}
_INDEX_VECTORS = {
    tflite.SparseIndexVector.Int32Vector: tflite.Int32Vector,
    tflite.SparseIndexVector.Uint16Vector: tflite.Uint16Vector,
    tflite.SparseIndexVector.Uint8Vector: tflite.Uint8Vector,
}


@dataclass(frozen=True)
class Operation:
    """One step of a network. Tensors are known by their number in the file."""

    kind: str
    inputs: list[int]
    output: int
    options: Any


class TfliteModel:
    """A network's operations, by the tensor that each makes, and its weights, made dense."""

    def __init__(self, content: bytes) -> None:
        self._model = tflite.Model.GetRootAs(content)
        self._graph = self._model.Subgraphs(0)
        operations = map(self._operation, range(self._graph.OperatorsLength()))
        self.producers = {operation.output: operation for operation in operations}
        self.input: int = self._graph.Inputs(0)
        self.outputs: list[int] = self._graph.OutputsAsNumpy().tolist()

    def shape(self, tensor: int) -> list[int]:
        """The tensor's shape, with channels last."""
        return list(map(int, self._graph.Tensors(tensor).ShapeAsNumpy()))

    def constant(self, tensor: int) -> np.ndarray:
        """The values of a tensor that does not depend on the input."""
        if tensor in self.producers:  # DEQUANTIZE and DENSIFY only unpack stored weights.
            return self.constant(self.producers[tensor].inputs[0]).astype(np.float32)
        entry = self._graph.Tensors(tensor)
        values = self._model.Buffers(entry.Buffer()).DataAsNumpy().view(_DTYPES[entry.Type()])
        if entry.Sparsity() is not None:
            return _densify(values, entry.Sparsity(), self.shape(tensor))
        return np.reshape(values, self.shape(tensor))

    def _operation(self, index: int) -> Operation:
        entry = self._graph.Operators(index)
        code = self._model.OperatorCodes(entry.OpcodeIndex())
        kind = _OPERATOR_NAMES[max(code.BuiltinCode(), code.DeprecatedBuiltinCode())]
        options = None
        if kind == "CUSTOM":
            kind = code.CustomCode().decode()
            if entry.CustomOptionsLength():
                options = flexbuffers.Loads(entry.CustomOptionsAsNumpy().tobytes())
        elif (table := entry.BuiltinOptions()) is not None:
            options = getattr(tflite, _OPTION_NAMES[entry.BuiltinOptionsType()])()
            options.Init(table.Bytes, table.Pos)
        return Operation(kind, entry.InputsAsNumpy().tolist(), entry.Outputs(0), options)


def _densify(values: np.ndarray, sparsity: Any, shape: list[int]) -> np.ndarray:
    """Unpack weights whose last axis is stored as compressed sparse rows."""
    last_axis = sparsity.DimMetadata(len(shape) - 1)
    row_starts = _index_vector(last_axis.ArraySegmentsType(), last_axis.ArraySegments())
    columns = _index_vector(last_axis.ArrayIndicesType(), last_axis.ArrayIndices())
    dense = np.zeros((len(row_starts) - 1, shape[-1]), values.dtype)
    dense[np.repeat(np.arange(len(dense)), np.diff(row_starts)), columns] = values
    return dense.reshape(shape)


def _index_vector(kind: int, table: Any) -> np.ndarray:
    vector = _INDEX_VECTORS[kind]()
    vector.Init(table.Bytes, table.Pos)
    return np.asarray(vector.ValuesAsNumpy(), np.int64)
