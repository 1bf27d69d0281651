import signal
import socket
import subprocess
import sys

import pandas as pd
import pytest
from pythonosc.osc_packet import OscPacket

from mien.core.errors import InputError
from mien.media.live import Live
from mien.workflows.live import run_live
from tests.media.test_live import FakeCamera


@pytest.fixture
def receiver():
    with socket.socket(type=socket.SOCK_DGRAM) as one:
        one.bind(("127.0.0.1", 0))
        one.settimeout(30)
        yield one


def wait_for(receiver, address):
    while True:
        for timed in OscPacket(receiver.recv(65536)).messages:
            if timed.message.address == address:
                return timed.message.params


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_has_streamed_and_leaves_a_whole_table(tmp_path, clip, receiver, stop):
    address = f"127.0.0.1:{receiver.getsockname()[1]}"
    options = ["--osc", address, "--mirror"] if stop == signal.SIGINT else ["--vmc", address]
    line = [sys.executable, "-m", "mien", "live", *options, clip, "-o", "t.csv"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        if stop == signal.SIGINT:
            assert wait_for(receiver, "/pose/position")[0] > 320 - 155 - 30
        else:
            while not wait_for(receiver, "/VMC/Ext/Blend/Val")[1]:
                pass
        process.send_signal(stop)
        printed = process.communicate()[0]
    table = pd.read_csv(tmp_path / "t.csv")
    assert process.returncode == 0
    assert printed.startswith(f"t.csv: {len(table)} frames")
    assert table.yaw.count() > 0
    assert sorted(one.name for one in tmp_path.iterdir()) == ["t.csv", "t.csv.meta.json"]


def test_the_word_after_osc_may_be_the_source(command):
    result = command("live", "--osc", "missing.mov", "-o", "t.csv")
    assert (result.returncode, result.stdout) == (1, "")
    assert "missing.mov: cannot be read" in result.stderr


def test_senders_hear_of_no_face_while_the_camera_is_lost(monkeypatch, analyzer):
    FakeCamera(monkeypatch, 5)
    sent, recorded, source = [], [], Live(0)

    class Sink:
        def __init__(self, into):
            self.write = into.append

    def show(status):
        if isinstance(status.lost, InputError):
            source.stop()

    status = run_live(analyzer, source, [Sink(sent)], Sink(recorded), show=show)
    assert [len(faces) for faces in sent] == [1] * status.frames + [0]
    assert len(recorded) == status.frames == 5 - status.dropped
