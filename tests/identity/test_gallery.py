import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mien
from mien.identity.roster import Roster
from mien.learning.likeness import compare
from mien.media.photo import write_photo
from mien.models.catalog import MODELS
from mien.models.onnx_graph import OnnxGraph
from mien.workflows.samples import PORTRAITS, portrait, write_sample_photo
from tests.scenes import only, scene, write_clip

FORMAT_1 = Path(__file__).with_name("format1.gallery")
BOTH = scene(("collins", 160, 180, 250, 10), ("hopper", 480, 180, 230, -8))


@pytest.fixture
def photos(tmp_path):
    for name in PORTRAITS:
        write_photo(tmp_path / "people" / name / "a.png", portrait(name))
    return [f"people/{name}/a.png" for name in PORTRAITS]


def named(gallery, image=BOTH, **settings):
    return mien.analyze_image(image, gallery=gallery, **settings).person.tolist()


def test_an_enrolled_person_is_named_once_and_a_stranger_is_not():
    gallery = mien.Gallery()
    assert named(gallery) == [None, None]
    gallery.enroll("Grace", portrait("hopper"))
    stranger, grace = mien.analyze_image(BOTH, gallery=gallery)
    assert (stranger.person, grace.person) == (None, "Grace")
    assert grace.person_distance < 0.2 < 0.8 < stranger.person_distance
    twice = scene(("hopper", 160, 180, 160, 15), ("hopper", 480, 180, 300))
    assert named(gallery, twice) == [None, "Grace"]


def test_format_1_opens_and_names_its_people():
    assert named(FORMAT_1) == ["Eileen", "Grâce 호퍼"]


def test_nothing_is_embedded_unless_asked_for():
    assert not {"person", "embedding"} & set(mien.analyze_image(BOTH).fields)
    assert "embedding" not in mien.analyze_image(BOTH, gallery=FORMAT_1).fields
    first, second = mien.analyze_image(BOTH, embeddings=True).embedding
    assert first @ second < 0.3
    assert first @ only(portrait("collins"), embeddings=True).embedding > 0.8


def test_enrol_analyze_and_forget_through_the_commands(command, tmp_path, photos):
    path, write = tmp_path / "g", ("--gallery", "g")
    assert command("enroll", "=Eileen", photos[0], *write).returncode == 0
    result = command("enroll", "--from", "people", *write)
    assert result.returncode == 1
    assert "already enrolled as '=Eileen'" in result.stderr
    assert path.stat().st_mode & 0o777 == 0o600

    write_photo(tmp_path / "both.png", BOTH)
    assert (
        command("analyze", "both.png", "-o", "t.csv", *write, "--render", "m.png").returncode == 0
    )
    assert pd.read_csv(tmp_path / "t.csv").person.tolist() == ["'=Eileen", "hopper"]
    assert mien.Recording.load(tmp_path / "t.csv").to_pandas().person[0] == "=Eileen"
    assert mien.Recording.load(tmp_path / "t.csv").summary().person.tolist() == [
        "=Eileen",
        "hopper",
    ]

    numbers = Roster.load(path).faces["hopper"].tobytes()
    assert command("forget", "HOPPER", *write).returncode == 0
    with zipfile.ZipFile(path) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert numbers[:16] not in content
    assert "hopper".encode("utf-32-le") not in content
    assert len(content) < 4000  # No room for a picture.
    assert named(path) == ["=Eileen", None]
    assert "nobody called 'hopper'" in command("forget", "hopper", *write).stderr
    assert command("forget", "=Eileen", *write).returncode == 0
    assert named(path) == [None, None]


def test_unfit_pictures_are_refused_and_nothing_is_added(tmp_path):
    gallery, hopper = mien.Gallery(), portrait("hopper")
    gallery.enroll("Eileen", portrait("collins"))
    write_sample_photo(tmp_path / "two.jpg")
    in_turn = write_clip(tmp_path / "a.mp4", [hopper] * 15 + [portrait("collins")] * 15)
    for name, source, message in (
        ("Grace", hopper * 0, "shows no face"),
        ("Grace", tmp_path / "two.jpg", "two.jpg: shows 2 faces"),
        ("Grace", scene(("hopper", 100, 100, 90), size=(200, 200)), "too small"),
        ("Grace", cv2.GaussianBlur(hopper, (0, 0), 9), "too blurred"),
        ("Grace", in_turn, "different people in turn"),
        ("Grace", portrait("collins")[:, ::-1], "already enrolled as 'Eileen'"),
        ("eileen", hopper, "someone other than the 'Eileen'"),
        (" ", hopper, "a name must be"),
    ):
        with pytest.raises(mien.MienError, match=message):
            gallery.enroll(name, hopper, source)
    assert gallery.names == ["Eileen"]
    gallery.enroll("Grace", write_clip(tmp_path / "b.mp4", [hopper] * 10))
    assert named(gallery) == ["Eileen", "Grace"]


def test_two_enrolments_at_once_lose_nothing(tmp_path, photos):
    lines = [
        [sys.executable, "-m", "mien", "enroll", name, photo, "--gallery", "g"]
        for name, photo in zip("ab", photos, strict=True)
    ]
    assert [run.wait() for run in [subprocess.Popen(line, cwd=tmp_path) for line in lines]] == [
        0,
        0,
    ]
    first, second = mien.Gallery.load(tmp_path / "g"), mien.Gallery.load(tmp_path / "g")
    assert sorted(first.names) == ["a", "b"]
    first.forget("a")
    second.enroll("b", portrait("hopper")[:, ::-1])
    first.save()
    second.save()
    assert {name: len(one) for name, one in Roster.load(tmp_path / "g").faces.items()} == {"b": 2}


def test_a_new_gallery_adds_to_a_file_and_a_clash_costs_that_one_face(tmp_path):
    first, second = mien.Gallery(), mien.Gallery()
    first.enroll("Eileen", portrait("collins"))
    second.enroll("Pilot", portrait("collins"))
    second.enroll("Grace", portrait("hopper"))
    first.save(tmp_path / "g")
    with pytest.raises(mien.MienError, match=r"saved without these: .* enrolled as 'Eileen'"):
        second.save(tmp_path / "g")
    assert mien.Gallery.load(tmp_path / "g").names == second.names == ["Eileen", "Grace"]


def test_an_output_may_not_replace_the_gallery(command, tmp_path, photos, sface):
    shutil.copy(FORMAT_1, tmp_path / "g.csv")
    options = "-o", "g.csv", "--gallery", "g.csv", "--identity-model", sface
    assert "is also an input" in command("analyze", photos[0], *options).stderr


def test_a_write_that_is_killed_leaves_the_gallery_whole_and_no_trace(command, tmp_path, photos):
    shutil.copy(FORMAT_1, tmp_path / "g")
    script = (
        "import os, mien\nos.fsync = lambda _: os._exit(9)\n"
        f"gallery = mien.Gallery('g'); gallery.enroll('Eileen', {photos[0]!r}); gallery.save()"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    assert (tmp_path / "g").read_bytes() == FORMAT_1.read_bytes()
    assert [path.stat().st_mode & 0o777 for path in tmp_path.glob(".mien-*")] == [0o600]
    assert command("forget", "Eileen", "--gallery", "g").returncode == 0
    assert not list(tmp_path.glob(".mien-*"))


def test_another_kind_of_file_is_neither_read_nor_replaced(command, tmp_path, photos):
    before = (tmp_path / photos[1]).read_bytes()
    assert "not a mien gallery" in command("enroll", "a", photos[0], "--gallery", photos[1]).stderr
    with pytest.raises(mien.MienError, match="not a mien gallery"):
        mien.Gallery().save(tmp_path / photos[1])
    assert (tmp_path / photos[1]).read_bytes() == before


def test_compare(command, photos):
    result = json.loads(command("compare", *photos, "--json").stdout)
    assert result == {"same": False, "distance": pytest.approx(1, abs=0.2)}
    assert compare(portrait("hopper"), BOTH[:, 320:]).same
    with pytest.raises(mien.MienError, match="shows 2 faces"):
        compare(portrait("hopper"), BOTH)


def test_a_users_network_is_used_and_the_gallery_refuses_another(tmp_path, sface):
    graph = OnnxGraph()
    cells = graph.add(
        "AveragePool", graph.input("face", [1, 3, 112, 112]), kernel_shape=[8, 8], strides=[8, 8]
    )
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "a.onnx").write_bytes(graph.serialize({"out": graph.add("Flatten", cells)}))
    gallery = mien.Gallery(tmp_path / "g", identity_model=tmp_path / "own")
    gallery.enroll("Grace", portrait("hopper"))
    gallery.save()
    assert gallery.roster.faces["Grace"].shape == (1, 588)
    assert named(tmp_path / "g", identity_model=tmp_path / "own") == [None, "Grace"]
    with pytest.raises(mien.MienError, match=r"was made with the network a.onnx"):
        named(tmp_path / "g")
    assert named(FORMAT_1, identity_model=sface)[0] == "Eileen"
    (tmp_path / "own" / "a.onnx").write_bytes(b"damaged")
    with pytest.raises(mien.MienError, match="does not embed a face"):
        compare(BOTH[:, :320], BOTH[:, 320:], identity_model=tmp_path / "own")


def test_a_failed_download_points_to_identity_by_shape(command, tmp_path, store, photos):
    shutil.copytree(
        store.folder, tmp_path / "m", ignore=shutil.ignore_patterns("*sface*", "ident*")
    )
    offline = {"MIEN_MODELS": "m", "HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": "hub"}
    result = command("compare", *photos, env=os.environ | offline)
    assert result.returncode == 1
    assert "--method signature-svm" in result.stderr
    assert command("models", "verify", env=os.environ | offline).stdout.count("ready") == len(
        MODELS
    )


def test_the_example_finds_the_odd_one_out(tmp_path):
    people = ("collins", 160, 180, 280, 8), ("hopper", 480, 180, 260), ("collins", 800, 180, 240)
    write_photo(tmp_path / "a.png", scene(*people, size=(960, 360)))
    script = Path(__file__).parents[2] / "examples" / "odd_one_out.py"
    printed = subprocess.check_output([sys.executable, script, tmp_path / "a.png"], text=True)
    assert "least like the others: face 1," in printed


@given(st.dictionaries(st.text(min_size=1), st.integers(1, 3), max_size=4))
def test_any_roster_is_read_as_it_was_written(tmp_path_factory, counts):
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("roster") / "g"
    faces = {name: random.random((count, 8), np.float32) for name, count in counts.items()}
    Roster("a", "b", faces).save(path)
    np.testing.assert_equal(Roster.load(path).faces, faces)
