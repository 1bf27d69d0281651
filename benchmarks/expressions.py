"""Expressions, action units and blendshapes: python -m benchmarks.expressions DATA TASK_FILE

DATA also holds `kdef`, a folder of photos with a labels.csv. A missed face counts as wrong.
"""

import zipfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

import mien
from benchmarks.harness import SCRATCH, Peer, analyze_photos, command_line
from benchmarks.tracking import groups_of, validation
from mien.measures.blendshapes import BLENDSHAPES
from mien.measures.expression import CLASSES, EXPRESSION
from mien.media.photo import read_photo
from training.datasets import Dataset

EXPECTED_UNITS = {
    "happiness": (6, 12),
    "sadness": (1, 4, 15, 17),
    "surprise": (1, 2, 5, 25, 26),
    "fear": (1, 4, 5, 20, 25),
    "anger": (4, 7, 17, 23, 24),
    "disgust": (4, 7, 9, 10),
}
STEADY = [33, 133, 362, 263, 168, 6, 195]  # The eyes' corners and the bridge of the nose.
MOVES = 0.05  # The teacher's standard deviation, for a blendshape to count as one that moves.


def kdef_photos(data: Path) -> tuple[pd.DataFrame, list[Path]]:
    labels = pd.read_csv(data / "kdef" / "labels.csv")
    return labels, [data / "kdef" / path for path in labels.path]


def report_classes(name: str, truth: pd.Series, table: pd.DataFrame) -> None:
    right = table.expression == truth
    recall = right.groupby(truth).mean()
    # Expected calibration error, with the classes weighted alike.
    sure = table[list(EXPRESSION.columns)].max(axis=1)
    excess = (sure - right) / truth.map(truth.value_counts()) / truth.nunique()
    error = excess.groupby(sure // 0.1).sum().abs().sum()
    print(
        f"{name}: {right.mean():.1%} right, {recall.mean():.1%} balanced, calibration error "
        f"{error:.3f}, {table.expression.isna().sum()} of {len(truth)} missed, "
        f"{(recall * 100).round().to_dict()}"
    )


def kdef(data: Path, peer: Peer) -> None:
    labels, paths = kdef_photos(data)
    table = analyze_photos(paths)
    report_classes("kdef", labels.label, table)
    areas = {}
    for unit in sorted(set().union(*EXPECTED_UNITS.values())):
        expected = labels.label.isin(
            [name for name in EXPECTED_UNITS if unit in EXPECTED_UNITS[name]]
        )
        values = table[f"au{unit:02}"]
        pairs = mannwhitneyu(values[expected].fillna(-1), values[~expected].fillna(2)).statistic
        areas[unit] = round(float(pairs / expected.sum() / (~expected).sum()), 3)
    print(f"kdef action units: mean ROC AUC {np.mean(list(areas.values())):.3f}, {areas}")


def ferplus(data: Path, peer: Peer) -> None:
    labels = Dataset(data, "ferplus", "validation").labels
    labels = labels[labels.label.isin(CLASSES[:7])].reset_index(drop=True)
    with zipfile.ZipFile(data / "ferplus" / "images.zip") as archive:
        paths = [Path(archive.extract(name, SCRATCH / "ferplus")) for name in labels.path]
    report_classes("FER+ with --cropped", labels.label, analyze_photos(paths, "--cropped"))


def london(data: Path, peer: Peer) -> None:
    labels, paths = validation(data, "london")
    table, resting = analyze_photos(paths), labels.label == "neutral"
    right = table.expression == np.where(resting, "neutral", "happiness")
    smile_right = (table.smile > 0.5) != resting
    for name, group in groups_of(labels, "gender", "ethnicity").items():
        print(
            f"london, {name}: of {(group & resting).sum()}, {right[group & resting].sum()} neutral "
            f"read neutral and {right[group & ~resting].sum()} smiling read happiness; "
            f"smile right on {smile_right[group].sum()} of {group.sum()}; at rest the strongest "
            f"unit averages {table[group & resting].filter(regex='^au').max(axis=1).mean():.2f}"
        )


def smile(data: Path, peer: Peer) -> None:
    labels, paths = validation(data, "genki")
    values, smiling = analyze_photos(paths).smile, labels.label == "smile"
    print(f"genki smile: {np.where(smiling, values > 0.5, values <= 0.5).mean():.1%}")


def pose(data: Path, peer: Peer) -> None:
    labels, paths = validation(data, "pointing04")
    units = analyze_photos(paths).filter(regex="^au")
    for angle in ("yaw", "pitch"):
        swing = units.groupby(labels[angle]).mean().agg(np.ptp)
        print(
            f"action units across {angle}: their means swing by {swing.median():.2f} (median), "
            f"at most {swing.max():.2f} ({swing.idxmax()})"
        )


def isolation(data: Path, peer: Peer) -> None:
    """Lay half of an expression on the same sitter's neutral photo, and watch the other half."""
    labels, paths = kdef_photos(data)
    photos = dict(
        zip(zip(labels.person, labels.session, labels.label, strict=True), paths, strict=True)
    )
    upper, lower = (
        ["au01", "au02", "au04"],
        [f"au{unit}" for unit in (10, 12, 15, 17, 20, 24, 25, 26)],
    )
    for label, on_top, own, others in (
        ("surprise", True, ["au01", "au02"], lower),
        ("happiness", False, ["au12"], upper),
    ):
        changes = []
        for person in labels.person.unique():
            rest, acted = (read_photo(photos[person, "A", name]) for name in ("neutral", label))
            (plain,), (other,) = mien.analyze_image(rest), mien.analyze_image(acted)
            matrix, _ = cv2.estimateAffinePartial2D(other.mesh[STEADY, :2], plain.mesh[STEADY, :2])
            acted = cv2.warpAffine(
                acted, matrix, rest.shape[1::-1], borderMode=cv2.BORDER_REPLICATE
            )
            below = np.clip((np.arange(len(rest)) - plain.mesh[195, 1]) / 20 + 0.5, 0, 1)
            share = (1 - below if on_top else below)[:, None, None]
            (mixed,) = mien.analyze_image((acted * share + rest * (1 - share)).astype(np.uint8))
            changes.append(np.subtract(mixed.action_units, plain.action_units))
        moved = pd.DataFrame(changes, columns=plain.action_units._fields).abs().mean()
        print(
            f"half of {label}: {own} move {moved[own].round(2).tolist()}, "
            f"and the other half's units at most {moved[others].max():.2f}"
        )


def blendshapes(data: Path, peer: Peer) -> None:
    sets = {name: validation(data, name) for name in ("genki", "london")} | {
        "kdef": kdef_photos(data)
    }
    tables = {}
    for name, (labels, paths) in sets.items():
        taught = peer.photos(paths)
        theirs = pd.DataFrame(taught["blendshapes"], columns=taught["names"])
        tables[name] = labels, analyze_photos(paths, "--measure", "blendshapes"), theirs
    tables["all three"] = [
        pd.concat(parts, ignore_index=True) for parts in zip(*tables.values(), strict=True)
    ]
    groups = tables["london"][0].ethnicity == "white"
    for name, rows in (("london, white", groups), ("london, others", ~groups)):
        tables[name] = [part[rows] for part in tables["london"]]
    for name, (_, ours, theirs) in tables.items():
        moving = theirs.columns[theirs.std() > MOVES]
        r = ours[moving].corrwith(theirs[moving])
        print(f"blendshapes, {name}: median r {r.median():.3f} over {len(r)}, least {r.min():.2f}")
    highest = tables["all three"][1][list(BLENDSHAPES.columns)].max().nsmallest(6)
    print(f"blendshapes that moved least: {highest.astype(float).round(2).to_dict()}")


if __name__ == "__main__":
    everything = {
        part.__name__: part for part in (kdef, ferplus, london, smile, pose, isolation, blendshapes)
    }
    arguments, parts = command_line(__doc__, everything)
    for part in parts:
        part(arguments.data, arguments.peer)
