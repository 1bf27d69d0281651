"""How the mean face moves with a few blendshapes: python -m training.bare_mesh DATA"""

import numpy as np

from mien.effects.bare_mesh import WEIGHTS_FILE, beyond_rest, read_moves
from mien.geometry.mean_face import mean_surface
from training.datasets import Dataset, parser
from training.mirror import mirrored
from training.places import WEIGHTS

RESTING_SHARE = 0.9  # Of neutral faces, which each move is to leave unmoved.
RIDGE = 1e-4


def main() -> None:
    root = parser(__doc__).parse_args().data
    sets = [Dataset(root, name) for name in ("ferplus", "genki")]
    meshes = np.concatenate([one.meshes() for one in sets])
    neutral = np.concatenate([one.labels.label == "neutral" for one in sets])
    fitted = np.isfinite(meshes).all(axis=(1, 2))
    meshes, neutral = meshes[fitted], np.tile(neutral[fitted], 2)
    parts = np.array_split(np.concatenate([meshes, mirrored(meshes, root)]), 50)
    moves, surfaces = map(np.concatenate, zip(*(read_moves(one)[:2] for one in parts), strict=True))

    rest = np.quantile(moves[neutral], RESTING_SHARE, axis=0)
    terms = np.column_stack([beyond_rest(moves, rest), np.ones(len(moves))])
    mean = mean_surface()
    offsets = (surfaces[:, : len(mean)] - mean.astype(np.float32)).reshape(len(moves), -1)
    penalty = RIDGE * len(terms) * np.eye(terms.shape[1])
    basis = np.linalg.solve(terms.T @ terms + penalty, terms.T.astype(np.float32) @ offsets)
    basis = basis.reshape(-1, *mean.shape).astype(np.float16)
    np.savez_compressed(WEIGHTS / WEIGHTS_FILE, rest=rest, basis=basis)


if __name__ == "__main__":
    main()
