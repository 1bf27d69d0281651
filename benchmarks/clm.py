"""The two trackers and the two detectors: python -m benchmarks.clm DATA TASK_FILE"""

import json
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

import mien
from benchmarks.clips import one_face
from benchmarks.harness import MIEN, Peer, analyze, command_line, run
from benchmarks.speed import compare, process_milliseconds
from mien.core.schemes import SCHEMES
from training.datasets import Dataset

CHOICES = (("clm", "blaze"), ("clm", "haar"), ("mesh", "haar"))


def errors(dataset: Dataset, **settings) -> np.ndarray:
    """For each photo that the mesh fits, the nearest face's error; NaN if none is fitted."""
    analyzer, found = mien.Analyzer(measure="", **settings), []
    for image, mesh in zip(dataset.images(), dataset.meshes(), strict=True):
        truth = mesh[SCHEMES[66], :2]
        if np.isfinite(truth[0, 0]):
            points = analyzer.process(image).mesh[:, SCHEMES[66], :2]
            each = np.linalg.norm(points - truth, axis=2).mean(axis=1)
            found.append(
                np.fmin.reduce(each, initial=np.nan) / np.linalg.norm(truth[45] - truth[36])
            )
    return np.array(found)


def landmarks(data: Path, peer: Peer) -> None:
    for tracker, detector in CHOICES:
        found = errors(Dataset(data, "genki", "validation"), tracker=tracker, detector=detector)
        print(
            f"genki, {tracker} and {detector}: mean {np.nanmean(found):.2%}, median "
            f"{np.nanmedian(found):.2%}, {np.isnan(found).sum()} of {len(found)} not fitted"
        )
    london = Dataset(data, "london", "validation")
    by_group = london.labels.assign(error=errors(london, tracker="clm")).groupby("ethnicity").error
    print((by_group.agg(["mean", "count", "size"]) * [100, 1, 1]).round(1))


def held(data: Path, peer: Peer) -> None:
    names = [f"{axis}_{point}" for point in range(66) for axis in "xy"]

    def points(*options: str) -> np.ndarray:
        table = analyze([data / "videos" / "one_face.mp4"], "--landmarks", 66, *options)
        best = table.sort_values("confidence").drop_duplicates("frame", keep="last")
        return best.sort_values("frame")[names].to_numpy().reshape(-1, 66, 2)

    truth = points()
    eye_corners = np.linalg.norm(truth[:, 45] - truth[:, 36], axis=1)
    for tracker, detector in CHOICES:
        found = points("--tracker", tracker, "--detector", detector)
        error = np.linalg.norm(found - truth, axis=2).mean(axis=1) / eye_corners
        print(
            f"one_face, {tracker} and {detector}: {np.isfinite(found[:, 0, 0]).mean():.1%} held, "
            f"{(error < 0.15).mean():.1%} within 15% of the mesh, mean {np.nanmean(error):.1%}"
        )


def speed(data: Path, peer: Peer) -> None:
    clip = one_face(data, 360, 3000)
    for detector, measure in product(("blaze", "haar"), ("pose,signature,controls", None)):
        compare(
            f"a frame, clm and {detector}, {measure or 'default'}, against Face Landmarker",
            partial(process_milliseconds, clip, tracker="clm", detector=detector, measure=measure),
            lambda: float(peer.run("frame_time", clip).printed) * 1000,
            "ms",
        )


def expressions(data: Path, peer: Peer) -> None:
    labels = data / "kdef" / "labels.csv"
    for method in ("signature-svm", "default"):
        line = (*MIEN, "evaluate", labels, "--method", method, "--tracker", "clm", "--json")
        result = json.loads(run(*line).printed)
        print(f"kdef, {method}: {result['accuracy']:.1%} of {result['n']}")
    table = analyze([labels.parent], "--tracker", "clm").drop_duplicates("source")
    truth = dict(line.split(",")[:2] for line in labels.read_text().splitlines())
    right = table.expression == table.source.map(lambda path: truth[Path(path).name])
    print(f"kdef, the expression column: {right.mean():.1%}")


if __name__ == "__main__":
    parts = {one.__name__: one for one in (landmarks, held, speed, expressions)}
    arguments, chosen = command_line(__doc__, parts)
    for part in chosen:
        part(arguments.data, arguments.peer)
