"""Rotations (n, 3, 3) in the camera's axes: x right, y down, z away.

Yaw is positive when the nose points to the image's right, pitch when it points up, and roll when
the head tilts clockwise in the image. The head turns by yaw, then nods by pitch about its own
axis, then tilts by roll about its nose, so yaw and pitch alone say where the nose points.
"""

import numpy as np

_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).transpose(0, 2, 1).reshape(3, 9)


def to_angles(rotations: np.ndarray) -> np.ndarray:
    """Yaw, pitch and roll in degrees, (n, 3)."""
    yaw = np.arctan2(-rotations[:, 0, 2], rotations[:, 2, 2])
    pitch = np.arctan2(rotations[:, 1, 2], np.hypot(rotations[:, 0, 2], rotations[:, 2, 2]))
    roll = np.arctan2(rotations[:, 1, 0], rotations[:, 1, 1])
    return np.degrees(np.array([yaw, pitch, roll]).T)


def from_angles(angles: np.ndarray) -> np.ndarray:
    """The rotations for yaw, pitch and roll in degrees, (n, 3)."""
    yaw, pitch, roll = np.radians(angles).T[..., None]
    x, y, z = np.eye(3)
    return from_vectors(-yaw * y) @ from_vectors(-pitch * x) @ from_vectors(roll * z)


def from_vectors(vectors: np.ndarray) -> np.ndarray:
    """The rotations about vectors (n, 3), by their lengths in radians."""
    angle = np.sqrt((vectors**2).sum(axis=1))[:, None, None] + 1e-12
    cross = (vectors @ _CROSS).reshape(-1, 3, 3) / angle
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * (cross @ cross)


def to_xyz_angles(rotations: np.ndarray) -> np.ndarray:
    """Radians (n, 3) about x, y and z, for R = Rx Ry Rz, as FaceOSC and OpenFace have it."""
    x = np.arctan2(-rotations[:, 1, 2], rotations[:, 2, 2])
    y = np.arcsin(rotations[:, 0, 2].clip(-1, 1))
    return np.array([x, y, np.arctan2(-rotations[:, 0, 1], rotations[:, 0, 0])]).T


def from_xyz_angles(angles: np.ndarray) -> np.ndarray:
    """The inverse of `to_xyz_angles`."""
    x, y, z = (
        from_vectors(np.outer(one, axis)) for one, axis in zip(angles.T, np.eye(3), strict=True)
    )
    return x @ y @ z
