import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC, SVR

from mien.core.errors import SettingsError
from mien.learning.evaluation import compare, evaluate
from mien.learning.method import Method
from tests.labelled import NEAREST, Given, clips_of, samples_of


def test_the_scores_are_those_worked_out_by_hand():
    def obey(features):
        answer, sureness = features.T
        return np.eye(2)[answer.astype(int)] * sureness[:, None]

    obedient = Method("obedient", Given(), lambda *_: obey)
    answers = [("x", 0, 1)] * 5 + [("x", 1, 1), ("y", 1, 0.4), ("y", 0, 0.4)]
    rows = [(label, "", "", take) for take, (label, *_) in enumerate(answers)]
    result = evaluate(samples_of(rows, lambda *row: answers[row[3]][1:]), obedient, folds=2)
    assert result.confusion.tolist() == [[5, 1], [1, 1]]
    assert (result.n, result.accuracy, result.unlabelled) == (8, 0.75, 0.25)
    assert result.balanced_accuracy == pytest.approx((5 / 6 + 1 / 2) / 2)
    assert result.mcc == pytest.approx(1 / 3)
    assert result.classes["y"] == (2, 0.5, 0.5)


def test_what_only_works_for_known_people_fails_on_unseen_ones():
    # Each person's x is nearest to a neighbour's y, and their y to a neighbour's x.
    def habit(label, person, *_):
        return person, 100 * ((label == "x") == person % 2)

    samples = samples_of(clips_of("xy", range(2), "123456"), habit)
    assert evaluate(samples, NEAREST).accuracy == 0
    assert evaluate(samples, NEAREST, split="known-people").accuracy == 1


def test_a_label_of_one_person_is_never_answered_and_a_note_says_why():
    rows = [("a", 0, "", "rare"), *clips_of("xy", range(4), "1")]
    result = evaluate(samples_of(rows, lambda label, *_: ord(label)), NEAREST, folds=4)
    assert [scores.recall for scores in result.classes.values()] == [0, 1, 1]
    assert result.notes == ["With one person only, never taught when tested: a."]


def test_methods_get_the_same_folds_and_a_run_repeats():
    random = np.random.default_rng(0)
    noise = samples_of(clips_of("xyz", range(9), "12"), lambda *_: random.random(3))
    first, second = compare(noise, [NEAREST, NEAREST])
    assert first.to_dict() == second.to_dict()
    forests = (evaluate(noise, NEAREST, RandomForestClassifier(3)).to_dict() for _ in range(2))
    assert next(forests) == next(forests)


def test_an_own_estimator_needs_no_probabilities_but_must_classify():
    samples = samples_of(clips_of("xyz", range(5), "1"), lambda label, *_: ord(label))
    assert evaluate(samples, NEAREST, SVC()).accuracy == 1
    with pytest.raises(SettingsError, match="scikit-learn classifier"):
        evaluate(samples, NEAREST, SVR())
