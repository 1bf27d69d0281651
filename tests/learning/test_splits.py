import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mien.core.errors import SettingsError
from mien.learning.draws import Apart, divisible, draw_fold
from mien.learning.splits import KNOWN, NO_PEOPLE, ONE_SITTING, SPLITS, UNSEEN, plan_folds
from tests.labelled import clips_of, samples_of

ROWS = st.lists(
    st.tuples(
        st.sampled_from("xyz"),
        st.sampled_from(["ada", "bo", "cy", "di", "ed", ""]),
        st.sampled_from("12"),
        st.integers(0, 60),
    ),
    min_size=8,
    max_size=40,
)


def shared(column, fold):
    return set(column[fold.train]) & set(column[fold.test])


@given(ROWS, st.sampled_from([None, *SPLITS]), st.integers(2, 6))
def test_no_fold_leaks_a_take_or_an_unseen_person_and_each_sample_is_tested_once(rows, split, most):
    try:
        plan = plan_folds(samples_of(rows), split, most)
    except SettingsError:
        assume(False)
    tested = np.concatenate([fold.test for fold in plan.folds])
    assert sorted(tested) == list(range(len(plan.samples)))
    assert 2 <= len(plan.folds) <= most
    for fold in plan.folds:
        assert not shared(plan.samples.takes, fold)
        if plan.split == UNSEEN:
            assert not shared(plan.samples.people, fold)
            assert all(plan.samples.people)


@given(ROWS, st.sampled_from([Apart.PEOPLE, Apart.SITTINGS, Apart.TAKES]))
def test_no_draw_of_a_study_leaks_what_it_keeps_apart(rows, apart):
    samples = samples_of([(*row[:3], f"{row[1]}{row[3]}") for row in rows if row[1]] or rows)
    samples = samples if apart is Apart.PEOPLE else divisible(samples, apart)
    assume(len(set(samples.people)) > 1)
    fold = draw_fold(samples, apart, np.random.default_rng(0))
    assert not shared(samples.takes, fold)
    everyone = set(samples.people)
    assert shared(samples.people, fold) == (set() if apart is Apart.PEOPLE else everyone)
    if apart is Apart.SITTINGS:
        assert not shared(np.char.add(samples.people, samples.sittings), fold)


def test_a_split_within_bursts_holds_out_three_in_ten_of_each():
    samples = samples_of(clips_of("xyz", "ab", "1", frames=20))
    fold = draw_fold(samples, Apart.NOTHING, np.random.default_rng(0))
    assert np.unique(samples.takes[fold.test], return_counts=True)[1].tolist() == [6] * 6


def test_the_split_follows_what_the_data_knows():
    def planned(rows):
        plan = plan_folds(samples_of(rows), folds=2)
        return plan.split, plan.notes

    assert planned(clips_of("xy", "abc", "12")) == (UNSEEN, [])
    assert planned([("xy"[n % 2], "", "", n) for n in range(8)]) == (
        KNOWN,
        [NO_PEOPLE, ONE_SITTING],
    )
    assert planned([(who, who, day, who + day) for who in "abc" for day in "12"]) == (KNOWN, [])


def test_known_peoples_photos_of_one_sitting_stay_together():
    rows = [(*row[:3], photo) for photo, row in enumerate(clips_of("xy", "ab", "123", frames=4))]
    plan = plan_folds(samples_of(rows), KNOWN)
    bursts = np.array(["".join(row[:3]) for row in rows])
    assert [shared(bursts, fold) for fold in plan.folds] == [set()] * 5


def test_few_people_get_fewer_folds_and_nameless_samples_are_left_out():
    plan = plan_folds(samples_of([*clips_of("xy", "abc", "1"), ("x", "", "", "who.jpg")]))
    assert plan.notes == ["The data is enough for 3 folds, not 5."]
    assert [skipped.path for skipped in plan.samples.skipped] == ["who.jpg"]


@pytest.mark.parametrize(
    ("rows", "split", "message"),
    [
        (clips_of("xy", [""], "12"), UNSEEN, "does not say who is who"),
        (clips_of("xy", "a", "12"), UNSEEN, "one person only"),
        ([(who, who, "", n) for n, who in enumerate("aabb")], UNSEEN, "each label is one person's"),
        (clips_of("xy", "a", "1", frames=30), None, "more than one recording.* x, y"),
        (clips_of("xy", "ab", "1"), "random", "split must be"),
    ],
)
def test_a_split_that_cannot_be_made_gets_its_cause(rows, split, message):
    with pytest.raises(SettingsError, match=message):
        plan_folds(samples_of(rows), split)
