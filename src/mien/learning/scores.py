"""Sum up a set of answers."""

import warnings
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from mien.learning.trial import Answers


class ClassScores(NamedTuple):
    """`recall` is None for a label that was never tested, `precision` for one never answered."""

    n: int
    recall: float | None
    precision: float | None


@dataclass(frozen=True)
class Scores:
    """`confusion` counts samples: a row for each true label, a column for each answer.

    `unlabelled` is the share of the samples that would get no label in use. They are scored by
    their likeliest label all the same.
    """

    n: int
    accuracy: float
    balanced_accuracy: float
    mcc: float
    unlabelled: float
    labels: list[str]
    confusion: np.ndarray
    classes: dict[str, ClassScores]

    @classmethod
    def of(cls, answers: Answers, **others: object) -> Self:
        """`others` are a subclass's fields."""
        from sklearn import metrics

        pair = answers.truth, answers.likeliest
        labels = np.union1d(*pair)
        with warnings.catch_warnings():
            # scikit-learn remarks on few samples for a label, which the counts show too.
            warnings.simplefilter("ignore", UserWarning)
            precision, recall, _, counts = metrics.precision_recall_fscore_support(
                *pair, labels=labels, zero_division=np.nan
            )
            balanced = metrics.balanced_accuracy_score(*pair)
            mcc = metrics.matthews_corrcoef(*pair)
            confusion = metrics.confusion_matrix(*pair, labels=labels)
        rows = zip(labels.tolist(), counts, recall, precision, strict=True)
        return cls(
            n=len(answers.truth),
            accuracy=answers.accuracy,
            balanced_accuracy=float(balanced),
            mcc=float(mcc),
            unlabelled=float(answers.unlabelled.mean()),
            labels=labels.tolist(),
            confusion=confusion,
            classes={name: ClassScores(int(n), _known(r), _known(p)) for name, n, r, p in rows},
            **others,
        )


def _known(share: float) -> float | None:
    return None if np.isnan(share) else float(share)
