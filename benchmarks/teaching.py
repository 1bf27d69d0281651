"""Taught classifiers: python -m benchmarks.teaching DATA TASK_FILE

DATA also holds `kdef`, `bioid` and `orl`. `methods` needs the `train` extra.
"""

import statistics
import time
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold

import mien
from benchmarks.clips import one_face
from benchmarks.harness import MIEN, SCRATCH, Peer, command_line, run
from mien.classify.stage import Taught
from mien.learning.datasets import read_dataset
from mien.learning.evaluation import compare
from mien.learning.extraction import extract
from mien.learning.methods import METHODS, method_named
from mien.learning.samples import Samples
from mien.media.video import Video

DEFAULT = method_named("default")
DRAWS = 20
GESTURES = ("happiness", "surprise", "disgust")


@cache
def kdef(data: Path) -> Samples:
    return extract(read_dataset(data / "kdef" / "labels.csv"), [DEFAULT.features])


def answers(samples: Samples, taught: np.ndarray, tested: np.ndarray) -> tuple[np.ndarray, ...]:
    """The tested samples' true labels, their likeliest ones, and the chances of all."""
    (features,) = samples.features.values()
    labels, codes = np.unique(samples.labels[taught], return_inverse=True)
    chances = DEFAULT.train(features[taught], codes, samples.groups[taught])(features[tested])
    return samples.labels[tested], labels[chances.argmax(axis=1)], chances


def splits(samples: Samples) -> dict[str, list[tuple[np.ndarray, np.ndarray]]]:
    people, random = np.unique(samples.people), np.random.default_rng(0)
    folds = GroupKFold(5, shuffle=True, random_state=0).split(samples.labels, None, samples.people)
    fives = [np.isin(samples.people, random.choice(people, 5, False)) for _ in range(DRAWS)]
    first = samples.sittings == samples.sittings[0]
    own = [samples.people == person for person in people]
    return {
        "five folds of unseen people": list(folds),
        "five people, the rest tested": [tuple(map(np.flatnonzero, (f, ~f))) for f in fives],
        "one photo a label, the same person's other sitting": [
            tuple(map(np.flatnonzero, (rows & first, rows & ~first))) for rows in own
        ],
    }


def default(data: Path, peer: Peer) -> None:
    samples = kdef(data)
    for name, pairs in splits(samples).items():
        results = [answers(samples, *pair) for pair in pairs]
        right = np.concatenate([truth == guess for truth, guess, _ in results])
        sure, any_fits = (
            np.concatenate([f(one[2], 1) for one in results]) for f in (np.max, np.sum)
        )
        error = np.abs(np.bincount((sure * 10).astype(int), sure - right)).sum() / len(right)
        print(
            f"kdef, {name}: {right.mean():.1%} right, calibration error {error:.3f}, "
            f"{(any_fits < 0.5).mean():.1%} get no label"
        )


def none(data: Path, peer: Peer) -> None:
    samples = kdef(data)
    for name, pairs in splits(samples).items():
        results = [
            answers(samples, taught[np.isin(samples.labels[taught], GESTURES)], tested)
            for taught, tested in pairs
        ]
        truth, guess, chances = map(np.concatenate, zip(*results, strict=True))
        labelled, known = chances.sum(axis=1) >= 0.5, np.isin(truth, GESTURES)
        print(
            f"{name}: {(labelled & (guess == truth))[known].mean():.1%} of three gestures kept; "
            f"no label for {1 - labelled[truth == 'neutral'].mean():.1%} of neutral faces and "
            f"{1 - labelled[~known & (truth != 'neutral')].mean():.1%} of other expressions"
        )


def speed(data: Path, peer: Peer) -> None:
    saved = SCRATCH / "kdef.mien"
    command = (*MIEN, "train", data / "kdef" / "labels.csv", "-o", saved)
    print(f"mien train on kdef: {statistics.median(run(*command).seconds for _ in range(3)):.1f} s")
    # Timed in its place in the pipeline, where the other networks have emptied the caches.
    spent, plain = [], Taught.run

    def timed(stage: Taught, batch):
        began, values = time.perf_counter(), plain(stage, batch)
        spent.append((time.perf_counter() - began) * 1000 / len(batch.ids))
        return values

    Taught.run = timed
    analyzer, clip = mien.Analyzer(classifiers=[saved]), one_face(data, 360, 3000)
    for frame in Video(clip).frames(0, 40):
        analyzer.process(frame.image, frame.time)
    print(f"its cost for a face, frame by frame: {statistics.median(spent):.2f} ms")
    spent.clear()
    sum(1 for _ in analyzer.stream(clip, 0, 40))
    print(f"its cost for a face, in a file: {statistics.median(spent):.2f} ms")
    Taught.run = plain


def methods(data: Path, peer: Peer) -> None:
    for source in ("kdef/labels.csv", "bioid/labels.csv", "orl"):
        results = compare(data / source, METHODS)
        scores = {result.method: round(result.accuracy * 100, 1) for result in results}
        print(f"{source}, {results[0].split}, n {results[0].n}: {scores}", flush=True)


if __name__ == "__main__":
    everything = {part.__name__: part for part in (default, none, speed, methods)}
    arguments, parts = command_line(__doc__, everything)
    for part in parts:
        part(arguments.data, arguments.peer)
