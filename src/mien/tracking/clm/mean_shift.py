"""Regularised landmark mean-shift, at one scale."""

from typing import NamedTuple

import numpy as np

from mien.tracking.clm.experts import Experts, view_of, window_offsets
from mien.tracking.clm.patches import Canvas
from mien.tracking.clm.shapes import Shape, regularised_update

_STEPS = 3
_KERNEL_SHARE = 1 / 16  # The kernel's variance, as a share of the window's area.
# A spread is that of a whole map. Under the kernel, a landmark's variance is this share of it.
_VARIANCE_SHARE = 0.25


class Search(NamedTuple):
    """One round of a fit: the scale, and the width of each landmark's window in its pixels."""

    scale: int
    width: int
    rigid_first: bool = False


class Round(NamedTuple):
    """A round's result. `evidence` (66,) is the log of the response around each landmark."""

    shape: Shape
    evidence: np.ndarray


def mean_shift(
    maps: np.ndarray, centres: np.ndarray, points: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean (66, 2) of each map under a Gaussian kernel on its point, and its mass there."""
    width = maps.shape[1]
    cells = window_offsets(width)
    # The kernel is a product of one across and one down, which saves most of the exponentials.
    distances = cells[:width, 0] - (points - centres)[..., None]
    kernels = np.exp(distances**2 / (-2 * _KERNEL_SHARE * width**2))
    weights = (maps * kernels[:, 0, None, :] * kernels[:, 1, :, None]).reshape(66, -1) + 1e-12
    mass = weights.sum(axis=1)
    return centres + weights @ cells / mass[:, None], mass


def fit_round(experts: Experts, image: np.ndarray, shape: Shape, search: Search) -> Round:
    """Ask the experts once, and then climb their maps with the whole shape."""
    canvas, view = Canvas(image, shape.square, search.scale), view_of(shape.yaw)
    centres = np.rint(canvas.place(shape.points)).astype(int)
    maps = experts.respond(canvas, search.scale, view, centres, search.width)
    precisions = 1 / (_VARIANCE_SHARE * experts.spreads[search.scale, view] ** 2)
    for rigid in (True, False) if search.rigid_first else (False,):
        # A pass moves the shape little, so one linearisation serves all of its steps.
        start = points = canvas.place(shape.points)
        jacobian = canvas.from_picture[:, :2] @ shape.jacobian()
        gain, pull = regularised_update(jacobian, shape.q, precisions, rigid)
        for _ in range(_STEPS):
            wanted, mass = mean_shift(maps, centres, points)
            change = gain @ (wanted - start).ravel() + pull
            points = start + (jacobian.reshape(132, -1) @ change).reshape(66, 2)
        shape = shape.changed(change)
    return Round(shape, np.log(mass))
