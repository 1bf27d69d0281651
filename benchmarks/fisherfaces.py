"""Fisherfaces beside OpenCV's, on the same crops of KDEF and five folds of unseen people."""

import time
from collections.abc import Callable

import cv2
import numpy as np
from sklearn.model_selection import GroupKFold

from mien.learning.datasets import read_dataset
from mien.learning.extraction import extract
from mien.learning.methods import method_named
from training.datasets import parser

Predictor = Callable[[np.ndarray], np.ndarray]


def train_mien(faces: np.ndarray, labels: np.ndarray, people: np.ndarray) -> Predictor:
    decider = method_named("fisherfaces").train(faces, labels, people)
    return lambda unseen: decider(unseen).argmax(axis=1)


def train_opencv(faces: np.ndarray, labels: np.ndarray, people: np.ndarray) -> Predictor:
    recognizer = cv2.face.FisherFaceRecognizer.create()
    recognizer.train(list(faces), labels.astype(np.int32))
    return lambda unseen: np.array([recognizer.predict(face)[0] for face in unseen])


def main() -> None:
    dataset = read_dataset(parser(__doc__).parse_args().data / "kdef" / "labels.csv")
    features = method_named("fisherfaces").features
    samples = extract(dataset, [features])
    faces, people = samples.features[features.kind], samples.groups
    labels = np.unique(samples.labels, return_inverse=True)[1]
    for name, train in {"mien": train_mien, "cv2.face": train_opencv}.items():
        began, right = time.perf_counter(), 0
        for taught, tested in GroupKFold(5).split(faces, labels, people):
            predict = train(faces[taught], labels[taught], people[taught])
            right += (predict(faces[tested]) == labels[tested]).sum()
        seconds = time.perf_counter() - began
        print(f"{name}: {right / len(labels):.1%} of {len(labels)} photos, in {seconds:.1f} s")


if __name__ == "__main__":
    main()
