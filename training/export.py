"""Save a trained network as the ONNX file that mien ships."""

import copy
import re
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnx
import torch
from onnxruntime import quantization
from torch import nn

from mien.measures.action_units import UNITS
from mien.measures.eye_pixels import HEIGHT, WIDTH
from mien.measures.face_crop import SIZE
from mien.measures.face_pixels import PART_FEATURES

EXAMPLES = {
    "crop": torch.zeros(2, SIZE, SIZE, dtype=torch.uint8),
    "eyes": torch.zeros(2, 2, HEIGHT, WIDTH, dtype=torch.uint8),
    "head": torch.zeros(2, 2),
    "surface": torch.zeros(2, 478, 3),
    "rotation": torch.zeros(2, 3, 3),
    "pixel_logits": torch.zeros(2, 9),
    "part_features": torch.zeros(2, 3 * PART_FEATURES),
    "unit_logits": torch.zeros(2, len(UNITS)),
}


class Dense(nn.Module):
    """A linear layer as a convolution, which rounds the same way at every batch size."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.layer = nn.Conv1d(linear.in_features, linear.out_features, 1, bias=True)
        self.layer.weight.data = linear.weight.data[..., None]
        self.layer.bias.data = (
            torch.zeros(linear.out_features) if linear.bias is None else linear.bias.data
        )

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.layer(rows[..., None]).flatten(1)


def fixed_linear(matrix, offset) -> nn.Linear:
    """A layer that is not trained: rows @ matrix + offset."""
    layer = nn.Linear(*matrix.shape)
    layer.weight.data = torch.tensor(matrix.T, dtype=torch.float32).contiguous()
    layer.bias.data = torch.tensor(offset, dtype=torch.float32)
    return layer.requires_grad_(False)


def export(network: nn.Module, path: Path, inputs: list[str], outputs: list[str]) -> None:
    network = copy.deepcopy(network).to(memory_format=torch.contiguous_format)
    for parent in list(network.modules()):
        for key, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, key, Dense(child))
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            tuple(EXAMPLES[one] for one in inputs),
            path,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={one: {0: "faces"} for one in inputs + outputs},
            opset_version=17,
            dynamo=False,
        )


def quantize(path: Path, layers: str, examples: dict[str, np.ndarray]) -> None:
    """Turn a network's layers whose names match the pattern `layers` to 8 bits."""
    feeds = iter([examples])
    quantization.quantize_static(
        path,
        path,
        SimpleNamespace(get_next=lambda: next(feeds, None)),
        nodes_to_quantize=[n.name for n in onnx.load(path).graph.node if re.match(layers, n.name)],
        activation_type=quantization.QuantType.QUInt8,
        per_channel=True,
        reduce_range=True,  # Full-range weights overflow on processors without VNNI.
    )


def side_by_side(first: Path, second: Path, path: Path) -> None:
    """Make one network of two that take the same inputs."""
    joined = onnx.load(first)
    other = onnx.compose.add_prefix(onnx.load(second), "second/", rename_inputs=False).graph
    joined.graph.node.extend(other.node)
    joined.graph.initializer.extend(other.initializer)
    joined.graph.output.extend(other.output)
    onnx.save(joined, path)
