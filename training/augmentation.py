"""Show the networks each training face under other conditions."""

import torch

from training.torch_images import Dice, blurred, centred_grid, sample, shading

SIZE = 48
WIDE = 56  # Training faces are cut with a margin, so that the crop can move.


def varied(faces: torch.Tensor) -> torch.Tensor:
    """Wide crops (n, 56, 56) as the pipeline's, under another pose, light, focus and occlusion."""
    dice = Dice(len(faces))
    x, y = centred_grid(SIZE, SIZE)
    faces = sample(faces.float(), *_moved(x, y, dice)).clamp(0, 255) / 255
    faces = faces ** dice.normal(0.3).exp() * shading(faces, 3, dice.uniform(0, 0.25))
    faces = faces * dice.uniform(0.5, 1.1)
    # Below 0 this sharpens: a large photo scaled down is crisper than one of FER+'s.
    faces = torch.lerp(faces, blurred(faces, dice.uniform(0.5, 1.1)), dice.uniform(-2, 1))
    across, down = ((one - dice.uniform(-22, 22)).abs() < dice.uniform(4, 11) for one in (x, y))
    cover = faces.amax(dim=(1, 2), keepdim=True) * dice.uniform(0, 1)
    faces = torch.lerp(faces, cover, (across & down) * dice.chance(0.35))
    return (faces + torch.randn_like(faces) * dice.uniform(0, 0.015)).clamp(0, 1) * 255


def _moved(x: torch.Tensor, y: torch.Tensor, dice: Dice) -> tuple[torch.Tensor, torch.Tensor]:
    turned = dice.chance(0.4)
    x = x * (1 - 2 * dice.chance(0.5)) * (1 + turned * dice.normal(0.05))
    depth = 1 + turned * (x * dice.normal(0.002) + y * dice.normal(0.002))
    zoom, tilt = dice.normal(0.05).exp() / depth, dice.normal(0.07)
    return (x - tilt * y) * zoom + dice.normal(1.2), (y + tilt * x) * zoom + dice.normal(1.2)
