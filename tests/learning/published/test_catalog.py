"""Every published method, from real faces to probabilities."""

import dataclasses
import subprocess
import sys
from functools import cache

import numpy as np
import pytest

from mien.classify.kinds import DECIDERS, FEATURES
from mien.core.errors import SettingsError
from mien.learning.methods import DEFAULT, METHODS, method_named
from tests.scenes import scene

WITH_TORCH = ("eyes-cnn", "pretrained-cnn")
NAMES = [
    pytest.param(name, marks=[pytest.mark.full] * (name in WITH_TORCH))
    for name in METHODS
    if name != DEFAULT
]
LABELS = np.arange(12) % 2


@pytest.fixture(scope="module")
def described(analyzer):
    """A method and its features of two people, by turns, at six sizes and tilts."""
    batches = [
        analyzer.inspect(scene((name, 320, 180, 300 + 12 * step, 4 * step - 10)), ["signature"])
        for step in range(6)
        for name in ("collins", "hopper")
    ]

    @cache
    def describe(name):
        method = method_named(name)
        return method, np.concatenate([method.features(batch) for batch in batches])

    return describe


def arrays_of(part):
    return {field.name: getattr(part, field.name) for field in dataclasses.fields(part)}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("taught", [2, 3, 4, 8])
def test_a_few_samples_are_enough(described, name, taught):
    method, rows = described(name)
    chances = method.train(rows[:taught], LABELS[:taught], np.arange(taught))(rows[8:])
    assert np.array_equal(chances.argmax(axis=1), LABELS[8:])
    assert chances.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", NAMES)
def test_parts_are_plain_arrays_and_give_the_same_to_the_last_bit(described, name):
    method, rows = described(name)
    decider, again = (method.train(rows[:8], LABELS[:8], np.arange(8)) for _ in range(2))
    assert FEATURES[method.features.kind] is type(method.features)
    for value in (arrays_of(decider) | arrays_of(method.features)).values():
        assert isinstance(value, np.ndarray) and value.dtype.kind in "iuf"
    rebuilt = DECIDERS[again.kind](**{key: value.copy() for key, value in arrays_of(again).items()})
    assert np.array_equal(decider(rows), [rebuilt(row[None])[0] for row in rows])


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("copied", [[0, 1] * 4, [0] * 8])
def test_copies_of_a_photo_still_give_probabilities(described, name, copied):
    method, rows = described(name)
    chances = method.train(rows[copied], LABELS[:8], np.arange(8))(rows)
    assert chances.min() >= 0 and chances.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("name", WITH_TORCH)
def test_without_pytorch_the_message_names_the_extra(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SettingsError, match="`train` extra"):
        method_named(name)


def test_an_unknown_name_gets_the_list():
    with pytest.raises(SettingsError, match="fisherfaces"):
        method_named("fishfaces")


def test_listing_methods_and_kinds_loads_no_trainer():
    code = "import sys, mien.learning.methods, mien.classify.kinds; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sklearn", "torch", "transformers", "onnxruntime"} & set(loaded)
