"""Train the blendshape network, after `blendshape_labels`: python -m training.blendshapes"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from mien.core.schemes import SCHEMES
from mien.geometry.shape_model import shipped_shape_model
from mien.measures.blendshapes import LEARNED
from training.blendshape_labels import LABELS
from training.export import export
from training.fitting import fit
from training.places import WEIGHTS
from training.surface_features import SurfaceFeatures, perceptron

SEED = 0
STEPS = 3000
COMPONENTS = 240
NOISE = 0.5
DECAY = 0.1


class BlendshapeNetwork(nn.Module):
    """The surface and the head's rotation, which the eyes' directions need, to logits."""

    def __init__(self, surfaces: np.ndarray) -> None:
        super().__init__()
        self.features = SurfaceFeatures(surfaces, COMPONENTS)
        self.body = perceptron(COMPONENTS + 2, 256, 256, dropout=0.1)
        self.head = nn.Linear(256 + COMPONENTS, len(LEARNED))

    def forward(self, surface: torch.Tensor, rotation: torch.Tensor) -> torch.Tensor:
        view = rotation[:, 2, :2] * 8
        features = self.features(surface)
        noisy = features + NOISE * torch.randn_like(features) if self.training else features
        hidden = self.body(torch.cat([noisy, view], dim=1))
        return self.head(torch.cat([hidden, features], dim=1))


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(SEED)
    labels = np.load(LABELS)
    found = np.isfinite(labels["weights"][:, 0] + labels["meshes"][:, 0, 0])
    targets = labels["weights"][found][:, [labels["names"].tolist().index(n) for n in LEARNED]]
    model, meshes = shipped_shape_model(), labels["meshes"][found]
    shapes = model.fit(meshes[:, SCHEMES[66]])
    surfaces, rotations = model.surface(meshes, shapes.alignment), shapes.rotation
    # FER+ brings the expressions, but the teacher is noisy on its 48 pixels.
    chances = np.where(labels["small"][found], 0.7, 1.0)

    network = BlendshapeNetwork(surfaces)
    surfaces, rotations, targets = (
        torch.tensor(values, dtype=torch.float32) for values in (surfaces, rotations, targets)
    )
    network.head.bias.data = targets.mean(dim=0).logit()
    # Without this, the shapes that move least would be learned last.
    weights = 1 / (targets.std(dim=0) + 0.02)

    def loss_of(batch: np.ndarray) -> torch.Tensor:
        logits = network(surfaces[batch], rotations[batch])
        return functional.binary_cross_entropy_with_logits(logits, targets[batch], weights)

    fit(network, loss_of, chances, STEPS, np.random.default_rng(SEED), batch=256, decay=DECAY)
    export(network, WEIGHTS / "blendshapes.onnx", ["surface", "rotation"], ["logits"])


if __name__ == "__main__":
    main()
