"""Muon (Jordan et al. 2024): momentum whose steps are orthogonalised, for short training runs."""

import torch


class Muon(torch.optim.Optimizer):
    """For weights of two or more axes. PyTorch's own takes no convolution kernels."""

    def __init__(self, parameters, lr: float, weight_decay: float, momentum: float = 0.9) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay, "momentum": momentum})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                velocity = self.state[weight].setdefault("velocity", torch.zeros_like(weight))
                velocity.mul_(group["momentum"]).add_(weight.grad)
                ahead = weight.grad.add(velocity, alpha=group["momentum"])
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                step = _orthogonalised(ahead.reshape(len(weight), -1))
                weight.sub_(step.reshape(weight.shape), alpha=group["lr"])


def _orthogonalised(matrix: torch.Tensor) -> torch.Tensor:
    """Newton-Schulz steps, with the coefficients that the method's authors give."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.7750 * gram + 2.0315 * gram @ gram) @ matrix
    return matrix
