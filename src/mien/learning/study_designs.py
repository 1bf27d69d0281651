"""The three signature studies of Neiva, Nuevo and Rozado, fitted to the data at hand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mien.core.errors import SettingsError
from mien.learning.draws import Apart, divisible, strictest_for_known_people
from mien.learning.samples import Samples
from mien.learning.splits import labels_are_people, why_no_unseen_people, with_known_people

# The paper's six shapes, under the names that data sets give them.
_SIX_SHAPES = (
    *("neutral", "open mouth", "smile", "smiling", "joy", "happy", "happiness"),
    *("raised eyebrows", "surprise", "surprised", "anger", "angry"),
)
_STEPS = (2, 3, 5, 10, 20, 35, 50, 100, 200, 500)
_EVERY_STEP_UP_TO = 12


@dataclass(frozen=True)
class Condition:
    """What one curve is measured on. `asks` says what is to be recognised."""

    name: str
    samples: Samples
    apart: Apart
    grows: Literal["people", "labels"] = "people"
    asks: Literal["people", "labels"] = "labels"

    @property
    def pool(self) -> np.ndarray:
        """The people or the labels that are drawn from."""
        return np.unique(getattr(self.samples, self.grows))

    @property
    def sizes(self) -> list[int]:
        """How many of the pool are drawn, at each point of the curve."""
        most = len(self.pool)
        steps = range(2, most) if most <= _EVERY_STEP_UP_TO else _STEPS
        return [*(step for step in steps if step < most), most]


@dataclass(frozen=True)
class Design:
    """`samples` are all that the conditions choose from, and `notes` say what limits the result."""

    samples: Samples
    conditions: list[Condition]
    notes: list[str]


def _identity(samples: Samples, within_bursts: bool) -> Design:
    notes = []
    if not any(samples.people):
        samples = replace(samples, people=samples.labels)
        notes.append("The data names no people, so each label is taken to be a person.")
    samples = with_known_people(samples)
    apart = Apart.NOTHING if within_bursts else strictest_for_known_people(samples)
    conditions = []
    for name, labels in _shape_sets(samples).items():
        chosen = divisible(samples[np.isin(samples.labels, labels)], apart)
        if len(set(chosen.people)) > 1:
            conditions.append(Condition(name, chosen, apart, asks="people"))
        notes += _left_out(name, samples, chosen, apart)
    if not conditions:
        raise SettingsError(
            "the identity study needs two people or more, each with two photos or clips; "
            "--within-bursts parts the frames of a single clip"
        )
    return Design(samples, conditions, notes)


def _shape_sets(samples: Samples) -> dict[str, list[str]]:
    labels = np.unique(samples.labels).tolist()
    if len(labels) == 1 or labels_are_people(samples):
        return {"all samples": labels}
    plain = {label: label.lower().replace("_", " ").replace("-", " ") for label in labels}
    neutral = [label for label in labels if plain[label] == "neutral"] or labels[:1]
    some = [label for label in labels if plain[label] in _SIX_SHAPES]
    if not 1 < len(some) < len(labels):
        some = list(dict.fromkeys(neutral + labels))[: (len(labels) + 1) // 2]
    sets = {f"{neutral[0]} only": neutral}
    if len(some) > 1:
        sets[f"{len(some)} expressions ({', '.join(some)})"] = some
    return sets | {f"all {len(labels)} expressions": labels}


def _expression(samples: Samples, within_bursts: bool) -> Design:
    samples = _of_several_people(samples)
    apart = Apart.NOTHING if within_bursts else strictest_for_known_people(samples)
    known = divisible(samples, apart)
    conditions = [Condition("unseen people", samples, Apart.PEOPLE)]
    if len(set(known.people)) > 1:
        conditions.insert(0, Condition("known people", known, apart))
    return Design(samples, conditions, _left_out("known people", samples, known, apart))


def _classes(samples: Samples, within_bursts: bool) -> Design:
    if within_bursts:
        raise SettingsError("the classes study tests on unseen people, so it parts no bursts")
    samples = _of_several_people(samples)
    labels = np.unique(samples.labels).tolist()
    lonely = [one for one in labels if len(set(samples.people[samples.labels == one])) < 2]
    if len(labels) - len(lonely) < 2:
        raise SettingsError("the classes study needs two labels that several people show")
    notes = [f"Left out, since one person alone shows them: {', '.join(lonely)}."] if lonely else []
    shared = samples[~np.isin(samples.labels, lonely)]
    return Design(samples, [Condition("unseen people", shared, Apart.PEOPLE, "labels")], notes)


def _of_several_people(samples: Samples) -> Samples:
    if obstacle := why_no_unseen_people(samples):
        raise SettingsError(f"this study tests on unseen people, but {obstacle}")
    samples = with_known_people(samples)
    if len(set(samples.labels)) < 2:
        raise SettingsError(f"this study needs two labels, and there is only {samples.labels[0]}")
    return samples


def _left_out(name: str, everyone: Samples, kept: Samples, apart: Apart) -> list[str]:
    people, left = len(set(everyone.people)), len(set(kept.people))
    unit = {Apart.SITTINGS: "sittings", Apart.TAKES: "photos or clips"}.get(apart, "samples")
    note = (
        f"“{name}” leaves out {people - left} of the {people} people, who lack two {unit} for it."
    )
    return [note] if left < people else []


DESIGNS: dict[str, Callable[[Samples, bool], Design]] = {
    "identity": _identity,
    "expression": _expression,
    "classes": _classes,
}
