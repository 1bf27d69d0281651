"""With its models in place, nothing in mien tries to connect.

Each test runs in a network of its own, with loopback alone. There the kernel counts every attempt,
by any library in any process: one that leaves the machine finds no route, and one for a local
resolver or proxy finds a closed port. This needs Linux, with `unshare` and `ip`.
"""

import shutil
import subprocess
import sys

import pytest

from mien.media.photo import write_photo
from mien.workflows.samples import PORTRAITS, portrait
from tests.identity.conftest import sface  # noqa: F401 - it puts the identity model in the store
from tests.labelled import write_eyes

pytestmark = pytest.mark.full

REFUSALS = "IpOutNoRoutes", "Ip6OutNoRoutes", "UdpNoPorts", "Udp6NoPorts", "TcpAttemptFails"

# `train-tracker` is left out, as it takes minutes.
COMMANDS = """
mien models pull --identity
mien models verify
mien cameras
mien demo
mien calibrate collins.png -o rest.json
mien train eyes -o lids.mien
mien evaluate eyes
mien experiment expression eyes -o study.html --draws 2
mien enroll Eileen collins.png --gallery lab.gallery
mien compare collins.png hopper.png
mien analyze clip.mp4 -o t.csv --events e.csv --render r.mp4 --gallery lab.gallery \
    --classifier lids.mien --calibration rest.json
mien forget Eileen --gallery lab.gallery
mien analyze clip.mp4 hopper.png -o each/ --format openface --workers 2
mien analyze clip.mp4 -o clm.parquet --tracker clm --detector haar
mien report t.csv -o t.html
mien merge t.csv gaze.csv -o both.csv
mien live clip.mp4 -o live.csv
mien average collins.png hopper.png -o mean.png
mien morph collins.png hopper.png -o morph.gif --steps 3
mien swap hopper.png collins.png -o swapped.png
mien amplify collins.png --gain 2 -o more.png
mien anonymize clip.mp4 -o hidden.mp4
"""

LIBRARY_AND_STUDIO = """
import time
from pathlib import Path

import mien
from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from tests.studio.tab import Tab, request, sitter

assert len(mien.analyze_image("hopper.png")) == 1
mien.analyze_video("clip.mp4", reidentify=True).report("clip.html")
with serving(StudioSession(Path("studio"))) as address, Tab(address) as tab:
    assert request(address).status == 200
    assert tab.show(sitter())["faces"]
    time.sleep(15)  # Telemetry is sent in batches, some seconds after the work.
"""

KNOCK = """
import contextlib, socket

with contextlib.suppress(OSError), socket.socket(type=socket.{}) as own:
    own.connect(("127.0.0.1", 9))
    own.send(b"?")
"""


@pytest.fixture
def refusals(tmp_path, request, monkeypatch):
    """Run a shell script, in which `$1` is `code`, and give the counters that rose."""
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        monkeypatch.delenv(name, raising=False)  # Importing mien set them here.

    def run(script, code="", loopback="up"):
        lines = [f"ip link set lo {loopback}", 'mien() { "$0" -m mien "$@"; }', script]
        lines += ["nstat --ignore --noupdate > counters"]
        line = ["unshare", "-rn", "sh", "-exc", "\n".join(lines), sys.executable, code]
        subprocess.run(line, cwd=tmp_path, check=True)
        risen = (tmp_path / "counters").read_text().split()
        return [name for name in REFUSALS if name in risen]

    return run


@pytest.fixture
def inputs(tmp_path, clip):
    shutil.copy(clip, tmp_path)
    for name in PORTRAITS:
        write_photo(tmp_path / f"{name}.png", portrait(name))


@pytest.mark.parametrize(
    ("kind", "loopback", "counter"),
    [
        ("SOCK_STREAM", "up", "TcpAttemptFails"),
        ("SOCK_DGRAM", "up", "UdpNoPorts"),
        ("SOCK_STREAM", "down", "IpOutNoRoutes"),
        ("SOCK_DGRAM", "down", "IpOutNoRoutes"),
    ],
)
def test_one_attempt_is_noticed(refusals, kind, loopback, counter):
    assert refusals('"$0" -c "$1"', KNOCK.format(kind), loopback) == [counter]


def test_no_command_tries_to_connect(tmp_path, inputs, refusals):
    write_eyes(tmp_path / "eyes")
    (tmp_path / "gaze.csv").write_text("time [s],x\n0,1\n1,2\n2,3\n")
    assert refusals(COMMANDS) == []


def test_nor_do_the_library_and_the_studio(inputs, refusals):
    assert refusals('"$0" -c "$1"', LIBRARY_AND_STUDIO) == []
