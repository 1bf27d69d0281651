"""The pieces of the networks that read pixels."""

import torch
from torch import nn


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


class Residual(nn.Module):
    """Two convolutions, added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(unit(width, width), nn.ReLU(inplace=True), unit(width, width))

    def forward(self, maps: torch.Tensor) -> torch.Tensor:
        return (maps + self.change(maps)).relu_()
