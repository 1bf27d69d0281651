import io
import json
import signal
import socket
import subprocess
import sys
from urllib.parse import quote

import numpy as np
import pandas as pd
import pillow_heif
import pytest
from PIL import Image
from pythonosc.osc_packet import OscPacket
from websockets.exceptions import ConnectionClosed

from mien.studio.routes import IN_ANOTHER_TAB
from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from tests.scenes import difference, only, scene
from tests.studio.tab import Tab, request, sitter

GESTURE = "../<b>shut</b>"


def acting(label, frame):
    return sitter(eyes_shut=label != "Resting face", shift=frame % 7 - 3)


def taught(tab, image):
    (face,) = [tab.show(image) for _ in range(5)][-1]["faces"]
    return {name: one["label"] for name, one in face["taught"].items()}


def upload(address, name, content):
    return json.loads(request(address, f"upload?name={quote(name)}", "POST", content).body)


def test_a_frame_gets_the_measures_of_the_library_and_stores_nothing(address, folder):
    with Tab(address) as tab:
        (face,) = tab.show(sitter())["faces"]
    expected = only(sitter())
    assert np.reshape(face["mesh"], (-1, 2)) / 10 == pytest.approx(expected.mesh[:, :2], abs=2)
    assert face["pose"]["roll"] == pytest.approx(expected.pose.roll, abs=1)
    assert face["expression"]["label"] == "happiness" and len(face["signature"]) == 24
    assert not folder.exists()


def test_one_gesture_is_recognised_at_once_and_saved_beside_earlier_ones(address, folder):
    folder.mkdir()
    (folder / "gestures.mien").write_text("from another day")
    with Tab(address) as tab:
        tab.do("teach", f"  {GESTURE} ")
        assert tab.sit_through(acting) == ["Resting face", GESTURE]
        assert taught(tab, sitter(eyes_shut=True, shift=9)) == {"gestures2": GESTURE}
        assert taught(tab, sitter(shift=9)) == {"gestures2": "rest"}
    file = folder / "gestures2.mien"
    assert only(sitter(eyes_shut=True), classifiers=[file]).gestures2.label == GESTURE
    assert request(address, "download/gestures2.mien").body == file.read_bytes()
    with Tab(address) as tab:
        tab.do("teach", GESTURE.upper())
        assert tab.show(sitter())["hold"]["label"] == GESTURE
        tab.do("cancel")
        assert taught(tab, sitter(eyes_shut=True)) == {"gestures2": GESTURE}
        tab.do("unteach", GESTURE)
        assert taught(tab, sitter()) == {}
    assert [path.read_text() for path in folder.iterdir()] == ["from another day"]


def test_a_recording_outlives_a_second_tab_and_is_saved_when_its_own_goes(address, folder):
    with Tab(address) as first:
        first.show(sitter(), seconds=100)
        first.do("record")
        first.show(sitter())
        first.do("teach", "kiss")
        assert "stop the recording first" in first.problems[0]
        with pytest.raises(ConnectionClosed) as refusal, Tab(address):
            pass
        assert refusal.value.rcvd.code == IN_ANOTHER_TAB
        first.show(scene(size=(320, 240)))
        with Tab(address, "socket?take-over") as second:
            ((name, frames, _),) = second.state["recording"]["tables"]
            assert frames == 2 and name in second.news[0]
    table = pd.read_csv(io.BytesIO(request(address, f"download/{name}").body))
    assert table.time.tolist() == pytest.approx([0, 0.04]) and table.frame.tolist() == [0, 1]
    assert table.face.notna().tolist() == [True, False] and (folder / name).exists()


def test_dropped_files_are_decoded_by_mien(address, folder, clip):
    heic = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(sitter())).save(heic)
    with Tab(address) as tab:
        assert upload(address, "../me.HEIC", heic.getvalue()) == {"still": True}
        answer = tab.next()
        assert len(answer["faces"]) == 1 and difference(answer["picture"], sitter()) < 6
        assert upload(address, "notes.txt", b"hello")["problem"].startswith("notes.txt: not a")
        tab.do("teach", "kiss")
        assert "not a photo" in tab.problems[0]

        assert upload(address, "clip.mp4", clip.read_bytes()) == {"still": False}
        assert [len(tab.next()["faces"]) for _ in range(7)][::6] == [0, 1]
    assert not folder.exists()


@pytest.mark.full
def test_a_clip_is_recorded_from_its_first_frame_to_its_last(address, folder, clip):
    with Tab(address) as tab:
        upload(address, "clip.mp4", clip.read_bytes())
        tab.next()
        tab.do("record")
        for _ in range(55):
            tab.next()
        assert tab.state["recording"]["seconds"] is None and not tab.problems
    table = pd.read_csv(next(folder.glob("*.csv")))
    assert table.time.tolist() == pytest.approx(np.arange(50) / 25)
    assert set(table.source) == {"clip.mp4"} and table.face.count() == 45


def test_osc_goes_on_across_a_reload(address):
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(30)
        with Tab(address) as tab:
            tab.do("osc", "127.0.0.1:99999")
            assert "port must be" in tab.problems[0] and tab.state["osc"] is None
            tab.do("osc", f"127.0.0.1:{receiver.getsockname()[1]}")
        with Tab(address) as tab:
            tab.show(sitter())
            tab.do("stop osc")
            assert tab.state["osc"] is None
        found = []
        while [1] not in found:
            messages = (timed.message for timed in OscPacket(receiver.recv(2**16)).messages)
            found += [message.params for message in messages if message.address == "/found"]


@pytest.mark.full
def test_a_folder_that_cannot_be_written_is_named_and_the_gesture_still_works(tmp_path):
    (tmp_path / "file").touch()
    with serving(StudioSession(tmp_path / "file")) as address, Tab(address) as tab:
        tab.do("record")
        tab.do("teach", "shut")
        tab.sit_through(acting)
        assert ["cannot be written" in problem for problem in tab.problems] == [True, True]
        assert taught(tab, sitter(eyes_shut=True)) == {"gestures": "shut"}


@pytest.mark.full
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_stopping_the_command_saves_the_recording(tmp_path, stop):
    line = [sys.executable, "-m", "mien", "studio", "--no-browser", "--measure", "pose"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=tmp_path, **pipes) as studio:
        try:
            with Tab(studio.stdout.readline().split()[-1]) as tab:
                tab.do("record")
                for _ in range(3):
                    tab.show(sitter())
                for _ in range(2):
                    studio.send_signal(signal.Signals[stop])
                printed, errors = studio.communicate(timeout=60)
        finally:
            studio.kill()
    (path,) = (tmp_path / "mien-studio").glob("*.csv")
    assert (studio.returncode, errors) == (0, "") and path.name in printed
    table = pd.read_csv(path)
    assert table.yaw.count() == 3 and "smile" not in table
