"""What the measures that come from logits have in common."""

import numpy as np

from mien.core.protocols import Batch
from mien.series.smoothing import TrackSmoother, Tuning

_SMOOTHING = Tuning(rest_hertz=1.0, usual_noise=0.15)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    """Logits as numbers from 0 to 1."""
    return (1 + np.tanh(logits / 2)) / 2


def logit(values: np.ndarray | float) -> np.ndarray:
    """The inverse of `sigmoid`, kept finite."""
    inside = np.clip(values, 1e-6, 1 - 1e-6)
    return np.log(inside / (1 - inside))


class LogitSmoother:
    """Smooths each logit of each track over time, if smoothing is on."""

    def __init__(self, on: bool) -> None:
        self._smoother = TrackSmoother(_SMOOTHING) if on else None

    def __call__(self, logits: np.ndarray, batch: Batch) -> np.ndarray:
        if self._smoother is None:
            return logits.astype(float)
        rows = zip(batch.ids, batch.frames, logits.astype(float), strict=True)
        return np.array(
            [self._smoother.smooth(id, frame.time, row[None])[0] for id, frame, row in rows]
        )
