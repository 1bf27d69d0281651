"""Each decider gives the answers of the estimator that it was made from."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.linalg import subspace_angles
from sklearn.linear_model import LogisticRegression

from mien.classify.pixel_features import PATTERN_FACE_SIZE, pattern_counts
from mien.learning.published.head import fit_head
from mien.learning.published.neighbours import fit_eigenfaces, fit_fisherfaces, fit_patterns
from mien.learning.published.sharpness import calibrated, trial_split
from mien.learning.published.svm import fit_svm, svm_for


def clouds(labels, each, apart, size=12):
    """Rows and labels to teach, in no order, then as many to test."""
    random = np.random.default_rng(7)
    names = np.concatenate([random.permutation(labels * each) % labels for _ in range(2)])
    rows = apart * random.normal(size=(labels, size))[names] + random.normal(
        size=(len(names), size)
    )
    half = len(names) // 2
    return rows[:half], names[:half], rows[half:], names[half:]


def pictures(labels, each, apart, side):
    taught, names, tested, truth = clouds(labels, each, apart, side**2)
    taught, tested = ((128 + 25 * r).clip(0, 255).astype(np.uint8) for r in (taught, tested))
    return taught, names.astype(np.int32), tested, truth


def answers(recognizer, rows):
    return np.array([recognizer.predict(row)[0] for row in rows])


@pytest.mark.parametrize("labels", [2, 3, 20])
def test_the_svm_votes_as_scikit_learn_does_even_in_ties(labels):
    taught, names, tested, _ = clouds(labels, 25, 0.3)
    decider, svm = fit_svm(taught, names), svm_for(taught).fit(taught, names)
    margins = np.array([decider.margins(row) for row in tested])
    expected = svm.decision_function(tested)
    assert np.allclose(margins, -expected[:, None] if labels == 2 else expected, atol=1e-4)
    assert np.array_equal(decider(tested).argmax(axis=1), svm.predict(tested))


@pytest.mark.parametrize("labels", [2, 5])
def test_the_head_is_a_logistic_regression(labels):
    taught, names, tested, _ = clouds(labels, 30, 0.5)
    mean, spread = taught.mean(axis=0), np.sqrt(taught.var(axis=0).sum())
    regression = LogisticRegression(C=100).fit((taught - mean) / spread, names)
    expected = regression.predict_proba((tested - mean) / spread)
    assert np.allclose(fit_head(7 * taught + 3, names)(7 * tested + 3), expected, atol=1e-3)


def test_eigenfaces_agree_with_opencv():
    taught, names, tested, _ = pictures(4, 10, 0.15, 16)
    recognizer = cv2.face.EigenFaceRecognizer.create(len(taught) - 1)
    recognizer.train(list(taught), names)
    assert np.array_equal(
        fit_eigenfaces(taught, names)(tested).argmax(axis=1), answers(recognizer, tested)
    )


@pytest.mark.parametrize("labels", [2, 4])
def test_fisherfaces_with_all_components_are_opencvs(labels):
    taught, names, tested, _ = pictures(labels, 20, 0.3, 16)
    recognizer = cv2.face.FisherFaceRecognizer.create()
    recognizer.train(list(taught), names)
    decider = fit_fisherfaces(taught, names, components=len(taught) - labels)
    theirs = recognizer.getEigenVectors()
    assert subspace_angles(decider.axes.T, theirs).max() < 0.01
    # The two give each axis another length. At OpenCV's lengths, the answers are OpenCV's.
    stretch = np.linalg.norm(theirs, axis=0) / np.linalg.norm(decider.axes, axis=1)
    alike = replace(decider, axes=decider.axes * stretch[:, None], taught=decider.taught * stretch)
    assert np.array_equal(alike(tested).argmax(axis=1), answers(recognizer, tested))


def test_binary_patterns_agree_with_opencv():
    taught, names, tested, _ = pictures(4, 5, 0.2, PATTERN_FACE_SIZE)
    taught, tested = (rows.reshape(len(rows), PATTERN_FACE_SIZE, -1) for rows in (taught, tested))
    recognizer = cv2.face.LBPHFaceRecognizer.create()
    recognizer.train(list(taught), names)
    decider = fit_patterns(np.array(list(map(pattern_counts, taught))), names)
    scores = np.array([decider.scores(pattern_counts(face)) for face in tested])
    labels, distances = zip(*map(recognizer.predict, tested), strict=True)
    assert tuple(scores.argmax(axis=1)) == labels
    # OpenCV doubles the distance, and takes it between shares of a cell's 144 pixels.
    assert 2 * np.exp(-scores.max(axis=1)) / 144 == pytest.approx(distances, rel=1e-4)


@pytest.mark.parametrize("fit", [fit_svm, fit_fisherfaces, fit_eigenfaces, fit_head])
@pytest.mark.parametrize("apart", [0.1, 0.5, 2])
def test_an_estimator_is_about_as_sure_as_it_is_right(fit, apart):
    taught, names, tested, truth = clouds(4, 100, apart, size=24)
    chances = calibrated(fit)(taught, names, np.arange(len(names)))(tested)
    accuracy = (chances.argmax(axis=1) == truth).mean()
    assert chances.max(axis=1).mean() == pytest.approx(accuracy, abs=0.12)


def test_many_people_as_labels_are_told_apart_with_confidence():
    taught, names, tested, _ = clouds(30, 10, 2)
    assert calibrated(fit_svm)(taught, names, names)(tested).max(axis=1).mean() > 0.8


def test_the_trial_teaches_every_label_and_parts_no_group():
    groups = np.arange(120) // 6
    for rare in range(20):
        labels = np.arange(120) % 3
        labels[6 * rare] = 3
        taught, tested = trial_split(labels, groups)
        assert len(tested) and set(labels[taught]) == {0, 1, 2, 3}
        assert not set(groups[taught]) & set(groups[tested])
