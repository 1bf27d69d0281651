"""Write a looping GIF."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from mien.core.atomic import atomic_path

_PALETTE_PIXELS = 100_000


def write_gif(
    path: Path, images: Iterable[np.ndarray], seconds: Sequence[float], note: str
) -> None:
    """RGB frames, each shown for its `seconds`, which play forwards and then backwards."""
    from PIL import Image

    frames = list(images)
    # One palette for all, or still parts would flicker.
    step = max(len(frames) * frames[0].size // (3 * _PALETTE_PIXELS), 1) | 1
    pixels = np.vstack([image.reshape(-1, 1, 3)[::step] for image in frames])
    palette = Image.fromarray(pixels).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=200)
    reduced = [Image.fromarray(image).quantize(palette=palette) for image in frames]
    order = [*range(len(frames)), *range(len(frames) - 2, 0, -1)]
    with atomic_path(path) as draft:
        reduced[0].save(
            draft,
            "GIF",
            append_images=[reduced[index] for index in order[1:]],
            save_all=True,
            duration=[round(seconds[index] * 100) * 10 for index in order],
            loop=0,
            comment=note,
            optimize=False,
        )
