"""Train the half of the expression network that reads pixels: python -m training.expression_pixels

Run `expression_data` first. Two large networks learn from the votes, and the small one that ships
learns from them. It takes seven minutes on a graphics card, and keeps each finished teacher.
"""

from collections.abc import Callable

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.augmentation import varied
from training.fitting import fit
from training.layers import Residual, Stage, unit
from training.places import CACHE
from training.torch_images import DEVICE, Dice

SEED = 0
TEACHERS = 2
TEACHER_STEPS, TEACHER_BATCH = 4500, 512
STEPS, BATCH = 12000, 1024
HIDDEN = 128
OUTPUTS = 9  # Eight classes and the smile.
FACES = CACHE / "expression-faces.npz"
CHECKPOINT = CACHE / "expression-pixels.pt"

_TEACHER_HIDDEN = 320
_TEMPERATURE = 2.0


class Reader(nn.Module):
    """Grey faces (n, 48, 48) from 0 to 255, to the hidden layer and the logits."""

    def __init__(self, layers: list[nn.Module], hidden: int) -> None:
        super().__init__()
        self.body = nn.Sequential(*layers)
        self.head = nn.Linear(hidden, OUTPUTS)

    def forward(self, faces: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        # Each face is standardised, so exposure and the darkness of the skin count for little.
        faces = functional.instance_norm(faces[:, None], eps=25.0)
        with torch.autocast("cuda", torch.bfloat16, enabled=faces.is_cuda):
            hidden = self.body(faces).float()
        return hidden, self.head(hidden)


class PixelNetwork(Reader):
    def __init__(self) -> None:
        layers = [unit(1, 16), nn.ReLU(inplace=True), Stage(16, 32), Stage(32, 64), Stage(64, 96)]
        layers += [unit(96, 128, 2), nn.ReLU(inplace=True), nn.Flatten(), nn.Dropout(0.05)]
        layers += [nn.Linear(128 * 9, HIDDEN, bias=False), nn.BatchNorm1d(HIDDEN), nn.ReLU()]
        super().__init__(layers, HIDDEN)


class Teacher(Reader):
    def __init__(self) -> None:
        layers = [unit(1, 32), nn.ReLU(inplace=True), Stage(32, 96), Stage(96, 192), Residual(192)]
        layers += [Stage(192, _TEACHER_HIDDEN), Residual(_TEACHER_HIDDEN)]
        super().__init__([*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten()], _TEACHER_HIDDEN)


def loss_of(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Cross-entropy with the votes and with the smile, wherever each is known."""
    votes, smile, trust = targets[:, :-2], targets[:, -2], targets[:, -1]
    smiles = functional.binary_cross_entropy_with_logits(logits[:, -1], smile, trust)
    return functional.cross_entropy(logits[:, :-1], votes) + smiles


Draw = Callable[[np.ndarray], tuple[torch.Tensor, torch.Tensor]]


def load_faces() -> tuple[Draw, np.ndarray]:
    """A function from rows to varied faces and their targets, and each row's chance."""
    with np.load(FACES) as arrays:
        files = np.split(arrays["jpeg"], arrays["ends"][:-1])
        decoded = np.array([cv2.imdecode(file, cv2.IMREAD_GRAYSCALE) for file in files])
        faces, targets = (torch.tensor(one, device=DEVICE) for one in (decoded, arrays["targets"]))
        chances = arrays["chances"]

    def draw(rows: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
        # Faces are aligned, so a blend of two is nearly a third face (Zhang et al.'s mixup).
        chosen, dice = torch.from_numpy(rows).to(DEVICE), Dice(len(rows))
        share = dice.uniform(0, 0.5) * dice.chance(0.5)
        pictures, wanted = faces[chosen].float(), targets[chosen]
        mixed = torch.lerp(pictures, pictures.roll(1, 0), share)
        return varied(mixed), torch.lerp(wanted, wanted.roll(1, 0), share[:, 0])

    return draw, chances


def trained_teacher(number: int, draw: Draw, chances: np.ndarray) -> Teacher:
    torch.manual_seed(SEED + number)
    teacher = Teacher().to(DEVICE, memory_format=torch.channels_last)
    saved = CACHE / f"expression-teacher-{number}.pt"

    def loss(rows: np.ndarray) -> torch.Tensor:
        faces, targets = draw(rows)
        return loss_of(teacher(faces)[1], targets)

    if not saved.exists():
        random = np.random.default_rng([SEED, number])
        fit(teacher, loss, chances, TEACHER_STEPS, random, TEACHER_BATCH, decay=0.15)
        torch.save({name: one.half() for name, one in teacher.state_dict().items()}, saved)
    teacher.load_state_dict(torch.load(saved, DEVICE))
    return teacher.eval().requires_grad_(False)


def distil(teachers: list[Teacher], draw: Draw, chances: np.ndarray) -> PixelNetwork:
    """The pupil also learns to predict the teachers' hidden layers, which keeps its own rich."""
    torch.manual_seed(SEED)
    pupil, echo = PixelNetwork(), nn.Linear(HIDDEN, TEACHERS * _TEACHER_HIDDEN)
    both = nn.ModuleList([pupil, echo]).to(DEVICE, memory_format=torch.channels_last)

    def loss(rows: np.ndarray) -> torch.Tensor:
        faces, targets = draw(rows)
        layers, opinions = zip(*(teacher(faces) for teacher in teachers), strict=True)
        taught, (hidden, logits) = sum(opinions) / TEACHERS / _TEMPERATURE, pupil(faces)
        soft = (
            taught[:, :-1].softmax(dim=1),
            taught[:, -1:].sigmoid(),
            torch.ones_like(taught[:, :1]),
        )
        wanted = functional.batch_norm(torch.cat(layers, dim=1), None, None, training=True)
        return (
            _TEMPERATURE**2 * loss_of(logits / _TEMPERATURE, torch.cat(soft, dim=1))
            + 0.2 * loss_of(logits, targets)
            + functional.mse_loss(echo(hidden), wanted)
        )

    fit(both, loss, chances, STEPS, np.random.default_rng(SEED), BATCH, decay=0.02)
    return pupil


def main() -> None:
    torch.backends.cudnn.benchmark = True
    draw, chances = load_faces()
    teachers = [trained_teacher(number, draw, chances) for number in range(TEACHERS)]
    torch.save(distil(teachers, draw, chances).cpu().state_dict(), CHECKPOINT)


if __name__ == "__main__":
    main()
