"""Cross-validate methods on labelled files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from mien.core.errors import InputError, SettingsError
from mien.learning.datasets import read_dataset
from mien.learning.extraction import Progress, extract
from mien.learning.method import Method
from mien.learning.methods import DEFAULT, method_named
from mien.learning.own_estimator import with_estimator
from mien.learning.samples import Dataset, Samples, Skipped
from mien.learning.scores import Scores
from mien.learning.splits import Plan, plan_folds, split_named
from mien.learning.trial import pooled, run_trial

Data = str | os.PathLike[str] | Dataset | Samples


@dataclass(frozen=True)
class Evaluation(Scores):
    """One method's scores, pooled over the folds. `people` is 0 where they are not known."""

    method: str
    split: str
    people: int
    fold_accuracies: list[float]
    notes: list[str]
    skipped: list[Skipped]

    def to_dict(self) -> dict[str, Any]:
        """Every field, in the types that JSON has."""
        return {
            "method": self.method,
            **vars(self),
            "confusion": self.confusion.tolist(),
            "classes": {label: scores._asdict() for label, scores in self.classes.items()},
            "skipped": [one._asdict() for one in self.skipped],
        }


def evaluate(
    data: Data, method: str | Method = DEFAULT, estimator: Any = None, **options: Any
) -> Evaluation:
    """Cross-validate a method, or a scikit-learn `estimator` on that method's features.

    The options are those of `compare`.
    """
    if estimator is not None:
        method = with_estimator(as_method(method, options.get("network")), estimator)
    return compare(data, [method], **options)[0]


def compare(
    data: Data,
    methods: str | Iterable[str | Method],
    *,
    split: str | None = None,
    folds: int = 5,
    seed: int = 0,
    network: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Evaluation]:
    """Cross-validate several methods on the same folds. Each file is read once.

    `split` is `unseen-people` or `known-people`; without it, the first where the data allows.
    `progress` hears of the files, and then of the folds. The other keywords are `Analyzer`'s.
    """
    split = split_named(split)
    if not isinstance(folds, Integral) or folds < 2:
        raise SettingsError(f"folds must be a whole number from 2 up, not {folds!r}")
    names = methods.split(",") if isinstance(methods, str) else methods
    chosen = [as_method(method, network) for method in names]
    if not chosen:
        raise SettingsError("name at least one method")
    plan = plan_folds(_samples(data, chosen, progress, settings), split, folds, seed)

    evaluations = []
    for method in chosen:
        trials = []
        for fold in plan.folds:
            trials.append(run_trial(method, plan.samples, fold))
            if progress:
                done = len(evaluations) * len(plan.folds) + len(trials)
                progress(done, len(chosen) * len(plan.folds))
        accuracies = [trial.accuracy for trial in trials]
        evaluations.append(
            Evaluation.of(
                pooled(trials), method=method.name, fold_accuracies=accuracies, **_about(plan)
            )
        )
    return evaluations


def as_method(method: str | Method, network: str | None = None) -> Method:
    """A method, from its name or itself."""
    return method if isinstance(method, Method) else method_named(method, network)


def _samples(
    data: Data, methods: list[Method], progress: Progress | None, settings: dict[str, Any]
) -> Samples:
    if isinstance(data, Samples):
        if lacking := [m.name for m in methods if m.features.kind not in data.features]:
            raise SettingsError(f"the samples were extracted without the features of {lacking[0]}")
        return data
    dataset = data if isinstance(data, Dataset) else read_dataset(data)
    _require_two_labels(dataset.name, {item.label for item in dataset.items}, dataset.skipped)
    samples = extract(dataset, [method.features for method in methods], progress, **settings)
    _require_two_labels(dataset.name, set(samples.labels.tolist()), samples.skipped)
    return samples


def _require_two_labels(name: str, labels: set[str], skipped: list[Skipped]) -> None:
    if len(labels) == 1:
        example = f"; {skipped[0].path} {skipped[0].reason}" if skipped else ""
        cause = f"has usable files of one label only ({min(labels)}), and a score needs two"
        raise InputError(name, cause + example)


def _about(plan: Plan) -> dict[str, Any]:
    people = len(set(plan.samples.people) - {""})
    skipped = plan.samples.skipped
    return {"split": plan.split, "people": people, "notes": plan.notes, "skipped": skipped}
