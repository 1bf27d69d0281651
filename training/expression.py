"""Finish the expression network: python -m training.expression DATA

Run `expression_pixels` and `action_units` first. A small network that reads the face's geometry,
and a linear reading of the action units, are added to the pixels' opinion. The sum is calibrated on
photos that none of them was trained on.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mien.measures.action_units import UNITS
from mien.measures.expression import CLASSES, FEATURE_COUNT
from mien.models.network import Network, shipped_network
from training.action_units import UNIT_PIXELS
from training.datasets import parser
from training.export import export, quantize, side_by_side
from training.expression_data import Samples, draw_chances, load_samples
from training.expression_pixels import CHECKPOINT, HIDDEN, PixelNetwork, loss_of
from training.fitting import fit
from training.mirror import mirrored
from training.places import CACHE, WEIGHTS
from training.surface_features import SurfaceFeatures, perceptron

SEED = 0
STEPS = 3000
COMPONENTS = 96
SHARES = {"pixels": 0.7, "geometry": 0.06, "units": 0.24}
SMILE_GEOMETRY_SHARE = 0.25

# Added to the logits to undo FER+'s lean, in which neutral is 50 times as common as disgust. The
# first decides between expressions. The second decides whether there is one at all, and is milder,
# so that a resting face reads neutral. Raters seldom agree on contempt, so it stays rare.
OFFSETS = {
    "happiness": (0.25, -1.0),
    "surprise": (1.7, 1.1),
    "sadness": (1.1, 1.0),
    "anger": (1.4, 2.0),
    "disgust": (3.0, 2.0),
    "fear": (3.4, 1.8),
    "contempt": (0.0, 0.0),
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
    """Adds the three opinions' logits. It learns two temperatures, and the smile's offset."""

    def __init__(self) -> None:
        super().__init__()
        self.sharpness = nn.Parameter(torch.ones(2))
        self.smile_offset = nn.Parameter(torch.zeros(1))
        self.register_buffer("offsets", torch.tensor([OFFSETS[name] for name in CLASSES[1:]]).T)

    def forward(
        self, pixels: torch.Tensor, geometry: torch.Tensor, units: torch.Tensor
    ) -> torch.Tensor:
        logits = pixels[:, :-1] * SHARES["pixels"] + geometry[:, :-1] * SHARES["geometry"]
        logits = logits + units * SHARES["units"]
        which, whether = (logits[:, 1:] + offsets for offsets in (self.offsets[0], self.offsets[1]))
        acted = which.log_softmax(dim=1) + (whether - whether.log_softmax(dim=1))[:, :1]
        classes = torch.cat([logits[:, :1], acted], dim=1)
        smile = pixels[:, -1:] + (geometry - pixels)[:, -1:] * SMILE_GEOMETRY_SHARE
        return torch.cat(
            [classes * self.sharpness[0], (smile + self.smile_offset) * self.sharpness[1]], dim=1
        )


class PixelHalf(nn.Module):
    """The pixel network on the pipeline's crops. It ships apart, to run beside the mesh."""

    def __init__(self, network: PixelNetwork) -> None:
        super().__init__()
        self.pixels = network

    def forward(self, crop: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.pixels(crop.float())


class ExpressionNetwork(nn.Module):
    """The pixels' logits, the surface and the units, to geometry's hidden layer and the result."""

    def __init__(self, geometry: GeometryNetwork) -> None:
        super().__init__()
        self.geometry = geometry
        self.units = nn.Sequential(nn.Hardtanh(-7, 7), nn.Linear(len(UNITS), len(CLASSES)))
        self.blend = Blend()

    def forward(
        self, pixel_logits: torch.Tensor, surface: torch.Tensor, unit_logits: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        hidden, logits = self.geometry(surface)
        return hidden, self.blend(pixel_logits, logits, self.units(unit_logits))


def train_geometry(samples: Samples, reflected: np.ndarray) -> GeometryNetwork:
    random = np.random.default_rng(SEED)
    both = torch.from_numpy(np.stack([samples.surfaces, reflected]))
    network = GeometryNetwork(both[:, ~samples.held_out][:, ::3].flatten(0, 1).numpy())
    targets = torch.from_numpy(samples.targets())

    def loss(rows: np.ndarray) -> torch.Tensor:
        return loss_of(network(both[random.integers(2, size=len(rows)), rows])[1], targets[rows])

    fit(network, loss, draw_chances(samples), STEPS, random, batch=256, decay=0.1)
    return network


def inputs_of(samples: Samples, rows: np.ndarray) -> dict[str, np.ndarray]:
    crops, surfaces = samples.crops(rows), samples.surfaces[rows]
    parts = Network(UNIT_PIXELS.read_bytes())
    seen = np.concatenate([parts(one[None])[0] for one in crops])
    (logits,) = shipped_network("action_units")(seen, surfaces)
    return {"crop": crops, "surface": surfaces, "unit_logits": logits}


def minimise(module: nn.Module, loss_of_all: Callable[[], torch.Tensor]) -> None:
    optimizer = torch.optim.LBFGS(module.parameters(), max_iter=300, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        (loss := loss_of_all()).backward()
        return loss

    optimizer.step(step)


def fit_units(layer: nn.Module, samples: Samples) -> None:
    """Logistic regression from the action units to the raters' majority."""
    rows = np.flatnonzero((samples.source == "ferplus") & ~samples.held_out)
    units = torch.from_numpy(inputs_of(samples, rows)["unit_logits"])
    majority = torch.from_numpy(samples.votes[rows].argmax(axis=1))
    minimise(layer, lambda: functional.cross_entropy(layer(units), majority))


def fit_blend(network: ExpressionNetwork, pixels: PixelNetwork, samples: Samples) -> None:
    """Calibrate against the raters' majority, with the classes weighted alike."""
    rows = np.flatnonzero(samples.held_out)
    crops, surfaces, units = map(torch.from_numpy, inputs_of(samples, rows).values())
    with torch.no_grad():
        seen = torch.cat([pixels.eval()(part.float())[1] for part in crops.split(256)])
        opinions = seen, network.geometry(surfaces)[1], network.units(units)
    voted, smiled = (samples.source[rows] == name for name in ("ferplus", "genki"))
    majority = torch.from_numpy(samples.votes[rows][voted].argmax(axis=1))
    smiles = torch.from_numpy(samples.smile[rows][smiled])
    weights = 1 / torch.bincount(majority)
    weights[CLASSES.index("contempt")] *= 0.1

    def loss() -> torch.Tensor:
        logits = network.blend(*opinions)
        total = functional.cross_entropy(logits[voted, :-1], majority, weights)
        return total + functional.binary_cross_entropy_with_logits(logits[smiled, -1], smiles)

    minimise(network.blend, loss)


def main() -> None:
    root = parser(__doc__).parse_args().data
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    samples = load_samples(root)
    geometry = train_geometry(samples, mirrored(samples.surfaces, root))
    network, pixels = ExpressionNetwork(geometry), PixelNetwork()
    pixels.load_state_dict(torch.load(CHECKPOINT))
    fit_units(network.units, samples)
    fit_blend(network, pixels, samples)
    export(
        network,
        WEIGHTS / "expression.onnx",
        ["pixel_logits", "surface", "unit_logits"],
        ["hidden", "logits"],
    )
    half = CACHE / "expression-pixels.onnx"
    export(PixelHalf(pixels), half, ["crop"], ["hidden", "logits"])
    examples = {"crop": samples.crops(np.flatnonzero(~samples.held_out)[::100])}
    quantize(half, r"/pixels/body/body\.[2-6]/", examples)
    side_by_side(half, UNIT_PIXELS, WEIGHTS / "face_pixels.onnx")


if __name__ == "__main__":
    main()
