"""Show the networks each training face under other conditions."""

import cv2
import numpy as np

from mien.geometry.crops import Square
from mien.measures.face_crop import SIZE, face_crop


def varied_crop(image: np.ndarray, window: Square, random: np.random.Generator) -> np.ndarray:
    """The pipeline's crop under another pose, light, focus and occlusion."""
    x, y, zoom, tilt = random.normal(0, (0.025, 0.025, 0.05, 0.07))
    side = window.side
    moved = Square(
        window.x + x * side, window.y + y * side, side * np.exp(zoom), window.tilt + tilt
    )
    face = face_crop(image, moved).astype(np.float32) / 255
    if random.random() < 0.5:
        face = np.ascontiguousarray(face[:, ::-1])
    if random.random() < 0.4:
        corners = np.float32([[0, 0], [SIZE, 0], [SIZE, SIZE], [0, SIZE]])
        turned = corners + random.normal(0, 2, (4, 2)).astype(np.float32)
        view = cv2.getPerspectiveTransform(corners, turned)
        face = cv2.warpPerspective(face, view, (SIZE, SIZE), borderMode=cv2.BORDER_REPLICATE)
    face **= np.exp(random.normal(0, 0.3))
    ramp = np.linspace(-1, 1, SIZE, dtype=np.float32)
    across, down = random.normal(0, 0.15, 2).tolist()
    face *= (1 + across * ramp + down * ramp[:, None]) * random.uniform(0.5, 1.1)
    # Below 0 this sharpens: a large photo scaled down is crisper than one of FER+'s.
    softness = random.uniform(-1.6, 1.0)
    face += softness * (cv2.GaussianBlur(face, (0, 0), random.uniform(0.5, 1.1)) - face)
    if random.random() < 0.35:
        (left, top), (width, height) = random.integers(-4, SIZE - 6, 2), random.integers(8, 22, 2)
        face[max(top, 0) : top + height, max(left, 0) : left + width] = random.uniform(
            0, face.max()
        )
    face += random.standard_normal(face.shape, np.float32) * random.uniform(0, 0.015)
    return face.clip(0, 1) * 255
