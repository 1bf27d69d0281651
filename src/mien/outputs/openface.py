"""The table in OpenFace 2.2's columns: its names, units, signs and numbering.

OpenFace gives directions in the camera's own axes, and mien from the line to the lens. The two
agree only at the picture's centre.
"""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from mien.core.faces import Faces
from mien.core.fields import Field
from mien.geometry.camera import focal_lengths, rays, turns_towards
from mien.geometry.rotations import from_angles, to_xyz_angles
from mien.outputs.rows import number_array

UNITS = (1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 23, 25, 26)  # Those that both tools have.
TOP_INTENSITY = 5.0

FRAME_SIZE = Field.of("frame_size", "The picture's, in pixels.", "frame_width", "frame_height")
_EYE_POINTS = slice(36, 48)
_SHUT = 0.6

Columns = dict[str, np.ndarray]


def with_frame_size(faces: Faces) -> Faces:
    """The same faces with one more field, which `converted` needs in the rows."""
    values = {**faces.values, FRAME_SIZE.name: np.tile(faces.size, (len(faces), 1))}
    return replace(faces, fields={**faces.fields, FRAME_SIZE.name: FRAME_SIZE}, values=values)


def schema_for(schema: pa.Schema) -> pa.Schema:
    """The header that rows of this schema get."""
    return _converted(
        {name: np.zeros(0) for name in (*schema.names, *FRAME_SIZE.columns)}, None
    ).schema


def converted(rows: pa.RecordBatch, fov: float | None) -> pa.RecordBatch:
    """Rows with the pose and 68 landmarks, and with any other measures."""
    numbers = [field.name for field in rows.schema if field.type != pa.string()]
    return _converted({name: _numbers(rows[name]) for name in numbers}, fov)


def _converted(own: Columns, fov: float | None) -> pa.RecordBatch:
    success = np.isfinite(own["yaw"])
    sizes = _stacked(own, *FRAME_SIZE.columns)
    points, in_space = _landmarks(own, sizes, fov)
    turn = turns_towards(in_space[:, _EYE_POINTS].mean(axis=1))
    rotation = turn @ from_angles(_stacked(own, "yaw", "pitch", "roll"))
    measures = _gaze(own, turn) if "gaze_yaw" in own else {}
    measures |= zip(("pose_Tx", "pose_Ty", "pose_Tz"), in_space.mean(axis=1).T, strict=True)
    measures |= zip(("pose_Rx", "pose_Ry", "pose_Rz"), to_xyz_angles(rotation).T, strict=True)
    for axes, places in (("xy", points), ("XYZ", in_space)):
        names = (f"{axis}_{point}" for axis in axes for point in range(68))
        measures |= zip(names, places.T.reshape(len(axes) * 68, -1).round(2), strict=True)
    columns = {
        "frame": own["frame"].astype(np.int64) + 1,
        "face_id": np.nan_to_num(own["face"]).astype(np.int64),
        "timestamp": own["time"].round(6),
        "confidence": np.nan_to_num(own["confidence"]).round(3),
        "success": success.astype(np.int64),
    }
    for name, values in (measures | _action_units(own)).items():
        columns[name] = np.where(success, values, 0).round(6)
    return pa.RecordBatch.from_arrays(list(map(number_array, columns.values())), list(columns))


def _landmarks(own: Columns, sizes: np.ndarray, fov: float | None) -> tuple[np.ndarray, np.ndarray]:
    """In pixels (n, 68, 2), and in mm (n, 68, 3) before OpenFace's camera, unless one is stated."""
    x, y, z = (_stacked(own, *(f"{axis}_{point}" for point in range(68))) for axis in "xyz")
    ours = focal_lengths(sizes, fov)
    focal = ours if fov else (sizes * (500 / 640, 500 / 480)).mean(axis=1)
    mm_per_pixel = (own["head_z"] / ours)[:, None]
    depth = (focal[:, None] + z - z[:, _EYE_POINTS].mean(axis=1, keepdims=True)) * mm_per_pixel
    points = np.stack([x, y], axis=2)
    directions = rays(points.reshape(-1, 2), sizes.repeat(68, axis=0), focal.repeat(68))
    return points, directions.reshape(-1, 68, 3) * depth[..., None]


def _gaze(own: Columns, turn: np.ndarray) -> Columns:
    """mien measures one direction for both eyes."""
    angles = np.column_stack([own["gaze_yaw"], own["gaze_pitch"], np.zeros(len(turn))])
    x, y, z = direction = -(turn @ from_angles(angles))[:, :, 2].T
    columns = {f"gaze_{eye}_{axis}": direction[at] for eye in "01" for at, axis in enumerate("xyz")}
    return columns | {"gaze_angle_x": np.arctan2(x, -z), "gaze_angle_y": np.arctan2(y, -z)}


def _action_units(own: Columns) -> Columns:
    if "au01" not in own:
        return {}
    values = {f"AU{unit:02}": own[f"au{unit:02}"] for unit in UNITS}
    present = {name: value >= 0.5 for name, value in values.items()}
    values["AU45"], present["AU45"] = own["au43"], own["au43"] >= 0.5
    if "eye_open_left" in own:  # Unlike the units, these are not smoothed, so a blink shows whole.
        shut = 1 - np.fmax(own["eye_open_left"], own["eye_open_right"])
        values["AU45"], present["AU45"] = shut, shut >= _SHUT
    strengths = {f"{name}_r": (value * TOP_INTENSITY).round(2) for name, value in values.items()}
    return strengths | {f"{name}_c": value.astype(float) for name, value in present.items()}


def _stacked(own: Columns, *names: str) -> np.ndarray:
    return np.column_stack([own[name] for name in names])


def _numbers(column: pa.Array) -> np.ndarray:
    """With NaN for null. `to_numpy` would import pandas."""
    return np.from_dlpack(column.cast(pa.float64()).fill_null(np.nan))
