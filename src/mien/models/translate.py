"""Translate TensorFlow Lite's convolutional layers into ONNX that runs fast on a CPU.

ONNX Runtime keeps pictures in a blocked channel layout while one convolution follows another, and
pays for two reorderings at every layer that it cannot run in that layout. So PReLU and channel
padding, which it cannot, are written as convolutions here. Small layers cost more in calls than in
arithmetic, so branches of the same build run side by side, as the groups of one convolution.
"""

from collections.abc import Callable, Sequence

import numpy as np
import tflite

from mien.models.onnx_graph import OnnxGraph
from mien.models.tflite_reader import Operation, TfliteModel

# The same layer in each of several branches.
Layer = list[Operation]


class Translator:
    """Adds to an ONNX graph the layers that lead to a tensor, with channels first."""

    def __init__(
        self, model: TfliteModel, graph: OnnxGraph, known: dict[tuple[int, ...], str]
    ) -> None:
        """`known` names the graph's values for the tensors at which translation stops."""
        self._model = model
        self._graph = graph
        self._values = dict(known)
        self._layers: dict[str, Callable[[Layer], str]] = {
            "ADD": self._add,
            "CONV_2D": self._convolution,
            "DEPTHWISE_CONV_2D": self._convolution,
            "DEPTH_TO_SPACE": self._depth_to_space,
            "MAX_POOL_2D": self._max_pool,
            "PAD": self._pad_channels,
            "PRELU": self._prelu,
            "RESIZE_BILINEAR": self._double_size,
        }

    def value(self, *tensors: int) -> str:
        """The graph's value for one tensor, or for several with their channels end to end.

        Several are made up with zeros to the widest one's number of channels.
        """
        if tensors not in self._values:
            if len(set(tensors)) < len(tensors):
                self._values[tensors] = self._fork(tensors)
            else:
                layer = [self._model.producers[tensor] for tensor in tensors]
                self._values[tensors] = self._layers[layer[0].kind](layer)
        return self._values[tensors]

    def _input(self, layer: Layer, position: int = 0) -> str:
        return self.value(*(operation.inputs[position] for operation in layer))

    def _weights(self, layer: Layer, position: int) -> list[np.ndarray]:
        return [self._model.constant(operation.inputs[position]) for operation in layer]

    def _fork(self, tensors: Sequence[int]) -> str:
        """Where branches still share a tensor, compute it once and repeat its channels."""
        shared = list(dict.fromkeys(tensors))
        _, height, width, channels = self._model.shape(tensors[0])
        apart = self._graph.add("Reshape", self.value(*shared), [0, len(shared), -1])
        repeated = self._graph.add("Gather", apart, [shared.index(one) for one in tensors], axis=1)
        together = self._graph.add("Reshape", repeated, [0, -1, height, width])
        return into_fast_layout(self._graph, together, channels * len(tensors))

    def _activate(self, value: str, layer: Layer) -> str:
        if layer[0].options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU:
            return self._graph.add("Relu", value)
        return value

    def _add(self, layer: Layer) -> str:
        total = self._graph.add("Add", self._input(layer, 1), self._input(layer, 0))
        return self._activate(total, layer)

    def _convolution(self, layer: Layer) -> str:
        first = layer[0]
        depthwise = first.kind == "DEPTHWISE_CONV_2D"
        axes = (3, 0, 1, 2) if depthwise else (0, 3, 1, 2)
        kernel = _end_to_end([weights.transpose(axes) for weights in self._weights(layer, 1)])
        stride = first.options.StrideW()
        before = self._model.producers.get(first.inputs[0])
        reader, pads = layer, [0, 0, 0, 0]
        if first.options.Padding() == tflite.Padding.SAME:
            size = self._model.shape(first.inputs[0])[1]
            total = max(kernel.shape[2] - (size % stride or stride), 0)
            pads = [total // 2] * 2 + [total - total // 2] * 2
        elif before is not None and before.kind == "PAD":
            reader = [before]
            pads = self._model.constant(before.inputs[1])[1:3].T.ravel().tolist()
        result = self._graph.add(
            "Conv",
            self._input(reader),
            kernel,
            _end_to_end(self._weights(layer, 2)),
            strides=[stride, stride],
            pads=pads,
            group=len(kernel) if depthwise else len(layer),
        )
        return self._activate(result, layer)

    def _depth_to_space(self, layer: Layer) -> str:
        block = layer[0].options.BlockSize()
        return self._graph.add("DepthToSpace", self._input(layer), blocksize=block)

    def _max_pool(self, layer: Layer) -> str:
        return self._graph.add(
            "MaxPool",
            self._input(layer),
            kernel_shape=[layer[0].options.FilterWidth()] * 2,
            strides=[layer[0].options.StrideW()] * 2,
        )

    def _pad_channels(self, layer: Layer) -> str:
        """The mesh only ever doubles its channels."""
        source, channels = self._input(layer), self._model.shape(layer[0].inputs[0])[-1]
        if len(layer) == 1:
            zeros = _scale(self._graph, source, np.zeros(channels))
            return self._graph.add("Concat", source, zeros, axis=1)
        kernel = np.tile(np.eye(2 * channels, channels), (len(layer), 1))
        return self._graph.add("Conv", source, kernel[:, :, None, None], group=len(layer))

    def _prelu(self, layer: Layer) -> str:
        return prelu(self._graph, self._input(layer), np.ravel(self._weights(layer, 1)))

    def _double_size(self, layer: Layer) -> str:
        centred = layer[0].options.HalfPixelCenters()
        return self._graph.add(
            "Resize",
            self._input(layer),
            "",
            [1.0, 1.0, 2.0, 2.0],
            mode="linear",
            coordinate_transformation_mode="half_pixel" if centred else "asymmetric",
        )


def prelu(graph: OnnxGraph, source: str, slope: np.ndarray) -> str:
    """PReLU(x) = x + (1 - slope) relu(-x), which fuses into two convolutions."""
    negative_part = graph.add("Relu", _scale(graph, source, -np.ones_like(slope)))
    return graph.add("Add", _scale(graph, negative_part, 1 - slope), source)


def into_fast_layout(graph: OnnxGraph, value: str, channels: int) -> str:
    """The same values, from a convolution, so that the sums that follow stay blocked."""
    return _scale(graph, value, np.ones(channels))


def _scale(graph: OnnxGraph, source: str, factors: np.ndarray) -> str:
    return graph.add("Conv", source, factors[:, None, None, None], group=len(factors))


def _end_to_end(arrays: list[np.ndarray]) -> np.ndarray:
    joined = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), np.float32)
    for slot, array in zip(joined, arrays, strict=True):
        slot[: len(array)] = array
    return np.concatenate(joined)
