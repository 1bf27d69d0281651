"""The networks that mien takes from their makers, and how each is known."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import PurePosixPath


@dataclass(frozen=True)
class Model:
    """A maker's file, and the ONNX networks that mien makes of it.

    It lies in the archive, or else in the `hub` repository.
    """

    name: str
    path: str
    size: int
    sha256: str
    networks: tuple[str, ...]
    credit: str = "Google MediaPipe, Apache-2.0"
    hub: str | None = None

    @property
    def file_name(self) -> str:
        """The maker's name for the file, which it keeps in the store."""
        return PurePosixPath(self.path).name


# The last release whose wheel holds the networks. The wheel is only unzipped, so one serves all.
ARCHIVE_REQUIREMENT = "mediapipe==0.10.21"
ARCHIVE_PLATFORM = ("--platform", "manylinux_2_28_x86_64", "--python-version", "3.11")

DETECTOR = Model(
    "detector",
    "mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",
    676_746,
    "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
    ("detector",),
)
MESH = Model(
    "mesh",
    "mediapipe/modules/face_landmark/face_landmark_with_attention.tflite",
    2_495_106,
    "e06a804e0144f9929eda782122916b35d60c697c3c9344013ca2bbe76a6ce2b4",
    ("mesh_outline", "mesh_detail"),
)
SFACE = Model(
    "identity",
    "face_recognition_sface_2021dec_int8bq.onnx",
    10_667_852,
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    ("identity",),
    "SFace, from OpenCV, Apache-2.0",
    "opencv/face_recognition_sface",
)
MODELS = (DETECTOR, MESH)  # What every run needs.
ALL_MODELS = (*MODELS, SFACE)


@cache
def model_hashes() -> dict[str, str]:
    """The SHA-256 of each maker's file and of each weight file that mien ships, by name."""
    shipped = sorted((files("mien") / "weights").iterdir(), key=lambda file: file.name)
    return {model.file_name: model.sha256 for model in MODELS} | {
        file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in shipped
    }
