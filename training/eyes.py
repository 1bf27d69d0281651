"""Finish the eye network: python -m training.eyes

Run `eye_pixels` first.
"""

import torch
from torch import nn

from mien.measures.eye_pixels import MIRRORING
from training.export import export
from training.eye_pixels import CHECKPOINT, EyeNetwork
from training.places import WEIGHTS


class BothEyes(nn.Module):
    """A face's two crops and its head's direction, to each eye's readings with no mirroring."""

    def __init__(self, network: EyeNetwork) -> None:
        super().__init__()
        self.eye = network
        self.register_buffer("mirroring", torch.tensor(MIRRORING).float())

    def forward(self, eyes: torch.Tensor, head: torch.Tensor) -> torch.Tensor:
        heads = (head[:, None] * self.mirroring).flatten(0, 1)
        values = self.eye(eyes.float().flatten(0, 1), heads).reshape(-1, 2, 5)
        gaze, spread, opening = values.split([2, 2, 1], dim=2)
        return torch.cat([gaze * self.mirroring, spread.exp(), opening.sigmoid()], dim=2)


if __name__ == "__main__":
    network = EyeNetwork()
    network.load_state_dict(torch.load(CHECKPOINT))
    export(BothEyes(network), WEIGHTS / "eyes.onnx", ["eyes", "head"], ["readings"])
