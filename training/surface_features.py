"""The first layer of the networks that read a face's geometry."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from training.export import fixed_linear

# The other vertices mostly follow their neighbours, and would only add weights.
_MOVING_SHARE = 0.5


class SurfaceFeatures(nn.Module):
    """Surfaces (n, 478, 3) to their leading principal components, partly whitened."""

    def __init__(self, surfaces: np.ndarray, count: int) -> None:
        super().__init__()
        flat = surfaces.reshape(len(surfaces), -1).astype(float)
        variances, directions = np.linalg.eigh(np.cov(flat.T))
        # A coordinate matters as far as it takes part in the components, whatever their size.
        leverage = (directions[:, -count:] ** 2).sum(axis=1)
        used = np.flatnonzero(leverage > np.quantile(leverage, 1 - _MOVING_SHARE))
        variances, directions = np.linalg.eigh(np.cov(flat[:, used].T))
        matrix = directions[:, -count:] / variances[-count:] ** 0.35
        matrix /= (flat[:, used] @ matrix).std(axis=0).mean()
        self.register_buffer("used", torch.from_numpy(used))
        self.project = fixed_linear(matrix, -flat[:, used].mean(axis=0) @ matrix)

    def forward(self, surface: torch.Tensor) -> torch.Tensor:
        return self.project(surface.flatten(1)[:, self.used])


def perceptron(*widths: int, dropout: float) -> nn.Sequential:
    """Hidden layers of these widths, the first being the input's."""
    layers = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.SiLU(), nn.Dropout(dropout)]
    return nn.Sequential(*layers)
