"""Run an ONNX network on one thread, with the runtime's telemetry off."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from mien.models.catalog import Model
from mien.models.store import ModelStore

# ONNX Runtime reads this as it is imported, which the user's own program may do before we do.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


class Network:
    """Call it with the network's inputs, in order, to get its outputs. Threads may share one."""

    def __init__(self, content: bytes, any_size: bool = False) -> None:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # These networks are too small to gain from a second thread; the pipeline uses the cores.
        options.intra_op_num_threads = 1
        # A memory plan for each size of picture would double the memory, and never be freed.
        options.enable_mem_pattern = not any_size
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        self._inputs = [entry.name for entry in self._session.get_inputs()]
        self._outputs = [entry.name for entry in self._session.get_outputs()]

    def __call__(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._session.run(self._outputs, dict(zip(self._inputs, inputs, strict=True)))


def stored_network(model: Model, name: str, any_size: bool = False) -> Network:
    """A network from the model store, loaded once in a process."""
    return _load(ModelStore().folder, model, name, any_size)


@cache
def _load(folder: Path, model: Model, name: str, any_size: bool) -> Network:
    return Network(ModelStore(folder).load(model, name), any_size)


@cache
def shipped_network(name: str) -> Network:
    """One of mien's own networks, loaded once in a process."""
    return Network((files("mien") / "weights" / f"{name}.onnx").read_bytes())
