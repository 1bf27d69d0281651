"""Train the action unit network: python -m training.action_units DATA

No training face is FACS-coded. A unit is taught to tell, from its own part of the face alone, the
expressions in which FACS expects it from the rest. Units that a distance defines are that distance.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import expit, logit
from torch import nn
from torch.nn import functional

from mien.measures.action_units import UNITS
from mien.measures.expression import CLASSES
from mien.measures.face_pixels import PART_FEATURES
from training.augmentation import varied
from training.datasets import parser
from training.distances import DISTANCES, distance_matrix
from training.export import export, fixed_linear
from training.expression_data import Samples, load_samples
from training.fitting import fit
from training.layers import unit as convolution
from training.places import CACHE, WEIGHTS
from training.torch_images import DEVICE

SEED = 0
STEPS = 3600
UNIT_PIXELS = CACHE / "action-unit-pixels.onnx"  # It ships with the expression network's half.
NAMES = list(DISTANCES)

# The rows and columns of the 48-pixel crop that each part reads, and its distances.
PARTS = {
    "brows": (slice(2, 14), slice(6, 42), NAMES[0:4]),
    "cheeks and nose": (slice(15, 31), slice(8, 40), [NAMES[5], *NAMES[7:10]]),
    "mouth": (slice(28, 48), slice(10, 38), NAMES[10:]),
}


def lips_within(millimetres: float) -> Callable:
    return lambda distances: expit((millimetres - distances["gap between the lips"]) / 1.5)


def stretched(distances: dict[str, np.ndarray]) -> np.ndarray:
    """Lips that are parted, but far wider than they are apart: not the round mouth of a gasp."""
    gap, width = distances["gap between the lips"], distances["mouth width"]
    return expit(gap - 2) * expit((width - 44 - 0.4 * gap) / 3)


@dataclass(frozen=True)
class Unit:
    """`leaning` holds the distances that always count, signed. `when` narrows the examples."""

    leaning: dict[str, float]
    part: str | None = None
    expressions: str = ""
    when: Callable = lambda distances: 1.0
    # For a unit with no part: the quantile of all faces that stands for its example, or else the
    # values of `leaning`, in mm, that read 0.1 and 0.9.
    peak: float = 0.98
    span: tuple[float, float] | None = None


DEFINITIONS = {
    1: Unit({"inner brow height": 1}, "brows", "sadness surprise fear"),
    2: Unit({"outer brow height": 1}, "brows", "surprise"),
    4: Unit({"middle brow height": -0.5}, "brows", "sadness fear anger disgust"),
    5: Unit({"upper lid above the pupil": 1}),
    6: Unit({"cheek height": 1}, "cheeks and nose", "happiness"),
    7: Unit({"lower lid height": 1, "eye opening": -0.3}),
    9: Unit({"nostril height": 0.3}, "cheeks and nose", "disgust"),
    10: Unit({"nose to upper lip": -0.7}, "mouth", "disgust"),
    12: Unit({"corners above the lips": 0.7, "mouth width": 0.7}, "mouth", "happiness"),
    14: Unit({"mouth width": 0.4}, "mouth", "contempt", lips_within(4)),
    15: Unit({"corners above the lips": -0.7}, "mouth", "sadness"),
    17: Unit({"nose to lower lip": -0.7}, "mouth", "sadness anger", lips_within(5)),
    18: Unit({"mouth width": -1, "lip thickness": 1.5, "gap between the lips": -0.4}),
    20: Unit({"lower lip width": 0.5}, "mouth", "fear", stretched),
    23: Unit({"lip thickness": -0.5}, "mouth", "anger", lips_within(14)),
    24: Unit({"lip thickness": -0.7}, "mouth", "anger", lips_within(8)),
    25: Unit({"gap between the lips": 1}, span=(1.5, 6.0)),
    26: Unit({"nose to chin": 0.5, "gap between the lips": 0.5, "mouth width": -0.35}, peak=0.92),
    43: Unit({"eye opening": -1}, span=(-5.5, -2.5)),
}
assert tuple(DEFINITIONS) == UNITS


class Part(nn.Module):
    """Reads one part of the face, and gives a term for each of that part's units."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows, self.columns, distances = PARTS[name]
        self.distances = [NAMES.index(distance) for distance in distances]
        cells = (self.rows.stop - self.rows.start) * (self.columns.stop - self.columns.start) // 16
        self.pixels = nn.Sequential(
            *(convolution(1, 16), nn.ReLU(), convolution(16, 24, 2), nn.ReLU()),
            *(convolution(24, 32, 2), nn.ReLU(), nn.Flatten(), nn.Dropout(0.15)),
            nn.Linear(32 * cells, PART_FEATURES),
        )
        self.geometry = nn.Linear(len(distances), PART_FEATURES)
        self.head = nn.Linear(PART_FEATURES, len(UNITS))
        self.register_buffer(
            "own", torch.tensor([one.part == name for one in DEFINITIONS.values()]).float()
        )

    def see(self, faces: torch.Tensor) -> torch.Tensor:
        patch = faces[:, None, self.rows, self.columns]
        return self.pixels(functional.instance_norm(patch, eps=25.0))

    def forward(self, seen: torch.Tensor, distances: torch.Tensor) -> torch.Tensor:
        return self.head((seen + self.geometry(distances[:, self.distances])).relu()) * self.own


class PixelHalf(nn.Module):
    """A crop, to what each part sees in it. It ships apart, to run beside the mesh."""

    def __init__(self, parts: nn.ModuleList) -> None:
        super().__init__()
        self.parts = parts

    def forward(self, crop: torch.Tensor) -> torch.Tensor:
        faces = crop.float()
        return torch.cat([part.see(faces) for part in self.parts], dim=1)


class UnitNetwork(nn.Module):
    """What the parts see and a surface, to a logit for each unit."""

    def __init__(self, matrix: np.ndarray, surfaces: np.ndarray) -> None:
        super().__init__()
        values = surfaces.reshape(len(surfaces), -1) @ matrix
        mean, spread = values.mean(axis=0), values.std(axis=0)
        used = np.flatnonzero(matrix.any(axis=1))
        self.register_buffer("used", torch.from_numpy(used))
        self.measure = fixed_linear(matrix[used] / spread, -mean / spread)
        # A unit with a part leans on standard scores; one without is a sum of millimetres.
        signs = np.array(
            [[one.leaning.get(name, 0) for one in DEFINITIONS.values()] for name in NAMES]
        )
        plain = np.array([one.part is None for one in DEFINITIONS.values()])
        self.lean = fixed_linear(signs * np.where(plain, spread[:, None], 1), mean @ signs * plain)
        self.parts = nn.ModuleList(map(Part, PARTS))
        self.register_buffer("gain", torch.ones(len(UNITS)))
        self.register_buffer("offset", torch.zeros(len(UNITS)))

    def forward(self, seen: torch.Tensor, surface: torch.Tensor) -> torch.Tensor:
        distances = self.measure(surface.flatten(1)[:, self.used])
        scores = self.lean(distances)
        if self.training:
            distances = distances + 0.3 * torch.randn_like(distances)
        for part, own in zip(self.parts, seen.split(PART_FEATURES, dim=1), strict=True):
            scores = scores + part(own, distances)
        return scores * self.gain + self.offset

    def whole(self, crop: torch.Tensor, surface: torch.Tensor) -> torch.Tensor:
        return self(PixelHalf(self.parts)(crop), surface)


def weak_labels(samples: Samples, matrix: np.ndarray) -> np.ndarray:
    """(faces, units): the share of the votes that expects each unit."""
    values = samples.surfaces.reshape(len(samples.surfaces), -1) @ matrix
    distances = dict(zip(NAMES, values.T, strict=True))
    labels = [
        samples.votes @ np.isin(CLASSES, one.expressions.split()) * one.when(distances)
        for one in DEFINITIONS.values()
    ]
    return np.array(labels, np.float32).T


def train(network: UnitNetwork, samples: Samples, labels: np.ndarray) -> None:
    random = np.random.default_rng(SEED)
    rarity = np.nan_to_num(samples.votes @ np.nanmean(samples.votes, axis=0) ** -0.8)
    # Resting studio faces, at every pose, teach that build and pose are not action.
    chances = rarity * np.where(samples.source == "ferplus", 1, 8) * ~samples.held_out
    learned = torch.tensor([one.part is not None for one in DEFINITIONS.values()])
    faces = torch.from_numpy(samples.wide_crops()).to(DEVICE)

    def loss_of(rows: np.ndarray) -> torch.Tensor:
        scores = network.whole(varied(faces[rows]).cpu(), torch.from_numpy(samples.surfaces[rows]))
        targets = torch.from_numpy(labels[rows])
        return functional.binary_cross_entropy_with_logits(scores[:, learned], targets[:, learned])

    fit(network, loss_of, chances, STEPS, random)


@torch.no_grad()
def set_scale(network: UnitNetwork, samples: Samples, labels: np.ndarray) -> None:
    """Two in three resting faces read under 0.05, and the median example of a unit 0.65."""
    rows = np.flatnonzero(np.isfinite(samples.votes[:, 0]))[::2]
    inputs = torch.from_numpy(samples.crops(rows)), torch.from_numpy(samples.surfaces[rows])
    batches = zip(*(values.split(256) for values in inputs), strict=True)
    scores = torch.cat([network.eval().whole(*batch) for batch in batches]).numpy()
    resting = samples.votes[rows, 0] >= 0.8
    for column, one in enumerate(DEFINITIONS.values()):
        own = scores[:, column]
        strong = own[labels[rows, column] > 0.4] if one.part else own
        anchors = (
            np.quantile(own[resting], 2 / 3),
            np.quantile(strong, 0.5 if one.part else one.peak),
        )
        levels = (0.1, 0.9) if one.span else (0.05, 0.65)
        gain, offset = np.polyfit(one.span or anchors, logit(levels), 1)
        network.gain[column], network.offset[column] = gain, offset


def main() -> None:
    root = parser(__doc__).parse_args().data
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    samples, matrix = load_samples(root), distance_matrix(root)
    network = UnitNetwork(matrix, samples.surfaces).to(memory_format=torch.channels_last)
    labels = weak_labels(samples, matrix)
    train(network, samples, labels)
    set_scale(network, samples, labels)
    export(PixelHalf(network.parts), UNIT_PIXELS, ["crop"], ["features"])
    export(network, WEIGHTS / "action_units.onnx", ["part_features", "surface"], ["logits"])


if __name__ == "__main__":
    main()
