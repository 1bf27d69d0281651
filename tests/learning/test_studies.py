import pytest

from mien.core.errors import SettingsError
from mien.learning.studies import measure_curves
from mien.learning.study_designs import DESIGNS
from tests.labelled import NEAREST, clips_of, samples_of

LABELS = ("neutral", "anger", "kiss", "squint")


def curves(study, samples, within_bursts=False):
    measured = measure_curves(DESIGNS[study](samples, within_bursts), NEAREST, draws=3)
    return {curve.condition.name: curve for curve in measured}


def test_identity_by_sitting_is_not_fooled_as_a_split_burst_is():
    # At the second sitting each of the two looks much as the other did at the first.
    def looks(label, person, sitting, take):
        return 10 * (person ^ sitting), sitting + 3 * person

    samples = samples_of(clips_of(LABELS, range(2), range(2), frames=10), looks)
    honest, as_published = curves("identity", samples), curves("identity", samples, True)
    assert list(honest) == ["neutral only", "2 expressions (anger, neutral)", "all 4 expressions"]
    for name, curve in honest.items():
        assert curve.points[-1].mean <= 0.5
        assert not curve.condition.apart.optimistic
        assert as_published[name].points[-1].mean == 1
        assert as_published[name].condition.apart.optimistic


def test_a_folder_for_each_person_serves_the_identity_study_only():
    rows = [(person, "", "", f"{person}/{photo}") for person in range(14) for photo in range(3)]
    samples = samples_of(rows, lambda label, *_: label)
    (curve,) = curves("identity", samples).values()
    assert [(point.size, point.mean, point.chance) for point in curve.points] == [
        (size, 1, pytest.approx(1 / size)) for size in (2, 3, 5, 10, 14)
    ]
    assert curve.condition.apart.optimistic
    with pytest.raises(SettingsError, match="does not say who is who"):
        curves("expression", samples)


def test_expressions_that_are_each_persons_own_do_not_carry_over():
    def habit(label, person, *_):
        return person, 100 * ((label == "x") == person)

    measured = curves("expression", samples_of(clips_of("xy", range(2), "12"), habit))
    assert measured["known people"].scores.confusion.tolist() == [[6, 0], [0, 6]]
    assert measured["unseen people"].scores.confusion.tolist() == [[0, 6], [6, 0]]


def test_two_expressions_that_look_alike_cost_one_of_four():
    looks = {"neutral": 0, "anger": 1, "kiss": 2, "squint": 2}
    samples = samples_of(clips_of(LABELS, range(5), "1"), lambda label, *_: looks[label])
    points = curves("classes", samples)["unseen people"].points
    assert [point.size for point in points] == [2, 3, 4]
    assert (points[-1].mean, points[-1].spread) == (0.75, 0)


def test_a_person_with_one_sitting_is_left_out_and_a_note_says_so():
    design = DESIGNS["expression"](
        samples_of(clips_of("xy", "ab", "12") + clips_of("xy", "c", "1")), False
    )
    assert [list(condition.pool) for condition in design.conditions] == [list("ab"), list("abc")]
    assert "leaves out 1 of the 3 people" in design.notes[0]
