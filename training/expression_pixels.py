"""Train the half of the expression network that reads pixels.

python -m training.expression_pixels DATA

It takes about an hour on one core, and goes on from its checkpoint if it was stopped.
"""

import time

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mien.measures.expression import CLASSES
from training.augmentation import varied_crop
from training.datasets import CACHE, parser
from training.expression_data import Samples, draw_chances, load_samples
from training.muon import Muon

SEED = 0
ROUNDS = 75
STEPS_PER_ROUND = 128
BATCH = 128
HIDDEN = 128
CHECKPOINT = CACHE / "expression-pixels.pt"


def unit(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
    )


class Stage(nn.Module):
    """Halve the picture, then refine it with a residual convolution."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shrink, self.refine = unit(inputs, outputs, 2), unit(outputs, outputs)

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        maps = self.shrink(maps).relu_()
        return (maps + self.refine(maps)).relu_()


class PixelNetwork(nn.Module):
    """Grey faces (n, 1, 48, 48) from 0 to 255, to the hidden layer and nine logits."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(unit(1, 16), nn.ReLU(inplace=True), Stage(16, 32), Stage(32, 64), Stage(64, 96)),
            *(unit(96, 128, 2), nn.ReLU(inplace=True), nn.Flatten(), nn.Dropout(0.2)),
            *(nn.Linear(128 * 9, HIDDEN, bias=False), nn.BatchNorm1d(HIDDEN), nn.ReLU()),
        )
        self.head = nn.Linear(HIDDEN, len(CLASSES) + 1)

    def forward(self, faces: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        # Each face is standardised, so exposure and the darkness of the skin count for little.
        hidden = self.body(functional.instance_norm(faces, eps=25.0))
        return hidden, self.head(hidden)


def loss_of(logits: torch.Tensor, samples: Samples, rows: np.ndarray) -> torch.Tensor:
    """Cross-entropy with the votes and with the smile, wherever each is known."""
    votes, smile = torch.from_numpy(samples.votes[rows]), torch.from_numpy(samples.smile[rows])
    # FER+'s happiness only stands in for a smile.
    trust = torch.from_numpy(np.where(samples.source[rows] == "ferplus", 0.25, 1.5)).float()
    return functional.cross_entropy(
        logits[:, :-1], votes.nan_to_num()
    ) + functional.binary_cross_entropy_with_logits(
        logits[:, -1], smile.nan_to_num(), trust * smile.isfinite()
    )


def progress(logits: np.ndarray, samples: Samples, rows: np.ndarray) -> str:
    ferplus, genki = (samples.source[rows] == name for name in ("ferplus", "genki"))
    truth = samples.votes[rows][ferplus].argmax(axis=1)
    right = logits[ferplus, :-1].argmax(axis=1) == truth
    balanced = np.mean([right[truth == label].mean() for label in range(7)])
    smiles = np.mean((logits[genki, -1] > 0) == samples.smile[rows][genki])
    return f"held out: {right.mean():.3f} right, {balanced:.3f} balanced, {smiles:.3f} of smiles"


@torch.no_grad()
def predict(network: PixelNetwork, crops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    network.eval()
    results = [network(part) for part in torch.from_numpy(crops).float()[:, None].split(256)]
    hidden, logits = (torch.cat(parts).numpy() for parts in zip(*results, strict=True))
    return hidden, logits


def main() -> None:
    samples = load_samples(parser(__doc__).parse_args().data)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(SEED)
    windows, chances = samples.windows, draw_chances(samples)
    held_out = np.flatnonzero(samples.held_out)
    held_out_crops = samples.crops(held_out)

    network = PixelNetwork().to(memory_format=torch.channels_last)
    matrices = [weight for weight in network.body[2:].parameters() if weight.ndim > 1]
    others = [weight for weight in network.parameters() if not any(weight is m for m in matrices)]
    optimizers = Muon(matrices, 0.03, 0.06), torch.optim.AdamW(others, 3e-3, weight_decay=0.01)
    saved = (network, *optimizers)
    first = 0
    if CHECKPOINT.exists():
        first, *states = torch.load(CHECKPOINT)
        for part, state in zip(saved, states, strict=True):
            part.load_state_dict(state)

    for number in range(first, ROUNDS):
        began, random = time.monotonic(), np.random.default_rng([SEED, number])
        torch.manual_seed(SEED + number)
        network.train()
        for step, rows in enumerate(
            random.choice(len(chances), (STEPS_PER_ROUND, BATCH), p=chances)
        ):
            done = (number + step / STEPS_PER_ROUND) / ROUNDS
            faces = [varied_crop(samples.images[row], windows[row], random) for row in rows]
            network.zero_grad()
            loss_of(
                network(torch.from_numpy(np.array(faces))[:, None])[1], samples, rows
            ).backward()
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * min(
                    done * 100, 1 - done
                )
                optimizer.step()
        torch.save([number + 1, *(part.state_dict() for part in saved)], CACHE / "draft.pt")
        (CACHE / "draft.pt").replace(CHECKPOINT)
        report = progress(predict(network, held_out_crops)[1], samples, held_out)
        print(f"round {number + 1}, {time.monotonic() - began:.0f} s, {report}", flush=True)


if __name__ == "__main__":
    main()
