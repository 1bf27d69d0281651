"""The whole mesh that a 66-point shape implies, for the measures that read a surface."""

import numpy as np

from mien.geometry.mean_face import surface_modes
from mien.geometry.shape_model import shipped_shape_model, view_terms
from mien.tracking.clm.shapes import Shape


def surface_of(shape: Shape) -> np.ndarray:
    """Points (478, 3) in the picture's pixels. As in the mesh, depth is from the head's centre."""
    bend = view_terms(shape.rotation[None])[0] @ shipped_shape_model().surface_bias
    own = (np.append(shape.q, 1) @ surface_modes() + bend).reshape(478, 3)
    points = own @ (shape.scale * shape.rotation.T)
    return points + np.append(shape.origin, -points[:, 2].mean())
