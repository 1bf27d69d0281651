import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import mien
from mien.classify.default import VIEW_OF, shipped_views
from mien.learning.default import train_default
from mien.media.photo import write_photo
from mien.series.events import EventFinder
from mien.workflows.samples import PORTRAITS, paste, portrait, write_sample_photo
from tests.scenes import only, with_lids_down, write_clip

FORMAT_1 = Path(__file__).with_name("format1.mien")
EYES = {"left wink": (1,), "right wink": (0,)}


def shown(name, eyes, turn):
    canvas = np.full((300, 300, 3), 110, np.uint8)
    paste(canvas, with_lids_down(name, *eyes), 150, 150, 300 + 7 * turn, 3 * turn - 6)
    return canvas


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Five photos of each wink, by one person."""
    root = tmp_path_factory.mktemp("winks")
    for label, eyes in EYES.items():
        for turn in range(5):
            write_photo(root / label / f"{turn}.png", shown("hopper", eyes, turn))
    return root


@pytest.fixture(scope="module")
def winks(folder):
    return mien.Classifier.train(folder, name="winks")


def check_winks(classifier, name):
    for label, eyes in EYES.items():
        answer = getattr(only(shown("hopper", eyes, 2.5), classifiers=[classifier]), name)
        assert answer.label == label
        assert answer[label] > 0.8
    for person in PORTRAITS:
        answer = getattr(only(portrait(person), classifiers=classifier), name)
        assert answer.label is None
        assert sum(answer[1:]) < 0.4


def test_five_photos_keep_the_winks_apart_and_other_faces_get_no_label(winks):
    check_winks(winks, "winks")
    assert winks.resting_ == []
    assert winks.counts_ == dict.fromkeys(EYES, 5)


def test_format_1_opens_and_still_knows_its_labels():
    check_winks(FORMAT_1, "format1")


def test_a_saved_one_gives_the_same_numbers_under_its_files_name(winks, tmp_path):
    winks.save(tmp_path / "eyelids.mien")
    loaded, pictures = mien.Classifier.load(tmp_path / "eyelids.mien"), [portrait("hopper")]
    assert (loaded.name, loaded.classes_.tolist()) == ("eyelids", list(EYES))
    assert np.array_equal(loaded.predict_proba(pictures), winks.predict_proba(pictures))


def test_it_is_a_scikit_learn_estimator():
    pictures = [shown("hopper", eyes, turn) for eyes in EYES.values() for turn in range(4)]
    classifier = clone(mien.Classifier("default", name="a").set_params(name="b"))
    assert cross_val_score(classifier, pictures, [7] * 4 + [10] * 4, cv=2).tolist() == [1, 1]
    for labels, message in ((["a", np.nan], "picture 1 has no label"), ("hH", "only in case")):
        with pytest.raises(mien.MienError, match=message):
            classifier.fit(pictures[:2], labels)
    with pytest.raises(ValueError, match="not fitted"):
        classifier.predict(pictures)
    with pytest.raises(mien.MienError, match="picture 1: shows no face"):
        classifier.fit([pictures[0], pictures[0] * 0], ["a", "b"])


def test_numbers_as_labels_are_numbers_when_loaded(tmp_path):
    pictures = [shown("hopper", eyes, 1) for eyes in EYES.values()]
    mien.Classifier().fit(pictures, [10, 2]).save(tmp_path / "a.mien")
    assert mien.Classifier.load(tmp_path / "a.mien").predict(pictures).tolist() == [10, 2]


def test_a_label_at_rest_takes_other_peoples_resting_faces():
    resting = shipped_views()["resting"]
    acted = resting[:5] + 4 * (np.arange(len(VIEW_OF)) % 30 == 4)
    features = np.concatenate([resting[5:7], acted]).astype(np.float32)
    decider = train_default(features, np.array([0] * 2 + [1] * 5), np.arange(7))
    assert (decider(resting[7:])[:, 0] > 0.5).mean() > 0.95


def test_clips_through_the_commands_with_two_classifiers_and_their_events(command, tmp_path, winks):
    for label, eyes in {"01": (), "=shut": (0, 1)}.items():
        (tmp_path / "data" / label).mkdir(parents=True)
        frames = [shown("hopper", eyes, turn / 4) for turn in range(15)]
        write_clip(tmp_path / "data" / label / "a.mp4", frames)
    result = command("train", "data", "-o", "lids.mien")
    assert "10 samples (01 5, =shut 5)" in result.stdout
    winks.save(tmp_path / "winks.mien")
    frames = [shown("hopper", eyes, 2) for eyes in ((), (1,), (0, 1)) for _ in range(12)]
    clip = write_clip(tmp_path / "show.mp4", frames)
    options = "--classifier", "winks.mien", "--classifier", "lids.mien", "--measure", "pose"
    assert command("analyze", clip, "-o", "t.csv", "--events", "e.csv", *options).returncode == 0

    recording = mien.Recording.load(tmp_path / "t.csv")
    table, events = recording.to_pandas(), recording.events()
    assert list(table)[-6:-3] == ["winks", "winks_left wink", "winks_right wink"]
    assert pd.isna(table.winks[6]) and table.winks[18] == "left wink"
    assert (table.lids[6], table.lids[30]) == ("01", "=shut")
    starts = events.groupby("event").start.min().to_dict()
    assert starts["left wink"] == pytest.approx(0.5, abs=0.1)
    assert starts["01"] == 0
    assert len(pd.read_csv(tmp_path / "e.csv")) == len(events)

    analyzer = mien.Analyzer(measure="pose", classifiers=[winks, tmp_path / "lids.mien"])
    finder, streamed = EventFinder(), [faces for _, faces in analyzer.stream(clip)]
    live = [event for faces in streamed for event in finder.update(faces)] + finder.finish()
    assert set(live) == set(events.itertuples(index=False))
    for frame, faces in mien.Analyzer(measure="").stream(clip):
        alone = analyzer.process(frame.image, frame.time)
        assert np.array_equal(alone.winks, streamed[faces.frame].winks)


@pytest.mark.parametrize("name", ["smile", "Yaw", "time", "ids", "crop", "=a", "eye_open"])
def test_a_name_that_is_taken_is_refused_before_training(folder, name):
    with pytest.raises(mien.MienError, match=r"is taken by mien|must start with a letter"):
        mien.Classifier.train(folder, name=name)


def test_columns_that_would_meet_are_refused(winks):
    with pytest.raises(mien.MienError, match="'eye_contact' is taken"):
        mien.Classifier(name="eye").fit([None, None], ["contact", "away"])
    with pytest.raises(mien.MienError, match="taken by the classifier 'winks'"):
        mien.Analyzer(classifiers=[winks, winks])


def test_bad_data_is_skipped_or_named(command, tmp_path):
    (data := tmp_path / "data").mkdir()
    assert "data: holds no" in command("train", "data", "-o", "a.mien").stderr
    write_photo(data / "a" / "1.png", portrait("hopper"))
    with pytest.raises(mien.MienError, match="only the label 'a'"):
        mien.Classifier.train(data)
    write_sample_photo(data / "b" / "two.png")
    with pytest.raises(mien.MienError, match=r"no usable file of 'b': .*two.png shows 2 faces"):
        mien.Classifier.train(data)
    write_photo(data / "b" / "1.png", portrait("collins"))
    write_photo(data / "b" / "none.png", portrait("collins") * 0)
    result = command("train", "data", "-o", "a.mien")
    assert "2 samples (a 1, b 1); skipped 2" in result.stdout
    assert "none.png: shows no face" in result.stderr
    assert "must end in" not in result.stderr
    assert "ends in .mien" in command("train", "data", "-o", "data/a/1.png").stderr


def rewritten(path, **changes):
    arrays = dict(np.load(FORMAT_1))
    arrays["record"] = json.dumps(json.loads(arrays["record"].item()) | changes)
    with path.open("wb") as file:
        np.savez(file, **arrays)


def test_a_damaged_or_newer_file_gets_a_message(tmp_path):
    path, whole = tmp_path / "a.mien", FORMAT_1.read_bytes()
    for content in (b"", b"text", whole[:-99], whole[:9000] + b"spoilt" + whole[9006:]):
        path.write_bytes(content)
        with pytest.raises(mien.MienError, match=r"a.mien: is damaged"):
            mien.Analyzer(classifiers=[path])
    zipfile.ZipFile(path, "w").close()
    with pytest.raises(mien.MienError, match="is damaged"):
        mien.Classifier.load(path)
    for change in ({"format": 2}, {"features": "views-99"}):
        rewritten(path, **change)
        with pytest.raises(mien.MienError, match="needs a newer mien"):
            mien.Classifier.load(path)


@settings(max_examples=15)
@given(st.lists(st.integers(1, 6), min_size=2, max_size=4), st.integers(1, 7), st.integers(0, 99))
def test_any_few_samples_give_probabilities_that_fade_far_away(sizes, people, seed):
    random, labels = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    means = random.normal(0, 0.2, (len(sizes), len(VIEW_OF)))
    features = (means[labels] + random.normal(0, 0.02 * (seed % 2), means[labels].shape)).astype(
        "f"
    )
    decider = train_default(features, labels, np.arange(len(labels)) % people)
    chances = decider(features)
    assert chances.argmax(axis=1).tolist() == labels.tolist()
    assert ((chances.sum(axis=1) > 0.5) & (chances.sum(axis=1) <= 1)).all()
    assert decider(features + 5).sum(axis=1).max() < 0.5
