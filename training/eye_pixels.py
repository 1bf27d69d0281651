"""Train the network that reads one eye: python -m training.eye_pixels

Run `eye_data` first. It takes a minute on a graphics card.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.eye_rendering import render
from training.fitting import fit
from training.layers import Stage, unit
from training.places import CACHE
from training.torch_images import DEVICE

SEED = 0
STEPS = 4000
BATCH = 1024
HIDDEN = 64
HEIGHT, WIDTH = 24, 40
EYES = CACHE / "eyes.npz"
CHECKPOINT = CACHE / "eye-pixels.pt"

_MEANS, _SPREADS = [0, 0, -2.3, -2.3, 0], [0.1, 0.1, 0.3, 0.3, 1]
_HEAD_NOISE = 0.05
_TAILS = 4  # Student's degrees of freedom: some web photos do not look at the lens after all.


class EyeNetwork(nn.Module):
    """An eye and the head's direction, to the gaze, the log of its spread, and the opening."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(unit(1, 16), nn.ReLU(inplace=True), Stage(16, 24), Stage(24, 40)),
            *(unit(40, 48, 2), nn.ReLU(inplace=True), nn.Flatten(), nn.Dropout(0.1)),
        )
        self.hidden = nn.Linear(48 * (HEIGHT // 8) * (WIDTH // 8), HIDDEN)
        self.pose = nn.Linear(2, HIDDEN)
        self.head = nn.Linear(HIDDEN, 5)

    def forward(self, eyes: torch.Tensor, head: torch.Tensor) -> torch.Tensor:
        seen = self.body(functional.instance_norm(eyes[:, None], eps=4.0))
        values = self.head(functional.silu(self.hidden(seen) + self.pose(head * 4)))
        return values * values.new_tensor(_SPREADS) + values.new_tensor(_MEANS)


def loss_of(values: torch.Tensor, gaze: torch.Tensor, opening: torch.Tensor) -> torch.Tensor:
    errors = (values[:, :2] - gaze.nan_to_num()) / values[:, 2:4].exp()
    surprise = values[:, 2:4] + (_TAILS + 1) / 2 * (errors**2 / _TAILS).log1p()
    lids = functional.binary_cross_entropy_with_logits(values[:, 4], opening)
    return (surprise * gaze.isfinite()).mean() + 2 * lids


def main() -> None:
    torch.manual_seed(SEED)
    with np.load(EYES) as arrays:
        eyes = {name: torch.tensor(one, device=DEVICE).float() for name, one in arrays.items()}
    network = EyeNetwork().to(DEVICE, memory_format=torch.channels_last)

    def loss(rows: np.ndarray) -> torch.Tensor:
        chosen = torch.from_numpy(rows).to(DEVICE)
        batch = {name: values[chosen] for name, values in eyes.items()}
        crops, gaze, opening = render(batch, HEIGHT, WIDTH)
        head = batch["head"] + _HEAD_NOISE * torch.randn_like(batch["head"])
        return loss_of(network(crops, head), gaze, opening)

    chances = eyes["chance"].double().cpu().numpy()
    fit(network, loss, chances, STEPS, np.random.default_rng(SEED), BATCH, decay=0.4)
    torch.save(network.cpu().state_dict(), CHECKPOINT)


if __name__ == "__main__":
    main()
