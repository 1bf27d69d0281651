"""The whole mesh that a 66-point shape implies, for the measures that read a surface."""

from functools import cache
from importlib.resources import files

import numpy as np

from mien.geometry.shape_model import shipped_shape_model, view_terms
from mien.tracking.clm.shapes import Shape

WEIGHTS_FILE = "surface_modes.npy"


@cache
def _modes() -> np.ndarray:
    """(25, 1434): the shape model's modes, carried over to all 478 points, and then their mean."""
    with (files("mien") / "weights" / WEIGHTS_FILE).open("rb") as file:
        return np.load(file).astype(float)


def surface_of(shape: Shape) -> np.ndarray:
    """Points (478, 3) in the picture's pixels. As in the mesh, depth is from the head's centre."""
    bend = view_terms(shape.rotation[None])[0] @ shipped_shape_model().surface_bias
    own = (np.append(shape.q, 1) @ _modes() + bend).reshape(478, 3)
    points = own @ (shape.scale * shape.rotation.T)
    return points + np.append(shape.origin, -points[:, 2].mean())
