import json
import os
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from mien.classify.stage import field_of
from mien.core.errors import MienError, SettingsError
from mien.identity.recogniser import PERSON
from mien.outputs.streaming.lsl import LslSink
from tests.outputs.receivers import at, box_only, with_field
from tests.scenes import scene

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="LSL is private only on Linux")


@pytest.fixture(scope="module")
def two(analyzer):
    """Face 1 is the larger."""
    return analyzer.process(scene(("collins", 150, 180, 240), ("hopper", 460, 180, 320)))


@pytest.fixture
def sink():
    with LslSink(f"test-{os.getpid()}", faces=2) as sink:
        yield sink


def inlet(sink, ending=""):
    import pylsl

    (found,) = pylsl.resolve_byprop("name", sink.address.split()[0] + ending, timeout=5)
    inlet = pylsl.StreamInlet(found, recover=False)
    inlet.open_stream(5)
    return inlet


def test_channels_are_described_and_each_face_keeps_its_own(two, sink):
    import pylsl

    two = with_field(two, field_of("mine", ("a <b> & c", "d")), np.float32([[1, 0], [0, 1]]))
    sink.write(two)
    stream = inlet(sink)
    info = stream.info(5)
    labels = info.get_channel_labels()
    described = dict(
        zip(
            labels,
            zip(info.get_channel_types(), info.get_channel_units(), strict=True),
            strict=True,
        )
    )
    assert described["yaw"] == described["yaw#2"] == ("pose", "degrees")
    assert described["head_z"] == ("pose", "millimeters")

    def sample(faces):
        sink.write(faces)
        values, stamp = stream.pull_sample(5)
        return dict(zip(labels, values, strict=True)), stamp

    both, stamp = sample(replace(at(two, 1), captured=time.perf_counter() - 2))
    assert pylsl.local_clock() - stamp == pytest.approx(2, abs=0.3)
    assert (both["frame"], both["faces"], both["face"], both["face#2"]) == (1, 2, 1, 0)
    assert (both["yaw"], both["smile#2"]) == (two[1].pose.yaw, two[0].smile)
    assert (both["mine_a <b> & c"], both["mine_a <b> & c#2"]) == (0, 1)
    alone, _ = sample(at(box_only(two[:1]), 2))
    assert np.isnan([alone["face"], alone["box_left"], alone["yaw#2"]]).all()
    assert alone["box_left#2"] == two[0].box.left
    nobody, _ = sample(at(two[:0], 3))
    assert nobody["faces"] == 0 and np.isnan(list(nobody.values())[2:]).all()


def test_markers_carry_the_time_at_which_things_happened(two, sink):
    stream = inlet(sink, "-events")
    face, began = with_field(two[:1], PERSON, np.array(["Zoë"], object)), time.perf_counter() - 1
    for frame in range(25):
        faces = at(face, frame, smile=5 <= frame < 15, eye_contact=0)
        sink.write(replace(faces, captured=began + faces.time))
    sink.write(replace(at(face[:0], 25), captured=began + 1))
    markers, stamps = zip(*(stream.pull_sample(5) for _ in range(5)), strict=True)
    assert [json.loads(text) for (text,) in markers] == [
        {"kind": "enter", "face": 0},
        {"kind": "person", "face": 0, "person": "Zoë"},
        {"kind": "start", "face": 0, "event": "smile"},
        {"kind": "end", "face": 0, "event": "smile"},
        {"kind": "leave", "face": 0},
    ]
    assert np.subtract(stamps, stamps[0]) == pytest.approx([0, 0, 0.2, 0.6, 1], abs=0.02)


def test_a_recorder_hears_the_end_and_knows_the_stream_again(two):
    ids = []
    for faces in (two, two, with_field(two, field_of("mine", ("a", "b")), np.eye(2))):
        with LslSink(f"test-{os.getpid()}") as sink, ThreadPoolExecutor(1) as reader:
            sink.write(faces)
            stream = inlet(sink)
            ids.append(stream.info(5).source_id())
            last = reader.submit(stream.pull_sample, 5)
            sink.close()
            assert last.result()[0][1] == 0
    assert ids[0] == ids[1] != ids[2]


def test_what_cannot_be_done_is_said(sink, monkeypatch):
    with pytest.raises(SettingsError, match="faces"):
        LslSink(faces=0)
    with monkeypatch.context() as patch, pytest.raises(SettingsError, match="other machines"):
        patch.setattr(sys, "platform", "win32")
        LslSink()
    monkeypatch.setitem(sys.modules, "pylsl", None)
    with pytest.raises(MienError, match=r"mien\[lsl\]"):
        LslSink()


# A network of its own, with a second machine. The recorder has liblsl's usual settings.
LAB = """
ip link set lo up
unshare -n sleep 60 & other=$!
trap 'kill $other' EXIT
while [ "$(readlink /proc/$other/ns/net)" = "$(readlink /proc/$$/ns/net)" ]; do sleep 0.01; done
ip link add here type veth peer name there netns $other
ip address add 10.9.0.1/24 dev here; ip link set here up; ip route add default dev here
nsenter -t $other -n sh -ec 'ip link set lo up; ip address add 10.9.0.2/24 dev there
ip link set there up; ip route add default dev there'
"$@" $other
"""
SENDER = """
import pickle, subprocess, sys
from mien.outputs.streaming.lsl import LslSink
faces, reach, recorder, other = sys.argv[1:]
if reach == "late":
    import pylsl
    pylsl.resolve_streams(0.01)
with LslSink(network=reach == "network") as sink, open(faces, "rb") as file:
    sink.write(pickle.load(file))
    subprocess.run([sys.executable, "-c", recorder, "127.0.0.1"])
    subprocess.run(["nsenter", "-t", other, "-n", sys.executable, "-c", recorder, "10.9.0.1"])
"""
RECORDER = """
import pylsl, socket, sys
found = [pylsl.StreamInlet(one).info(5).name() for one in pylsl.resolve_streams(1)]
served = [socket.socket().connect_ex((sys.argv[1], port)) == 0 for port in (16572, 16573)]
print(*sorted(found), sum(served))
"""


@pytest.mark.full
@pytest.mark.parametrize(
    ("reach", "afar"), [("machine", "0"), ("late", "0"), ("network", "mien mien-events 2")]
)
def test_another_machine_finds_and_reads_the_streams_only_if_asked(two, tmp_path, reach, afar):
    (tmp_path / "faces").write_bytes(pickle.dumps(two))
    sender = [sys.executable, "-c", SENDER, tmp_path / "faces", reach, RECORDER]
    line = ["unshare", "-rn", "sh", "-ec", LAB, "lab", *sender]
    done = subprocess.run(line, capture_output=True, text=True, timeout=60)
    assert done.stdout.splitlines() == ["mien mien-events 2", afar], done.stderr
