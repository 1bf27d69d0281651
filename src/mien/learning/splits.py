"""Part samples into folds, so that nothing is tested on what it was taught with."""

import warnings
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mien.core.errors import SettingsError
from mien.learning.samples import Samples, Skipped

UNSEEN, KNOWN = SPLITS = ("unseen-people", "known-people")
NO_PEOPLE = (
    "The data does not say who is who, so people cannot be told apart. Unless the labels are the "
    "people, one person may be both taught and tested, and new people will score lower."
)
ONE_SITTING = (
    "Photos of one sitting may be both taught and tested, so the scores are optimistic for "
    "another day, light or camera."
)
HOW_TO_NAME_PEOPLE = "use folders LABEL/PERSON/FILE, or a CSV with a person column"


class Fold(NamedTuple):
    """The numbers of the rows to train on, and of those to test."""

    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True)
class Plan:
    """Each of `samples` is tested in one of `folds`. `notes` say what limits the result."""

    split: str
    samples: Samples
    folds: list[Fold]
    notes: list[str]


def split_named(name: str | None) -> str | None:
    """The split as `SPLITS` spells it."""
    split = name and name.strip().lower().replace("_", "-")
    if split is not None and split not in SPLITS:
        raise SettingsError(f"split must be {UNSEEN} or {KNOWN}, not {name!r}")
    return split


def plan_folds(samples: Samples, split: str | None = None, folds: int = 5, seed: int = 0) -> Plan:
    """With no `split`, people are held out if the data allows it and mostly names them."""
    obstacle = why_no_unseen_people(samples)
    named = np.mean(samples.people != "") >= 0.5
    split = split_named(split) or (UNSEEN if named and not obstacle else KNOWN)
    if split == UNSEEN:
        if obstacle:
            raise SettingsError(f"cannot test on unseen people: {obstacle}")
        samples = with_known_people(samples)
        groups, unit, notes = linked(samples.people, samples.takes), "person", []
    else:
        groups, unit, notes = _recordings(samples), "recording", _cautions(samples, named)

    labels = np.unique(samples.labels).tolist()
    lonely = [label for label in labels if len(set(groups[samples.labels == label])) < 2]
    if len(labels) - len(lonely) < 2:
        raise SettingsError(
            f"too few samples to test on: two labels must each come from more than one {unit}, "
            f"one to teach and one to test, and there is only one for {_some(lonely or labels)}"
        )
    if lonely:
        notes.append(f"With one {unit} only, never taught when tested: {_some(lonely)}.")
    made = _stratified(samples.labels, groups, folds, seed)
    if len(made) < folds:
        notes.append(f"The data is enough for {len(made)} folds, not {folds}.")
    return Plan(split, samples, made, notes)


def why_no_unseen_people(samples: Samples) -> str | None:
    """What keeps these samples from being tested on people who were held out, if anything."""
    people = set(samples.people) - {""}
    if not people:
        return f"the data does not say who is who; {HOW_TO_NAME_PEOPLE}"
    if len(people) == 1:
        return "the data shows one person only"
    if labels_are_people(samples):
        return "each label is one person's, so holding a person out leaves the label untaught"
    return None


def labels_are_people(samples: Samples) -> bool:
    """Whether people are known, and no label is shown by two of them."""
    known = samples.people != ""
    pairs = set(zip(samples.labels[known], samples.people[known], strict=True))
    return bool(pairs) and len(pairs) == len(set(samples.labels[known]))


def with_known_people(samples: Samples) -> Samples:
    """Without the samples that have no person, since they could be anyone's."""
    known = samples[samples.people != ""]
    reason = "has no person, so it could show someone who is tested"
    nameless = dict.fromkeys(samples.paths[samples.people == ""].tolist())
    skipped = [*samples.skipped, *(Skipped(path, reason) for path in nameless)]
    return replace(known, skipped=skipped)


def linked(*columns: np.ndarray) -> np.ndarray:
    """A group's number for each row. Rows that agree in any one column are in one group."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = len(columns[0])
    firsts = []
    for column in columns:
        _, first, inverse = np.unique(column, return_index=True, return_inverse=True)
        firsts.append(first[inverse])
    edges = np.tile(np.arange(count), len(columns)), np.concatenate(firsts)
    graph = coo_array((np.ones(len(edges[0])), edges), shape=(count, count))
    return connected_components(graph, directed=False)[1]


def _recordings(samples: Samples) -> np.ndarray:
    """Takes, joined into whole sittings where a person shows a label in several."""
    whole = _in_several_sittings(samples)
    bursts = _numbered(samples.people, samples.labels, samples.sittings)
    return linked(samples.takes, np.where(whole, bursts, -1 - np.arange(len(samples))))


def _in_several_sittings(samples: Samples) -> np.ndarray:
    cells = _numbered(samples.people, samples.labels)
    _, first = np.unique(_numbered(cells, samples.sittings), return_index=True)
    return np.bincount(cells[first])[cells] > 1


def _numbered(*columns: np.ndarray) -> np.ndarray:
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


def _cautions(samples: Samples, named: bool | np.bool_) -> list[str]:
    notes = [] if named else [NO_PEOPLE]
    if named and len(set(samples.people) - {""}) == 1:
        notes.append("The data shows one person, so the scores say nothing about other people.")
    return notes if _in_several_sittings(samples).mean() > 0.99 else [*notes, ONE_SITTING]


def _stratified(labels: np.ndarray, groups: np.ndarray, most: int, seed: int) -> list[Fold]:
    from sklearn.model_selection import StratifiedGroupKFold

    commonest = int(np.unique(labels, return_counts=True)[1].max())
    count = min(most, len(set(groups)), commonest)
    splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        # Scores are pooled over the folds, so a fold may well lack a label.
        warnings.filterwarnings("ignore", "The least populated class|The number of unique classes")
        return [Fold(*rows) for rows in splitter.split(labels, labels, groups) if len(rows[1])]


def _some(labels: list[str]) -> str:
    return ", ".join(labels[:5]) + (f" and {len(labels) - 5} more" if len(labels) > 5 else "")
