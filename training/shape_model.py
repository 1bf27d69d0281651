"""Train the shape model: python -m training.shape_model DATA

The shapes are the mesh's 66 points on the training photos, each also mirrored, so that the model
treats left and right alike. The shipped model places the eyes that are painted shut.
"""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from mien.core.schemes import SCHEMES
from mien.geometry.alignment import align
from mien.geometry.rotations import from_angles, to_angles
from mien.geometry.shape_model import MODES, WEIGHTS_FILE, ShapeModel, view_terms
from training.blink_pairs import blink_pairs
from training.datasets import Dataset, parser
from training.mirror import mirrored
from training.places import WEIGHTS

SEED = 0
PUPIL_DISTANCE_MM = 63.0
FACES_PER_EXPRESSION = 700
# GENKI's angles lean towards level and Pointing'04's are coarse, so no one set decides the pose.
POSE_WEIGHTS = {"genki": 1.0, "pointing04": 3.0, "london": 3.0}
POSE_RIDGE = 60.0
VIEW_RIDGE = 1e-3
# How much a change of expression is kept from reading as a change of pose.
EXPRESSION_PENALTY = 0.3
# Lowered lids go with a lowered head, but a blink must not read as a nod.
BLINK_PENALTY = 3.0
# Pointing'04 shows what pose alone does to one person's shape, which is what the bias is.
SAME_PERSON_WEIGHT = 10.0


@dataclass
class Shapes:
    """Meshes (n, 478, 3) and their labels: the photos first, then their mirror images."""

    meshes: np.ndarray
    labels: pd.DataFrame

    @property
    def points(self) -> np.ndarray:
        return self.meshes[:, SCHEMES[66]]


def load(dataset: Dataset) -> Shapes:
    labels, meshes = dataset.labels, dataset.meshes()
    labels = labels[np.isfinite(meshes[:, 0, 0])]
    if dataset.name == "pointing04":
        labels = labels[(labels.yaw.abs() <= 45) & (labels.pitch.abs() <= 30)]
    if dataset.name == "ferplus":
        labels = labels[~labels.label.isin(["NF", "unknown"])].sample(frac=1, random_state=SEED)
        labels = labels.groupby("label").head(FACES_PER_EXPRESSION)
    if dataset.name == "london":
        labels = labels.assign(yaw=0.0, pitch=0.0)
    meshes = meshes[labels.index].astype(float)
    labels = labels.reindex(columns=["label", "person", "yaw", "pitch", "roll"])
    reflected = labels.assign(yaw=-labels.yaw, roll=-labels.roll, person=-labels.person)
    return Shapes(
        np.concatenate([meshes, mirrored(meshes, dataset.root)]),
        pd.concat([labels, reflected], ignore_index=True),
    )


def in_millimetres(shape: np.ndarray) -> np.ndarray:
    """Scaled by the distance between the eyes' centres, with the origin between them."""
    right, left = shape[36:42].mean(axis=0), shape[42:48].mean(axis=0)
    return (shape - (left + right) / 2) * PUPIL_DISTANCE_MM / np.linalg.norm(left - right)


def centred_within(values: np.ndarray, groups: pd.Series) -> np.ndarray:
    return values - pd.DataFrame(values).groupby(groups.to_numpy()).transform("mean").to_numpy()


class Trainer:
    def __init__(self, sets: dict[str, Shapes]) -> None:
        self.sets = sets
        self.everyone = np.concatenate([sets[n].points for n in ("genki", "london", "ferplus")])
        frontal = sets["london"].points
        self.mean = in_millimetres((frontal - frontal.mean(axis=1, keepdims=True)).mean(axis=0))
        self.rigidity = np.full(66, 1 / 66)

    def settle_mean(self) -> None:
        """Generalised Procrustes analysis, in which points that move least count most."""
        for _ in range(6):
            variance = align(self.everyone, self.mean, self.rigidity).shape.var(axis=0).sum(axis=1)
            self.rigidity = (1 / variance) / (1 / variance).sum()
            self.fit_view_bias()
            self.mean = in_millimetres(self.pose_free(self.everyone).mean(axis=0).reshape(66, 3))
        self.fit_view_bias()

    def fit_view_bias(self) -> None:
        terms, shapes = [], []
        for name, group, weight in (
            ("pointing04", "person", SAME_PERSON_WEIGHT),
            ("genki", "label", 1.0),
        ):
            aligned = align(self.sets[name].points, self.mean, self.rigidity)
            groups = self.sets[name].labels[group]
            surfaces = aligned.undo(self.sets[name].meshes).reshape(len(groups), -1)
            terms.append(centred_within(view_terms(aligned.rotation), groups) * weight**0.5)
            shapes.append(centred_within(surfaces, groups) * weight**0.5)
        self.surface_bias = np.linalg.lstsq(np.concatenate(terms), np.concatenate(shapes))[0]
        self.view_bias = self.surface_bias.reshape(8, 478, 3)[:, SCHEMES[66]].reshape(8, 198)

    def pose_free(self, points: np.ndarray) -> np.ndarray:
        aligned = align(points, self.mean, self.rigidity)
        return aligned.shape.reshape(-1, 198) - view_terms(aligned.rotation) @ self.view_bias

    def modes_and_projection(self) -> tuple[np.ndarray, np.ndarray]:
        """Principal components, and a fit to them that distrusts what pose alone can change."""
        offsets = self.pose_free(self.everyone) - self.mean.ravel()
        _, strengths, directions = np.linalg.svd(offsets, full_matrices=False)
        directions = directions[:MODES]
        # A component's sign is arbitrary; fix it, so that every machine makes the same file.
        directions *= np.sign(directions @ np.random.default_rng(SEED).normal(size=198))[:, None]
        modes = directions * strengths[:MODES, None] / len(offsets) ** 0.5

        turning = self.sets["pointing04"]
        wobble = centred_within(self.pose_free(turning.points), turning.labels.person)
        unexplained = offsets - offsets @ directions.T @ directions
        noise = np.cov(wobble.T) + np.eye(198) * unexplained.var()
        whitened = np.linalg.solve(noise, modes.T)
        projection = whitened @ np.linalg.inv(modes @ whitened + np.eye(MODES))
        return modes.reshape(MODES, 66, 3), projection / (offsets @ projection).std(axis=0)

    def pose_correction(self, blinks: np.ndarray) -> np.ndarray:
        """Ridge regression for the rotation that is left between the alignment and the label.

        `blinks` are meshes with open and with shut eyes, by turns.
        """
        features, targets = [], []
        for name, weight in POSE_WEIGHTS.items():
            aligned = align(self.sets[name].points, self.mean, self.rigidity)
            labelled = self.sets[name].labels[["yaw", "pitch", "roll"]].to_numpy(float)
            angles = np.where(np.isnan(labelled), to_angles(aligned.rotation), labelled)
            rest = aligned.rotation.transpose(0, 2, 1) @ from_angles(angles)
            known = view_terms(aligned.rotation), self.pose_free(self.sets[name].points)
            features.append(np.column_stack([*known, np.ones(len(rest))]) * weight**0.5)
            targets.append(Rotation.from_matrix(rest).as_rotvec() * weight**0.5)
        x, y = np.concatenate(features), np.concatenate(targets)

        acted = self.sets["ferplus"]
        offsets = self.pose_free(acted.points)
        expressions = offsets - centred_within(offsets, acted.labels.label)
        penalty = np.diag([VIEW_RIDGE] * 8 + [POSE_RIDGE] * 198 + [0.0])
        lids = self.pose_free(blinks[:, SCHEMES[66]].astype(float))
        closing = lids[1::2] - lids[::2]
        penalty[8:-1, 8:-1] += len(x) * (
            EXPRESSION_PENALTY * np.cov(expressions.T)
            + BLINK_PENALTY * closing.T @ closing / len(closing)
        )
        return np.linalg.solve(x.T @ x + penalty, x.T @ y)


def main() -> None:
    root = parser(__doc__).parse_args().data
    trainer = Trainer({name: load(Dataset(root, name)) for name in (*POSE_WEIGHTS, "ferplus")})
    trainer.settle_mean()
    modes, projection = trainer.modes_and_projection()
    blinks = blink_pairs(root).reshape(-1, 478, 3)
    model = ShapeModel(
        trainer.mean,
        modes,
        trainer.rigidity,
        trainer.view_bias,
        trainer.surface_bias,
        projection,
        trainer.pose_correction(np.concatenate([blinks, mirrored(blinks, root)])),
    )
    np.savez(WEIGHTS / WEIGHTS_FILE, **asdict(model))


if __name__ == "__main__":
    main()
