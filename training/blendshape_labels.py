"""Label faces with Face Landmarker's blendshapes (model-labelled), and fit the mesh to the same.

python -m training.blendshape_labels DATA face_landmarker.task
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.harness import command_line
from mien.core.settings import Settings
from mien.geometry.crops import Square, crop
from mien.media.photo import write_photo
from mien.tracking.choice import finder_for
from training.datasets import fit_mesh
from training.expression_data import Samples, load_samples
from training.places import CACHE

SEED = 0
FERPLUS_FACES = 6000
VIEWS_OF_A_PHOTO = 3
# Where on a 256-pixel crop, how far around, and by how many pixels in x and y.
PULLS = (
    ((128, 162), (34, 15), (8, 1.5)),
    ((128, 200), (45, 24), (9, 2)),
    ((96, 82), (20, 10), (0.5, 3)),
    ((160, 82), (20, 10), (0.5, 3)),
)
LABELS = CACHE / "blendshape-labels.npz"


def lopsided(image: np.ndarray, window: Square, random: np.random.Generator) -> np.ndarray:
    """The face with its mouth, chin and brows pulled about, as few people are photographed."""
    face = crop(image, window._replace(side=window.side * 1.8), 256)
    places = np.indices((256, 256), np.float32)[::-1].transpose(1, 2, 0)
    moved = places.copy()
    for centre, reach, spread in PULLS:
        nearness = np.exp(-(((places - centre) / reach) ** 2).sum(axis=2, keepdims=True) / 2)
        moved += nearness * random.normal(0, spread) * (random.random() < 0.6)
    return cv2.remap(face, moved, None, cv2.INTER_CUBIC)


def pictures(samples: Samples) -> Iterator[tuple[np.ndarray, bool]]:
    """Each picture, and whether it is one of FER+'s.

    The teacher is not symmetric, so mirror images are labelled anew and not by swapping sides.
    """
    random = np.random.default_rng(SEED)
    for row in np.flatnonzero(samples.source != "ferplus"):
        image, window = samples.images[row], samples.windows[row]
        for view in range(VIEWS_OF_A_PHOTO):
            turn = random.normal(0, 8) if view else 0
            matrix = cv2.getRotationMatrix2D((window.x, window.y), turn, 1)
            turned = cv2.warpAffine(image, matrix, image.shape[1::-1], flags=cv2.INTER_CUBIC)
            if view == 2:
                turned = ((turned / 255) ** np.exp(random.normal(0, 0.3)) * 255).astype(np.uint8)
            yield np.ascontiguousarray(turned[:, ::-1] if view == 1 else turned), False

    # Of FER+, take mostly the faces that do something. The teacher's detector needs a margin.
    chances = np.where(samples.source == "ferplus", 1.15 - samples.votes[:, :2].sum(axis=1), 0)
    for row in random.choice(len(chances), FERPLUS_FACES, False, chances / chances.sum()):
        large = cv2.resize(samples.images[row], None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
        yield cv2.copyMakeBorder(large, 40, 40, 40, 40, cv2.BORDER_CONSTANT), True

    random = np.random.default_rng(SEED + 1)
    for row in np.flatnonzero(samples.source != "ferplus"):
        yield lopsided(samples.images[row], samples.windows[row], random), False


def main() -> None:
    arguments, _ = command_line(__doc__, {})
    finder = finder_for(Settings())
    paths, meshes, small = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for number, (image, is_small) in enumerate(pictures(load_samples(arguments.data))):
            paths.append(Path(folder, f"{number}.bmp"))
            write_photo(paths[-1], image)
            meshes.append(fit_mesh(finder, image, cropped=True))
            small.append(is_small)
        labels = arguments.peer.photos(paths)
    np.savez(
        LABELS, meshes=meshes, small=small, weights=labels["blendshapes"], names=labels["names"]
    )


if __name__ == "__main__":
    main()
