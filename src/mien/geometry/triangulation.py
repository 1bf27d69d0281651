"""Join points into triangles."""

import cv2
import numpy as np


def delaunay(points: np.ndarray) -> np.ndarray:
    """Triangles (n, 3) over distinct points (k, 2), as rows of `points`, clockwise in a picture."""
    # OpenCV's own outer corners can cut thin triangles off the hull, unless they are far away.
    unit = ((points - points.mean(axis=0)) / np.ptp(points, axis=0).max()).astype(np.float32) * 1000
    plane = cv2.Subdiv2D((-50_000, -50_000, 100_000, 100_000))
    plane.insert(unit.tolist())
    rows = {(x, y): row for row, (x, y) in enumerate(unit.tolist())}
    corners = np.reshape(plane.getTriangleList(), (-1, 2)).tolist()
    found = np.array([rows[x, y] for x, y in corners]).reshape(-1, 3)
    return np.where(areas(points, found)[:, None] > 0, found, found[:, ::-1])


def areas(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Each triangle's area in the picture, which is negative if it shows its back."""
    x, y = points[:, 0][triangles.T], points[:, 1][triangles.T]
    return ((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])) / 2
