"""Cut a face out as ArcFace-style networks expect it, and judge whether it is good enough."""

import cmath
import math

import cv2
import numpy as np

from mien.geometry.crops import Square, crop

SIZE = 112

# ArcFace's places for the eyes, the nose's tip and the mouth's corners, from the crop's centre.
_TEMPLATE = np.array(
    [
        38.2946 + 51.6963j,
        73.5318 + 51.5014j,
        56.0252 + 71.7366j,
        41.5493 + 92.3655j,
        70.7299 + 92.2041j,
    ]
) - (SIZE - 1) / 2 * (1 + 1j)
_POINTS = np.array([[33, 133], [362, 263], [1, 1], [61, 61], [291, 291]])

_LEAST_SIDE = 56  # The eyes are then 18 pixels apart.
_MOST_TURN = math.radians(45)
_LEAST_SHARPNESS = 0.07


def identity_window(mesh: np.ndarray) -> Square:
    """The window that brings a mesh's five points nearest to the template's."""
    points = mesh[_POINTS, :2].astype(float).mean(axis=1) @ (1, 1j)
    spread = _TEMPLATE - _TEMPLATE.mean()
    turn = complex(np.vdot(spread, points) / np.vdot(spread, spread))
    centre = complex(points.mean() - turn * _TEMPLATE.mean())
    return Square(centre.real, centre.imag, abs(turn) * SIZE, cmath.phase(turn))


def aligned_face(image: np.ndarray, window: Square) -> np.ndarray:
    """RGB `uint8` (112, 112, 3)."""
    return crop(image, window, SIZE)


def flaw_of(mesh: np.ndarray, window: Square, face: np.ndarray) -> str | None:
    """Why a face is too poor to tell who it is, if it is. Poor faces all look alike."""
    if window.side < _LEAST_SIDE:
        return "too small"
    for x, y, z in (mesh[[454, 152]] - mesh[[234, 10]]).tolist():
        if math.atan2(abs(z), math.hypot(x, y)) > _MOST_TURN:
            return "turned too far"
    return "too blurred" if _sharpness(face) < _LEAST_SHARPNESS else None


def _sharpness(face: np.ndarray) -> float:
    """The fine detail of the face's middle, as a share of its contrast."""
    grey = cv2.cvtColor(face[36:104, 24:88], cv2.COLOR_RGB2GRAY).astype(np.float32)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (1.0, 2.0))
    return float((fine - coarse).std() / (grey.std() + 1))
