"""Finish the expression network, after `expression_pixels`: python -m training.expression DATA

A second, small network reads the face's geometry. The two are added, and calibrated on photos that
neither was trained on.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mien.measures.expression import CLASSES, FEATURE_COUNT
from training.datasets import parser
from training.export import export, quantize
from training.expression_data import Samples, draw_chances, load_samples
from training.expression_pixels import CHECKPOINT, HIDDEN, PixelNetwork, loss_of, predict
from training.fitting import fit
from training.mirror import mirrored
from training.surface_features import SurfaceFeatures, perceptron

SEED = 0
STEPS = 3000
COMPONENTS = 96
GEOMETRY_SHARE = 0.2

# Added to the logits. They undo FER+'s lean, in which neutral is 50 times as common as disgust, but
# stop short of where a resting face would read as something else. Raters seldom agree on contempt,
# so it stays rare.
OFFSETS = {
    "neutral": 0.0,
    "happiness": -0.25,
    "surprise": 1.75,
    "sadness": 1.0,
    "anger": 1.5,
    "disgust": 2.75,
    "fear": 3.0,
    "contempt": 0.0,
}


class GeometryNetwork(nn.Module):
    """Surfaces to a hidden layer and nine logits."""

    def __init__(self, surfaces: np.ndarray) -> None:
        super().__init__()
        self.features = SurfaceFeatures(surfaces, COMPONENTS)
        self.body = perceptron(COMPONENTS, 192, FEATURE_COUNT - HIDDEN, dropout=0.25)
        self.head = nn.Linear(FEATURE_COUNT - HIDDEN, len(CLASSES) + 1)

    def forward(self, surface: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.features(surface)
        if self.training:
            features = features + 0.15 * torch.randn_like(features)
        hidden = self.body(features)
        return hidden, self.head(hidden)


class Blend(nn.Module):
    """Adds the two networks' logits. It learns two temperatures, and the smile's offset."""

    def __init__(self) -> None:
        super().__init__()
        self.sharpness = nn.Parameter(torch.ones(2))
        self.smile_offset = nn.Parameter(torch.zeros(1))
        self.register_buffer("offsets", torch.tensor([OFFSETS[name] for name in CLASSES]))
        self.register_buffer("kind", torch.tensor([0] * len(CLASSES) + [1]))

    def forward(self, pixels: torch.Tensor, geometry: torch.Tensor) -> torch.Tensor:
        logits = pixels * (1 - GEOMETRY_SHARE) + geometry * GEOMETRY_SHARE
        return (logits + torch.cat([self.offsets, self.smile_offset])) * self.sharpness[self.kind]


class ExpressionNetwork(nn.Module):
    def __init__(self, pixels: PixelNetwork, geometry: GeometryNetwork, blend: Blend) -> None:
        super().__init__()
        self.pixels, self.geometry, self.blend = pixels, geometry, blend

    def forward(
        self, crop: torch.Tensor, surface: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        seen, seen_logits = self.pixels(crop.float()[:, None])
        shaped, shaped_logits = self.geometry(surface)
        return self.blend(seen_logits, shaped_logits), torch.cat([seen, shaped], dim=1)


def train_geometry(samples: Samples, reflected: np.ndarray) -> GeometryNetwork:
    random = np.random.default_rng(SEED)
    both = torch.from_numpy(np.stack([samples.surfaces, reflected]))
    network = GeometryNetwork(both[:, ~samples.held_out][:, ::3].flatten(0, 1).numpy())

    def loss(rows: np.ndarray) -> torch.Tensor:
        return loss_of(network(both[random.integers(2, size=len(rows)), rows])[1], samples, rows)

    fit(network, loss, draw_chances(samples), STEPS, random, batch=256, decay=0.1)
    return network


def fit_blend(samples: Samples, pixels: PixelNetwork, geometry: GeometryNetwork) -> Blend:
    """Calibrate against the raters' majority, with the classes weighted alike."""
    rows = np.flatnonzero(samples.held_out)
    with torch.no_grad():
        shaped = geometry(torch.from_numpy(samples.surfaces[rows]))[1]
    seen = torch.from_numpy(predict(pixels, samples.crops(rows))[1])
    voted, smiled = (samples.source[rows] == name for name in ("ferplus", "genki"))
    majority = torch.from_numpy(samples.votes[rows][voted].argmax(axis=1))
    smiles = torch.from_numpy(samples.smile[rows][smiled])

    weights = 1 / torch.bincount(majority)
    weights[CLASSES.index("contempt")] *= 0.1

    blend = Blend()
    optimizer = torch.optim.LBFGS(blend.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = blend(seen, shaped)
        total = functional.cross_entropy(logits[voted, :-1], majority, weights)
        total = total + functional.binary_cross_entropy_with_logits(logits[smiled, -1], smiles)
        total.backward()
        return total

    optimizer.step(loss)
    return blend


def main() -> None:
    root = parser(__doc__).parse_args().data
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    samples = load_samples(root)
    geometry = train_geometry(samples, mirrored(samples.surfaces, root))
    pixels = PixelNetwork()
    pixels.load_state_dict(torch.load(CHECKPOINT)[1])
    network = ExpressionNetwork(pixels, geometry, fit_blend(samples, pixels, geometry))
    export(network, "expression", ["crop", "surface"], ["logits", "features"])
    rows = np.flatnonzero(~samples.held_out)[::100]
    examples = {"crop": samples.crops(rows), "surface": samples.surfaces[rows]}
    quantize("expression", r"/pixels/body/body\.[2-6]/", examples)


if __name__ == "__main__":
    main()
