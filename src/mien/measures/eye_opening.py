"""How open each eye is."""

import math

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch

EYE_OPEN = Field.of(
    "eye_open",
    "0 shut, 1 open. Empty for an eye that is turned away or outside the picture.",
    *("eye_open_left", "eye_open_right"),
)

# For each eye, the image's left first: the middles of its lids, and its corners.
_POINTS = np.array([[159, 145, 33, 133], [386, 374, 263, 362]])

# The network tells a narrow eye from a half-shut one, and sees through glasses. The mesh's gap
# between the lids is steadier in poor light.
_GAP_SHARE = 0.3
_SHUT_MM, _OPEN_MM = 2.0, 7.5
_SHUT, _OPEN = 0.1, 0.95  # What the blend reads at each end.
_HIDDEN_BEYOND = math.sin(math.radians(37))


class EyeOpening:
    """It is not smoothed: a blink may last only three frames."""

    needs = ("mesh", "placement", "eye_readings")
    adds = (EYE_OPEN,)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        faces = zip(
            batch.frames,
            batch.values["mesh"][:, _POINTS, :2].tolist(),
            batch.values["placement"].tolist(),
            batch.values["eye_readings"][:, :, -1].tolist(),
            strict=True,
        )
        rows = [
            [
                _opening(math.dist(*eyes[eye][:2]) / scale, seen[eye])
                if nose_x * side < _HIDDEN_BEYOND and _inside(eyes[eye], frame.size)
                else math.nan
                for eye, side in ((1, 1), (0, -1))
            ]
            for frame, eyes, (_, scale, nose_x, _), seen in faces
        ]
        return {"eye_open": np.array(rows)}


def _opening(gap: float, seen: float) -> float:
    blend = seen + _GAP_SHARE * (_share(gap, _SHUT_MM, _OPEN_MM) - seen)
    return _share(blend, _SHUT, _OPEN)


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def _inside(points: list[list[float]], size: tuple[int, int]) -> bool:
    return all(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in points)
