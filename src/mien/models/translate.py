"""Translate TensorFlow Lite's convolutional layers into ONNX that runs fast on a CPU.

ONNX Runtime keeps pictures in a blocked channel layout while one convolution follows another, and
pays for two reorderings at every layer that it cannot run in that layout. So PReLU and channel
padding, which it cannot, are written as convolutions here.
"""

from collections.abc import Callable

import numpy as np
import tflite

from mien.models.onnx_graph import OnnxGraph
from mien.models.tflite_reader import Operation, TfliteModel


class Translator:
    """Adds to an ONNX graph the layers that lead to a tensor, with channels first."""

    def __init__(self, model: TfliteModel, graph: OnnxGraph, known: dict[int, str]) -> None:
        """`known` names the graph's values for the tensors at which translation stops."""
        self._model = model
        self._graph = graph
        self._values = dict(known)
        self._layers: dict[str, Callable[[Operation], str]] = {
            "ADD": self._add,
            "CONV_2D": self._convolution,
            "DEPTHWISE_CONV_2D": self._convolution,
            "DEPTH_TO_SPACE": self._depth_to_space,
            "MAX_POOL_2D": self._max_pool,
            "PAD": self._pad_channels,
            "PRELU": self._prelu,
            "RESIZE_BILINEAR": self._double_size,
        }

    def value(self, tensor: int) -> str:
        """The graph's value for a tensor of the model."""
        if tensor not in self._values:
            operation = self._model.producers[tensor]
            self._values[tensor] = self._layers[operation.kind](operation)
        return self._values[tensor]

    def _activate(self, value: str, operation: Operation) -> str:
        if operation.options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU:
            return self._graph.add("Relu", value)
        return value

    def _add(self, operation: Operation) -> str:
        shortcut, branch = map(self.value, operation.inputs)
        return self._activate(self._graph.add("Add", branch, shortcut), operation)

    def _convolution(self, operation: Operation) -> str:
        source, weights, bias = operation.inputs
        kernel = self._model.constant(weights)
        depthwise = operation.kind == "DEPTHWISE_CONV_2D"
        kernel = kernel.transpose((3, 0, 1, 2) if depthwise else (0, 3, 1, 2))
        stride = operation.options.StrideW()
        pads = [0, 0, 0, 0]
        before = self._model.producers.get(source)
        if operation.options.Padding() == tflite.Padding.SAME:
            size = self._model.shape(source)[1]
            total = max(kernel.shape[2] - (size % stride or stride), 0)
            pads = [total // 2] * 2 + [total - total // 2] * 2
        elif before is not None and before.kind == "PAD":
            source = before.inputs[0]
            pads = self._model.constant(before.inputs[1])[1:3].T.ravel().tolist()
        result = self._graph.add(
            "Conv",
            self.value(source),
            kernel,
            self._model.constant(bias),
            strides=[stride, stride],
            pads=pads,
            group=len(kernel) if depthwise else 1,
        )
        return self._activate(result, operation)

    def _depth_to_space(self, operation: Operation) -> str:
        source = self.value(operation.inputs[0])
        return self._graph.add("DepthToSpace", source, blocksize=operation.options.BlockSize())

    def _max_pool(self, operation: Operation) -> str:
        return self._graph.add(
            "MaxPool",
            self.value(operation.inputs[0]),
            kernel_shape=[operation.options.FilterWidth()] * 2,
            strides=[operation.options.StrideW()] * 2,
        )

    def _pad_channels(self, operation: Operation) -> str:
        before = self._model.shape(operation.inputs[0])[-1]
        after = self._model.shape(operation.output)[-1]
        kernel = np.eye(after, before)[:, :, None, None]
        return self._graph.add("Conv", self.value(operation.inputs[0]), kernel)

    def _prelu(self, operation: Operation) -> str:
        """PReLU(x) = x + (1 - slope) relu(-x), which fuses into two convolutions."""
        source = self.value(operation.inputs[0])
        slope = self._model.constant(operation.inputs[1]).ravel()
        negative_part = self._graph.add("Relu", self._scale(source, -np.ones_like(slope)))
        return self._graph.add("Add", self._scale(negative_part, 1 - slope), source)

    def _scale(self, source: str, factors: np.ndarray) -> str:
        return self._graph.add("Conv", source, factors[:, None, None, None], group=len(factors))

    def _double_size(self, operation: Operation) -> str:
        centred = operation.options.HalfPixelCenters()
        return self._graph.add(
            "Resize",
            self.value(operation.inputs[0]),
            "",
            [1.0, 1.0, 2.0, 2.0],
            mode="linear",
            coordinate_transformation_mode="half_pixel" if centred else "asymmetric",
        )
