"""Hold a face's movements back, just where they would fold its skin or tear it open."""

from functools import cache

import numpy as np

from mien.core.schemes import CONTOURS
from mien.effects.surroundings import Surroundings, surrounded_triangles, weighted_sums
from mien.geometry.mean_face import HOLES, POINTS, closed_triangles, mean_surface, rim, triangles
from mien.geometry.triangulation import areas

REACH = 50  # Millimetres around the face, over which its movement dies away.

_LEAST_AREA, _EASY_AREA = 0.05, 0.4  # Shares of what a triangle had.
_LEAST_GAP, _MOST_GAP = 0.35, 2.2  # The same, of the gap between lids or lips.
_GRAIN = 2.5  # Millimetres.
_PATCHES = (2.5, 4, 4, 7, 7, 12, 12, 20, 20)  # The same.
_SLIVER = 1.5  # Square millimetres. A fold smaller than this does not show.


def limit_gaps(surface: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Shifts (468, 3) of an upright face, such that lids and lips neither cross nor gape.

    A shut mouth stays shut: the picture holds no teeth to show.
    """
    upper, lower, spread = _pairs()
    gap = (surface[lower, 1] - surface[upper, 1]).clip(0)
    wanted = shifts[lower, 1] - shifts[upper, 1]
    most = (_MOST_GAP - 1) * (gap - 1).clip(0)
    limited = shifts.copy()
    limited[:, 1] += spread @ (wanted.clip((_LEAST_GAP - 1) * gap, most) - wanted)
    return limited


def smoothed(shifts: np.ndarray) -> np.ndarray:
    """Shifts (468, 3) evened out along the skin, or the mesh's noise would be amplified too."""
    nearness = _nearness(_GRAIN)[0][:POINTS, :POINTS]
    return weighted_sums(nearness, shifts) / nearness.sum(axis=1, keepdims=True)


def unfold(points: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Shifts (k, 2) of a face and its `Surroundings`, both in mm, that fold no skin over.

    Around a crushed triangle, points are made to move more alike, over ever wider patches. The
    result changes smoothly with the input, so a clip does not flicker.
    """
    before = areas(points, _sheet())
    corners, before = _sheet()[before > 0], before[before > 0] + _SLIVER
    for patch in _PATCHES:
        kept = (areas(points + shifts, corners) + _SLIVER) / before
        if kept.min(initial=1) >= _EASY_AREA:
            return shifts
        need = np.bincount(corners.ravel(), (_EASY_AREA - kept).clip(0).repeat(3), len(points))
        nearness, averaging = _nearness(patch)
        share = 1 - np.exp(
            -2 * np.einsum("i,ij", need[need > 0].astype(np.float32), nearness[need > 0])
        )
        shifts = shifts + share[:, None] * (weighted_sums(averaging, shifts) - shifts)
    return shifts * _safe_share(points, shifts, corners, before)


def _safe_share(
    points: np.ndarray, shifts: np.ndarray, corners: np.ndarray, before: np.ndarray
) -> float:
    """How much of the shifts can be made before the first triangle is nearly flat."""
    square = areas(shifts, corners) / before
    linear = (areas(points + shifts, corners) + _SLIVER) / before - 1 - square
    room = 1 - _LEAST_AREA
    discriminant = linear**2 - 4 * square * room
    rates = (np.sqrt(discriminant.clip(0)) - linear)[discriminant >= 0] / (2 * room)
    return float(1 / rates.max(initial=1))


@cache
def _sheet() -> np.ndarray:
    """The triangles of the skin and of the rings."""
    return np.vstack([triangles(), surrounded_triangles()[len(closed_triangles()) :]])


@cache
def _nearness(patch: float) -> tuple[np.ndarray, np.ndarray]:
    """How near each point is to each (0 to 1), and an average that stills the last ring."""
    x, y = Surroundings(mean_surface(), REACH).points[:, :2].T.astype(np.float32) / patch
    nearness = np.exp(-((x - x[:, None]) ** 2 + (y - y[:, None]) ** 2).clip(0, 50) / 2)
    averaging = nearness / nearness.sum(axis=1, keepdims=True)
    averaging[-len(rim()) :] = 0
    return nearness, averaging


@cache
def _pairs() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points that face each other across a hole, and how the skin (468, n) moves as each parts."""
    surface, uppers, lowers, spreads = mean_surface()[:, :2], list[int](), list[int](), []
    for name in HOLES:
        loop = CONTOURS[name]
        upper, lower = loop[1 : len(loop) // 2], loop[-2 : len(loop) // 2 : -1]
        middles = (surface[upper] + surface[lower]) / 2
        across, down = (surface[:, None] - middles).transpose(2, 0, 1)
        half = (surface[lower, 1] - surface[upper, 1]) / 2
        nearest = 1 / (across**2 + 0.02 * down**2 + 0.1) ** 2
        reach = 14 if name == "inner_lips" else 6
        fading = np.exp(-(((np.abs(down) - half).clip(0) / reach) ** 2) - (across / reach) ** 2)
        spreads.append((down / half).clip(-1, 1) / 2 * fading * nearest / nearest.sum(1)[:, None])
        uppers, lowers = uppers + upper, lowers + lower
    spread = np.hstack(spreads)
    return (
        np.array(uppers),
        np.array(lowers),
        spread @ np.linalg.inv(spread[lowers] - spread[uppers]),
    )
