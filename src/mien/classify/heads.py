"""Deciders whose scores are logits: a linear layer, or a whole network."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from mien.classify.scoring import Scorer
from mien.models.network import Network


@dataclass(frozen=True, eq=False)
class LinearDecider(Scorer):
    kind: ClassVar[str] = "linear-1"

    weights: np.ndarray  # (labels, features)
    offsets: np.ndarray  # (labels,)

    def scores(self, row: np.ndarray) -> np.ndarray:
        return self.weights @ row.astype(float) + self.offsets


@dataclass(frozen=True, eq=False)
class NetworkDecider(Scorer):
    kind: ClassVar[str] = "network-1"

    onnx: np.ndarray  # From `float32` (1, features) to (1, labels).

    @cached_property
    def _network(self) -> Network:
        return Network(self.onnx.tobytes())

    def scores(self, row: np.ndarray) -> np.ndarray:
        return self._network(row[None].astype(np.float32))[0][0].astype(float)
