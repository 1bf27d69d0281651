from itertools import groupby

import numpy as np
import pytest

import mien
from mien.identity.embedder import Embedder
from mien.identity.recogniser import PERSON, PERSON_DISTANCE, Recogniser
from mien.workflows.samples import portrait
from tests.scenes import follow, scene, write_clip


@pytest.fixture
def gallery():
    gallery = mien.Gallery()
    gallery.enroll("Eileen", portrait("collins"))
    return gallery


def runs(values):
    return [value for value, _ in groupby(values)]


def visits():
    """Collins, then Hopper, then Collins again in another place; at 5 frames a second."""
    people = (
        [("collins", 130, 180, 220)],
        [],
        [("hopper", 320, 180, 220)],
        [],
        [("collins", 520, 150, 260, 9)],
    )
    return [scene(*shown) for shown in people for _ in range(4 if shown else 16)]


def test_someone_who_returns_gets_their_id_back_only_if_asked():
    def ids(**settings):
        return runs(face.id for faces in follow(visits(), 5, **settings) for face in faces)

    assert ids(measure="") == [0, 1, 2]
    assert ids(measure="", reidentify=True) == [0, 1, 0]


def test_names_in_a_file_match_those_frame_by_frame(gallery, tmp_path):
    clip = write_clip(tmp_path / "a.mp4", visits(), np.arange(44) / 5)
    table = mien.analyze_video(clip, gallery=gallery).to_pandas().dropna(subset="face")
    assert runs(zip(table.face, table.person.fillna(""), strict=True)) == [
        (0, "Eileen"),
        (1, ""),
        (0, "Eileen"),
    ]
    frames = [frame.image for frame, _ in mien.Analyzer(measure="").stream(clip)]
    apart = [face.person_distance for faces in follow(frames, 5, gallery=gallery) for face in faces]
    assert apart == table.person_distance.tolist()


def test_a_track_is_embedded_now_and_then_and_forgetting_acts_at_once(gallery, monkeypatch):
    calls, plain = [], Embedder.__call__
    analyzer, image = mien.Analyzer(gallery=gallery, measure=""), scene(("collins", 300, 180, 220))
    monkeypatch.setattr(Embedder, "__call__", lambda *given: calls.append(1) or plain(*given))
    assert {analyzer.process(image, index / 25)[0].person for index in range(100)} == {"Eileen"}
    assert len(calls) == 4
    gallery.forget("Eileen")
    assert analyzer.process(image, 4)[0].person is None


def test_a_track_that_jumps_to_a_stranger_loses_its_name_at_once_and_then_its_id(gallery, analyzer):
    fields = {field.name: field for field in (PERSON, PERSON_DISTANCE)}
    recognise, seen = Recogniser(gallery.embedder, gallery, fields, lasting=True), []
    photos = [(portrait(name), analyzer.process(portrait(name))) for name in ("collins", "hopper")]
    for index in range(60):  # As from a tracker that takes both for face 0.
        image, faces = photos[20 <= index < 40]
        (face,) = recognise(mien.core.frame.Frame(image, index / 25), faces)
        assert not (face.person and 20 <= index < 40)
        seen.append((face.id, face.person))
    assert runs(seen) == [(0, "Eileen"), (0, None), (1, None), (0, "Eileen")]
