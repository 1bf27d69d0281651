"""Read OpenFace's CSV as one of mien's tables, as far as the two measure the same things."""

import re

import numpy as np
import pyarrow as pa

from mien.core.errors import InputError
from mien.geometry.camera import turns_towards
from mien.geometry.rotations import from_xyz_angles, to_angles
from mien.geometry.shape_model import shipped_shape_model
from mien.media.sheet_header import Header, name_key
from mien.media.sheets import Sheet
from mien.outputs.openface import TOP_INTENSITY, UNITS

OPENFACE_KEYS = {"frame", "timestamp", "success"}

_READ = re.compile(r"frame|face_id|timestamp|confidence|success|gaze_angle_.|pose_..|au\d\d_[rc]")
_PLACE, _ANGLES = ("pose_Tx", "pose_Ty", "pose_Tz"), ("pose_Rx", "pose_Ry", "pose_Rz")


def read_openface(header: Header) -> pa.Table:
    """The file's name is the source. A row whose `success` is 0 has no face."""
    sheet = Sheet.below(header, [name for name in header.names if _READ.fullmatch(name_key(name))])
    if sheet.cut_short:
        raise InputError(header.path, f"is cut short: it stops within line {sheet.lines[-1]}")
    failed = sheet.require("success", sheet.whole_numbers("success")).to_numpy() == 0
    ids = sheet.whole_numbers("face_id").to_numpy(False) if "face_id" in sheet else 0 * failed
    columns = {
        "source": pa.repeat(header.path.name, len(sheet)),
        "frame": pa.array(sheet.require("frame", sheet.whole_numbers("frame")).to_numpy() - 1),
        "time": sheet.require("timestamp", sheet.numbers("timestamp")),
        "face": pa.array(ids, pa.int64(), failed, from_pandas=True),
    }
    for name, values in _measures(sheet).items():
        columns[name] = pa.array(values.astype(np.float32), mask=failed | np.isnan(values))
    return pa.table(columns)


def _measures(sheet: Sheet) -> dict[str, np.ndarray]:
    def read(*names: str) -> np.ndarray:
        return np.column_stack([sheet.numbers(name).to_numpy(False) for name in names])

    measures = {"confidence": read("confidence")[:, 0]} if "confidence" in sheet else {}
    back = np.eye(3)  # Without the head's place, it is taken to be at the picture's centre.
    if all(name in sheet for name in (*_PLACE, *_ANGLES)):
        rotation = from_xyz_angles(read(*_ANGLES))
        # OpenFace places a head by the middle of its landmarks, and mien by its eyes.
        eyes = read(*_PLACE) - rotation @ shipped_shape_model().mean.mean(axis=0)
        back = turns_towards(eyes).transpose(0, 2, 1)
        pose = np.hstack([to_angles(back @ rotation), eyes])
        measures |= zip(("yaw", "pitch", "roll", "head_x", "head_y", "head_z"), pose.T, strict=True)
    if "AU45_c" in sheet:
        measures |= dict.fromkeys(("eye_open_left", "eye_open_right"), 1 - read("AU45_c")[:, 0])
    if "gaze_angle_x" in sheet and "gaze_angle_y" in sheet:
        slopes = np.tan(read("gaze_angle_x", "gaze_angle_y"))
        x, y, z = (back @ np.column_stack([slopes, -np.ones(len(sheet))])[..., None])[..., 0].T
        measures["gaze_yaw"] = np.degrees(np.arctan2(x, -z))
        measures["gaze_pitch"] = -np.degrees(np.arctan2(y, np.hypot(x, z)))
    for unit in UNITS:
        if (name := f"AU{unit:02}_r") in sheet:
            measures[f"au{unit:02}"] = read(name)[:, 0] / TOP_INTENSITY
    return measures
