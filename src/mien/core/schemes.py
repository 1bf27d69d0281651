"""Landmark schemes, as vertices of the 478-point mesh, and the lines that join them.

Each run of points starts at the image's left, which is the subject's right.
"""

import numpy as np

_JAW = [127, 234, 132, 58, 172, 136, 149, 148, 152, 377, 378, 365, 397, 288, 361, 454, 356]
_BROWS = [70, 63, 105, 66, 107, 336, 296, 334, 293, 300]
_NOSE = [168, 197, 5, 4, 98, 97, 2, 326, 327]
_EYES = [33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380]
_OUTER_LIPS = [61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181]
_INNER_LIPS = [78, 82, 13, 312, 308, 317, 14, 87]
_IBUG = np.array(_JAW + _BROWS + _NOSE + _EYES + _OUTER_LIPS + _INNER_LIPS)

SCHEMES: dict[int, np.ndarray] = {
    66: np.delete(_IBUG, [60, 64]),
    68: _IBUG,
    478: np.arange(478),
}

# Where each of the 66 points goes in a mirror.
MIRROR_66 = np.array(
    [
        *range(16, -1, -1),
        *range(26, 16, -1),
        *range(27, 31),
        *range(35, 30, -1),
        *(45, 44, 43, 42, 47, 46, 39, 38, 37, 36, 41, 40),
        *range(54, 47, -1),
        *range(59, 54, -1),
        *(62, 61, 60, 65, 64, 63),
    ]
)

# Lines through the mesh's vertices. A closed line ends where it began.
CONTOURS: dict[str, list[int]] = {
    "jaw": _JAW,
    "right_brow": _BROWS[:5],
    "left_brow": _BROWS[5:],
    "nose_ridge": _NOSE[:4],
    "nose_base": _NOSE[4:],
    "right_eye": [33, 246, 161, 160, 159, 158, 157, 173, 133, 155, 154, 153, 145, 144, 163, 7, 33],
    "left_eye": [
        *(362, 398, 384, 385, 386, 387, 388, 466, 263, 249, 390, 373, 374, 380, 381, 382, 362)
    ],
    "outer_lips": [
        *(61, 185, 40, 39, 37, 0, 267, 269, 270, 409, 291),
        *(375, 321, 405, 314, 17, 84, 181, 91, 146, 61),
    ],
    "inner_lips": [
        *(78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308),
        *(324, 318, 402, 317, 14, 87, 178, 88, 95, 78),
    ],
}
NOSE_TIP = 4
IRISES = slice(468, 478)
IRIS_CENTRES = [468, 473]
