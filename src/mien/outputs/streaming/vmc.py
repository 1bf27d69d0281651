"""Drive an avatar with one person's face, over the VMC protocol."""

import math
import time
from contextlib import AbstractContextManager

from mien.core.errors import SettingsError
from mien.core.faces import Faces
from mien.core.schemes import SCHEMES
from mien.geometry.rotations import to_angles
from mien.geometry.shape_model import shipped_shape_model
from mien.measures.blendshapes import BLENDSHAPES
from mien.outputs.streaming.osc_packets import Message, bundles
from mien.outputs.streaming.seating import Seating
from mien.outputs.streaming.udp import UdpSender

PORT = 39539

_EYE_DEGREES = 30  # How far an eye is turned when its blendshape is 1.
_RESTING_FROWN = 0.5  # Many brows read up to this at rest.
_AT_REST = dict.fromkeys(BLENDSHAPES.columns, 0.0)
_PERFECT_SYNC = {name: name[0].upper() + name[1:] for name in BLENDSHAPES.columns}

_BLEND = Message("/VMC/Ext/Blend/Val", "sf")
_APPLY = Message("/VMC/Ext/Blend/Apply")()
_BONE = Message("/VMC/Ext/Bone/Pos", "sfffffff")
_OK = Message("/VMC/Ext/OK", "i")
_TIME = Message("/VMC/Ext/T", "f")


class VmcSink(AbstractContextManager["VmcSink"]):
    """`address` is HOST:PORT, or only one of them; by default localhost:39539.

    The faces must have the measures named in `measures`.
    """

    measures = ("blendshapes",)

    def __init__(self, address: str | int | None = None) -> None:
        self._sender = UdpSender(address, PORT)
        self.address = self._sender.address
        self._seating = Seating()
        self._began = time.perf_counter()

    def write(self, faces: Faces) -> None:
        """Send one frame. With no face, the avatar is put at rest."""
        if BLENDSHAPES.name not in faces.fields:
            raise SettingsError(
                'an avatar needs the blendshapes measure, as in Analyzer(measure="blendshapes")'
            )
        if (row := self._seating.fitted_row(faces)) is None:
            self._send_rest()
        else:
            weights = dict(zip(BLENDSHAPES.columns, faces.blendshapes[row].tolist(), strict=True))
            self._send(True, _head_angles(faces, row), weights)

    def close(self) -> None:
        """Leave the avatar at rest."""
        self._send_rest()
        self._sender.close()

    def __exit__(self, *error: object) -> None:
        self.close()

    def _send_rest(self) -> None:
        self._send(False, [0, 0, 0], _AT_REST)

    def _send(self, found: bool, head: list[float], weights: dict[str, float]) -> None:
        bones = {"Head": head} | _eye_angles(weights)
        messages = [_BONE(bone, 0, 0, 0, *_quaternion(*angles)) for bone, angles in bones.items()]
        messages += map(_BLEND, _PERFECT_SYNC.values(), weights.values())
        messages += (_BLEND(*preset) for preset in _presets(weights).items())
        # OK comes last, since a receiver may stop listening once it is 0.
        messages += _APPLY, _TIME(time.perf_counter() - self._began), _OK(found)
        self._sender.send(bundles(messages))


def _head_angles(faces: Faces, row: int) -> list[float]:
    if "pose" in faces.fields:  # It is steadier over time than one frame's fit.
        return faces.pose[row, :3].tolist()
    fit = shipped_shape_model().fit(faces.mesh[row, SCHEMES[66]][None])
    return to_angles(fit.rotation)[0].tolist()


def _eye_angles(weights: dict[str, float]) -> dict[str, list[float]]:
    """Each eye's yaw, pitch and roll within the head."""
    angles = {}
    for side, outwards in (("Left", 1), ("Right", -1)):
        across = weights[f"eyeLookOut{side}"] - weights[f"eyeLookIn{side}"]
        up = weights[f"eyeLookUp{side}"] - weights[f"eyeLookDown{side}"]
        angles[f"{side}Eye"] = [across * outwards * _EYE_DEGREES, up * _EYE_DEGREES, 0]
    return angles


def _quaternion(yaw: float, pitch: float, roll: float) -> tuple[float, float, float, float]:
    """x, y, z and w, in Unity's axes: the avatar's right, up and forward.

    For a head that faces the lens, each is the reverse of the camera's axis, so a rotation has the
    same numbers in both.
    """
    halves = [math.radians(angle) / 2 for angle in (-pitch, -yaw, roll)]
    (sx, sy, sz), (cx, cy, cz) = map(math.sin, halves), map(math.cos, halves)
    return (
        sx * cy * cz + cx * sy * sz,
        cx * sy * cz - sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
        cx * cy * cz + sx * sy * sz,
    )


def _presets(weights: dict[str, float]) -> dict[str, float]:
    """VRM 0's presets, for avatars that lack ARKit's shapes."""

    def both(name: str) -> float:
        return (weights[f"{name}Left"] + weights[f"{name}Right"]) / 2

    smile, jaw = both("mouthSmile"), weights["jawOpen"]
    vowels = {
        "A": jaw,
        "I": both("mouthStretch"),
        "U": weights["mouthPucker"],
        "E": both("mouthLowerDown"),
        "O": weights["mouthFunnel"],
    }
    total = max(sum(vowels.values()), 1)  # They add up on the avatar, and would tear its mouth.
    return {vowel: weight / total for vowel, weight in vowels.items()} | {
        "Blink_L": weights["eyeBlinkLeft"],
        "Blink_R": weights["eyeBlinkRight"],
        "Joy": smile * jaw,
        "Fun": smile * (1 - jaw),
        "Angry": max(both("browDown") - _RESTING_FROWN, 0) / (1 - _RESTING_FROWN) * (1 - smile),
        "Sorrow": both("mouthFrown"),
    }
