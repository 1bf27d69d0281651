"""The studies' 70:30 splits, drawn at random."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from mien.core.errors import SettingsError
from mien.learning.samples import Samples
from mien.learning.splits import Fold, linked

_TEST_SHARE = 0.3


class Apart(Enum):
    """What stays whole, on one side of a split."""

    PEOPLE = "people"
    SITTINGS = "sittings"
    TAKES = "takes"
    NOTHING = "nothing"

    @property
    def optimistic(self) -> bool:
        """Whether faces from one sitting can be both taught and tested."""
        return self in (Apart.TAKES, Apart.NOTHING)


def strictest_for_known_people(samples: Samples) -> Apart:
    """Sittings, if at least half of the people have several, and otherwise takes."""
    people = len(set(samples.people))
    by_sitting = len(set(divisible(samples, Apart.SITTINGS).people))
    return Apart.SITTINGS if by_sitting >= max(2, people / 2) else Apart.TAKES


def divisible(samples: Samples, apart: Apart) -> Samples:
    """The samples of the people who have something for each side of a split."""
    if apart is Apart.SITTINGS:
        samples = samples[samples.sittings != ""]
    keep = np.zeros(len(samples), bool)
    for rows in _rows_of_each_person(samples):
        keep[rows] = len(set(_units(samples, rows, apart))) > 1
    return samples[keep]


def draw_fold(samples: Samples, apart: Apart, random: np.random.Generator) -> Fold:
    """Hold out 30% of the people, or else of what each person has. See `divisible`."""
    from sklearn.model_selection import GroupShuffleSplit

    tested = np.zeros(len(samples), bool)
    for rows in _portions(samples, apart):
        units = _units(samples, rows, apart)
        if len(set(units)) < 2:
            cause = f"one recording is listed under several people, such as {samples.people[0]}"
            raise SettingsError(f"cannot hold people out, since {cause}")
        splitter = GroupShuffleSplit(1, test_size=_TEST_SHARE, random_state=random.integers(2**31))
        _, test = next(splitter.split(rows, groups=units))
        tested[rows[test]] = True
    return Fold(np.flatnonzero(~tested), np.flatnonzero(tested))


def _portions(samples: Samples, apart: Apart) -> Iterator[np.ndarray]:
    """The sets of rows that are each split 70:30."""
    if apart is Apart.PEOPLE:
        yield np.arange(len(samples))
        return
    for rows in _rows_of_each_person(samples):
        if apart is Apart.SITTINGS:
            yield rows
            continue
        # As in the paper, each of a person's labels is on both sides, if it has enough for both.
        units = _units(samples, rows, apart)
        bursts = linked(samples.labels[rows], units)
        for burst in np.unique(bursts):
            if len(set(units[bursts == burst])) < 2:
                bursts[bursts == burst] = -1
        for burst in np.unique(bursts):
            if len(set(units[bursts == burst])) > 1:
                yield rows[bursts == burst]


def _rows_of_each_person(samples: Samples) -> list[np.ndarray]:
    return [np.flatnonzero(samples.people == person) for person in np.unique(samples.people)]


def _units(samples: Samples, rows: np.ndarray, apart: Apart) -> np.ndarray:
    if apart is Apart.NOTHING:
        return rows
    if apart is Apart.TAKES:
        return samples.takes[rows]
    whole = samples.people if apart is Apart.PEOPLE else samples.sittings
    return linked(whole[rows], samples.takes[rows])
