"""Train a small convolutional network on the face's top third."""

import numpy as np
import torch
from torch import nn

from mien.classify.eye_features import BAND_HEIGHT, BAND_WIDTH
from mien.classify.heads import NetworkDecider
from mien.learning.published.export import to_onnx

_BATCH = 32
_EPOCHS, _FEWEST_STEPS, _MOST_STEPS = 25, 60, 2000
_SHIFT = 2  # Pixels. Nothing is mirrored, because a label may mean left or right.
_SMOOTHING = 0.1


class EyeNetwork(nn.Module):
    """From rows of pixels, 0 to 255, to logits."""

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *_block(1, 12),
            *_block(12, 24),
            *_block(24, 32),
            nn.Flatten(),
            nn.Dropout(0.3),
            nn.Linear(32 * (BAND_HEIGHT // 8) * (BAND_WIDTH // 8), 64),
            nn.ReLU(),
            nn.Linear(64, labels),
        )

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        return self.layers(rows.reshape(-1, 1, BAND_HEIGHT, BAND_WIDTH) / 128 - 1)


def _block(inputs: int, outputs: int) -> list[nn.Module]:
    convolution = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
    return [convolution, nn.MaxPool2d(2), nn.BatchNorm2d(outputs), nn.ReLU()]


def train_eyes_cnn(bands: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> NetworkDecider:
    """Smoothed labels keep it from certainty, at half the cost of a trial on held-out groups."""
    return frozen(fit_network(bands, labels))


def frozen(network: EyeNetwork) -> NetworkDecider:
    return NetworkDecider(np.array(1.0), to_onnx(network, torch.zeros(1, BAND_HEIGHT * BAND_WIDTH)))


def fit_network(bands: np.ndarray, labels: np.ndarray) -> EyeNetwork:
    steps = min(max(_EPOCHS * len(bands) // _BATCH, _FEWEST_STEPS), _MOST_STEPS)
    margins = ((0, 0), (_SHIFT, _SHIFT), (_SHIFT, _SHIFT))
    padded = np.pad(bands.reshape(-1, BAND_HEIGHT, BAND_WIDTH), margins, "edge")
    shifted = np.lib.stride_tricks.sliding_window_view(padded, (BAND_HEIGHT, BAND_WIDTH), (1, 2))
    random = np.random.default_rng(0)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)
        network = EyeNetwork(int(labels.max()) + 1).to(memory_format=torch.channels_last)
        optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps)
        for _ in range(steps):
            rows = random.integers(len(bands), size=_BATCH)
            down, across = random.integers(2 * _SHIFT + 1, size=(2, _BATCH))
            logits = network(torch.tensor(shifted[rows, down, across], dtype=torch.float32))
            wanted = torch.tensor(labels[rows], dtype=torch.int64)
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits, wanted, label_smoothing=_SMOOTHING).backward()
            optimiser.step()
            schedule.step()
    return network.eval()
