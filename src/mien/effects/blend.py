"""The blend, and the local mean that matches one picture's light to another's."""

import cv2
import numpy as np


def blend(base: np.ndarray, layer: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Two RGB pictures mixed, with the layer's `share` (height, width) of each pixel."""
    return cv2.blendLinear(base, layer, 1 - share, share)


def local_mean(picture: np.ndarray, weights: np.ndarray, reach: float) -> np.ndarray:
    """A float picture blurred over `reach` pixels, from the pixels that `weights` count.

    Where none of them is near, it is the mean of them all.
    """
    weights = weights + 1e-6
    weighted = np.dstack([picture * weights[..., None], weights])
    overall = np.array(cv2.mean(weighted), np.float32)
    sums = cv2.GaussianBlur(weighted, (0, 0), reach) + overall * 0.002
    return sums[..., :3] / sums[..., 3:]


def ramp(values: np.ndarray, none: float, full: float) -> np.ndarray:
    """0 up to `none` and 1 from `full`, with a smooth step between. Either may be the larger."""
    share = np.clip((values - none) / (full - none), 0, 1)
    return share * share * (3 - 2 * share)
