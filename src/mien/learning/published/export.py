"""Turn a PyTorch network into ONNX, as an array that a classifier's file can hold."""

import io
import warnings

import numpy as np
import torch


def to_onnx(network: torch.nn.Module, example: torch.Tensor) -> np.ndarray:
    """The result takes inputs of the example's shape only."""
    content = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(network.eval(), (example,), content, opset_version=17, dynamo=False)
    return np.frombuffer(content.getvalue(), np.uint8)
