"""Measure a study's curves: accuracy over repeated draws of people or of labels."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from mien.learning.draws import draw_fold
from mien.learning.extraction import Progress
from mien.learning.method import Method
from mien.learning.scores import Scores
from mien.learning.study_designs import Condition, Design
from mien.learning.trial import Answers, pooled, run_trial


class Point(NamedTuple):
    """The draws at one size: each one's accuracy, their mean and their standard deviation.

    `chance` is what answering at random would score.
    """

    size: int
    accuracies: list[float]
    mean: float
    spread: float
    chance: float


@dataclass(frozen=True)
class Curve:
    """`scores` pool the draws at the largest size, and count a sample whenever it is tested."""

    condition: Condition
    points: list[Point]
    scores: Scores


def measure_curves(
    design: Design, method: Method, draws: int, seed: int = 0, progress: Progress | None = None
) -> list[Curve]:
    """A curve for each of the design's conditions."""
    done, total = 0, draws * sum(len(condition.sizes) for condition in design.conditions)
    curves = []
    for condition in design.conditions:
        trials: dict[int, list[tuple[Answers, float]]] = {size: [] for size in condition.sizes}
        for size, draw in product(condition.sizes, range(draws)):
            # Conditions with one pool draw the same people, so luck moves their curves alike.
            random = np.random.default_rng([seed, size, draw])
            trials[size].append(_draw(condition, method, size, random))
            done += 1
            if progress:
                progress(done, total)
        largest = pooled([answers for answers, _ in trials[max(trials)]])
        points = [_point(size, results) for size, results in trials.items()]
        curves.append(Curve(condition, points, Scores.of(largest)))
    return curves


def _draw(
    condition: Condition, method: Method, size: int, random: np.random.Generator
) -> tuple[Answers, float]:
    drawn = random.choice(condition.pool, size, replace=False)
    samples = condition.samples[np.isin(getattr(condition.samples, condition.grows), drawn)]
    fold = draw_fold(samples, condition.apart, random)
    samples = replace(samples, labels=getattr(samples, condition.asks))
    return run_trial(method, samples, fold), 1 / len(set(samples.labels))


def _point(size: int, results: list[tuple[Answers, float]]) -> Point:
    accuracies = [answers.accuracy for answers, _ in results]
    chance = np.mean([chance for _, chance in results])
    mean, spread = np.mean(accuracies), np.std(accuracies, ddof=1)
    return Point(size, accuracies, float(mean), float(spread), float(chance))
