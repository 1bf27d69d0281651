"""Train the constrained local model: python -m training.clm DATA

The landmarks are the mesh's (model-labelled). FER+ is small and grey, and is there for its faces'
range of expression.
"""

import numpy as np

from mien.core.schemes import SCHEMES
from mien.geometry import mean_face
from mien.geometry.shape_model import MODES, shipped_shape_model
from mien.learning.patch_training import Example, example_of
from mien.learning.tracker_training import train_on
from mien.tracking.clm import experts
from training.datasets import Dataset, parser
from training.places import WEIGHTS
from training.shape_model import SEED, load

SETS = ("genki", "london", "pointing04", "ferplus")
FACES_PER_EXPRESSION = 300


def examples_in(dataset: Dataset) -> list[Example]:
    meshes = dataset.meshes()
    labels = dataset.labels[np.isfinite(meshes[:, 0, 0])]
    if dataset.name == "ferplus":
        labels = labels[~labels.label.isin(["NF", "unknown"])].sample(frac=1, random_state=SEED)
        labels = labels.groupby("label").head(FACES_PER_EXPRESSION)
    return [
        example_of(image, meshes[row, SCHEMES[66], :2].astype(float))
        for row, image in enumerate(dataset.images())
        if row in labels.index
    ]


def surface_modes(meshes: np.ndarray) -> np.ndarray:
    """Regress the pose-free mesh on the 66 points' own coefficients."""
    model = shipped_shape_model()
    fit = model.fit(meshes[:, SCHEMES[66]])
    offsets = (fit.shape - model.mean).reshape(len(meshes), -1)
    q = offsets @ np.linalg.pinv(model.modes.reshape(MODES, -1))
    surfaces = model.surface(meshes, fit.alignment).reshape(len(meshes), -1)
    return np.linalg.lstsq(np.column_stack([q, np.ones(len(q))]), surfaces)[0]


def main() -> None:
    root = parser(__doc__).parse_args().data
    meshes = np.concatenate([load(Dataset(root, name)).meshes for name in SETS])
    np.save(WEIGHTS / mean_face.WEIGHTS_FILE, surface_modes(meshes).astype(np.float16))
    examples = [one for name in SETS for one in examples_in(Dataset(root, name))]
    trained = train_on(examples, lambda done, total: print(f"{done} of {total}", flush=True))
    trained.save(WEIGHTS / experts.WEIGHTS_FILE)


if __name__ == "__main__":
    main()
