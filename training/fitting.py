"""The training loop of every network."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from training.muon import Muon


def fit(
    network: nn.Module,
    loss_of: Callable[[np.ndarray], torch.Tensor],
    chances: np.ndarray,
    steps: int,
    random: np.random.Generator,
    batch: int = 128,
    decay: float = 0.05,
) -> None:
    """Draw rows by `chances`. Hidden matrices learn by Muon, and the rest by AdamW."""
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    matrices = [w for w in weights if w.ndim > 1 and w.shape[1] > 1 and len(w) >= 24]
    others = [w for w in weights if not any(w is matrix for matrix in matrices)]
    optimizers = Muon(matrices, 0.02, decay), torch.optim.AdamW(others, 3e-3, weight_decay=decay)
    network.train()
    for step, rows in enumerate(
        random.choice(len(chances), (steps, batch), p=chances / chances.sum())
    ):
        network.zero_grad()
        loss_of(rows).backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * min(
                step / 50, 1 - step / steps
            )
            optimizer.step()
    network.eval()
