"""Random numbers and picture changes for whole batches (n, height, width), on any device."""

import torch
from torch.nn import functional

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Dice:
    """Draws (n, 1, 1): one number for each picture of a batch."""

    def __init__(self, count: int) -> None:
        self._shape = count, 1, 1

    def uniform(self, low: float, high: float) -> torch.Tensor:
        return torch.rand(self._shape, device=DEVICE) * (high - low) + low

    def normal(self, spread: float) -> torch.Tensor:
        return torch.randn(self._shape, device=DEVICE) * spread

    def chance(self, share: float | torch.Tensor) -> torch.Tensor:
        return (self.uniform(0, 1) < share).float()


def centred_grid(height: int, width: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Each pixel's x and y (1, height, width), from the picture's centre."""
    y, x = (torch.arange(size, device=DEVICE) + 0.5 - size / 2 for size in (height, width))
    return x.expand(1, height, width), y[:, None].expand(1, height, width)


def sample(images: torch.Tensor, x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    """The pictures' values at points given from their centres."""
    places = torch.broadcast_tensors(x * 2 / images.shape[2], y * 2 / images.shape[1])
    grid = torch.stack(places, dim=-1)
    return functional.grid_sample(images[:, None], grid, "bicubic", "border", False)[:, 0]


def blurred(images: torch.Tensor, sigma: torch.Tensor) -> torch.Tensor:
    """A Gaussian blur, with a width for each picture."""

    def spreading(size: int) -> torch.Tensor:
        places = torch.arange(size, device=DEVICE)
        return (-((places[:, None] - places) ** 2) / (2 * sigma**2 + 1e-4)).softmax(dim=-1)

    return spreading(images.shape[1]) @ images @ spreading(images.shape[2]).mT


def shading(images: torch.Tensor, cells: int, strength: torch.Tensor) -> torch.Tensor:
    """Smooth random factors around 1, as from uneven light."""
    coarse = torch.randn(len(images), 1, cells, cells, device=DEVICE)
    return (functional.interpolate(coarse, images.shape[1:], mode="bicubic")[:, 0] * strength).exp()
