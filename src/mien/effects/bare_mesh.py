"""Draw the mean face with someone's pose and expression, and nothing of their own shape.

Only a few blendshape weights pass from the person to the drawing. Each counts only above what
resting faces reach, since a face's build shows in its resting weights.
"""

from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from mien.core.schemes import CONTOURS, SCHEMES
from mien.geometry.mean_face import HOLES, mean_surface, triangles
from mien.geometry.shape_model import ShapeFit, shipped_shape_model
from mien.measures.blendshapes import LEARNED
from mien.measures.scores import sigmoid
from mien.models.network import shipped_network

WEIGHTS_FILE = "bare_mesh.npz"
# Each is the mean of the blendshapes that begin so: a lopsided smile is a person's own.
MOVES = (
    *("jawOpen", "mouthSmile", "mouthPucker", "mouthLowerDown", "mouthFrown"),
    *("browInnerUp", "browDown", "eyeBlinkLeft", "eyeBlinkRight"),
)
_MEMBERS = np.array([[name.startswith(move) for move in MOVES] for name in LEARNED])

_SKIN = np.array([196, 208, 224])
_LINES = (84, 96, 118)
_HOLLOW = (22, 24, 30)
_LIGHT = np.array([-0.3, -0.4, -0.87])
_FRACTION_BITS = 4
_LEAST_SCALE_FOR_LINES = 0.7  # Pixels to the mm.


def read_moves(meshes: np.ndarray) -> tuple[np.ndarray, np.ndarray, ShapeFit]:
    """For meshes (n, 478, 3): the weights of `MOVES`, the pose-free surfaces, and the fit."""
    model = shipped_shape_model()
    fit = model.fit(meshes[:, SCHEMES[66]])
    surfaces = model.surface(meshes, fit.alignment).astype(np.float32)
    (logits,) = shipped_network("blendshapes")(surfaces, fit.rotation.astype(np.float32))
    return sigmoid(logits.astype(float)) @ _MEMBERS / _MEMBERS.sum(axis=0), surfaces, fit


def beyond_rest(moves: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Weights that are 0 up to `rest`, and still reach 1."""
    return np.maximum(moves - rest, 0) / (1 - rest)


def bare_shapes(moves: np.ndarray) -> np.ndarray:
    """The mean face (n, 468, 3), in mm and free of pose, making these moves."""
    rest, basis = _weights()
    return mean_surface() + basis[-1] + np.tensordot(beyond_rest(moves, rest), basis[:-1], 1)


def draw_bare_meshes(image: np.ndarray, meshes: np.ndarray) -> None:
    """Draw on an RGB picture, where each of the meshes (n, 478, 3) that was fitted lies."""
    meshes = meshes[np.isfinite(meshes).all(axis=(1, 2))]
    if not len(meshes):
        return
    moves, _, fit = read_moves(meshes)
    turned = bare_shapes(moves) @ fit.rotation.transpose(0, 2, 1)
    for row in np.argsort(fit.alignment.scale):  # The nearest last.
        scale = fit.alignment.scale[row]
        _draw(image, turned[row] * scale + fit.alignment.origin[row], scale)


def _draw(image: np.ndarray, points: np.ndarray, scale: float) -> None:
    corners = points[triangles()]
    normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 1] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-9
    shades = (0.35 + 0.65 * (normals @ _LIGHT).clip(0, 1))[:, None] * _SKIN
    lines = (shades + _LINES) / 2 if scale >= _LEAST_SCALE_FOR_LINES else shades
    flat = np.rint((points[:, :2] - 0.5) * 2**_FRACTION_BITS).astype(np.int32)
    for hole in HOLES:
        cv2.fillPoly(image, [flat[list(CONTOURS[hole])]], _HOLLOW, cv2.LINE_AA, _FRACTION_BITS)
    outlines = flat[triangles()]
    far_first = np.argsort(-corners[:, :, 2].sum(axis=1))
    for one in far_first[normals[far_first, 2] < 0]:
        cv2.fillConvexPoly(image, outlines[one], shades[one].tolist(), cv2.LINE_8, _FRACTION_BITS)
        colour = lines[one].tolist()
        cv2.polylines(image, [outlines[one]], True, colour, 1, cv2.LINE_AA, _FRACTION_BITS)


@cache
def _weights() -> tuple[np.ndarray, np.ndarray]:
    """`rest` (9,), and `basis` (10, 468, 3): each move in full, then the way to a resting face."""
    with (files("mien") / "weights" / WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
        return arrays["rest"], arrays["basis"].astype(float)
