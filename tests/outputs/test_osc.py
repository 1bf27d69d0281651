import math
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pythonosc.osc_message import OscMessage
from scipy.spatial.transform import Rotation

import mien
from mien.classify.stage import field_of
from mien.core.errors import SettingsError
from mien.core.schemes import SCHEMES
from mien.geometry.rotations import from_angles
from mien.identity.recogniser import PERSON
from mien.outputs.streaming.osc import OscSink
from mien.outputs.streaming.osc_packets import Message
from mien.outputs.streaming.udp import parse_address
from mien.workflows.samples import portrait
from tests.outputs.receivers import Receiver, at, box_only, under, with_field
from tests.scenes import pulled, scene, with_lids_down

GESTURES = "mouth/width mouth/height eyebrow/left eyebrow/right eye/left eye/right jaw nostrils"
FACEOSC = [
    ("/found", "i"),
    ("/pose/position", "ff"),
    ("/pose/scale", "f"),
    ("/pose/orientation", "fff"),
    *((f"/gesture/{name}", "f") for name in GESTURES.split()),
]


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def sink(receiver):
    with OscSink(receiver.port) as sink:
        yield sink


@pytest.fixture(scope="module")
def one(analyzer):
    return analyzer.process(portrait("hopper"))


@pytest.fixture(scope="module")
def two(analyzer):
    """Face 1, on the right, is the larger."""
    return analyzer.process(scene(("collins", 150, 180, 240), ("hopper", 460, 180, 320)))


@pytest.fixture
def faceosc(analyzer, receiver, sink):
    def send(faces):
        sink.write(analyzer.process(faces) if isinstance(faces, np.ndarray) else faces)
        bundle = receiver.bundles()[0]
        return {key: values if values[1:] else values[0] for key, *values in bundle}

    return send


def test_the_first_bundle_is_faceoscs_alone_in_its_order_and_types(one, receiver):
    with OscSink(f"localhost:{receiver.port}", raw=True) as sink:
        sink.write(one)
        first, *others = receiver.bundles()
    types = [(key, "".join(type(value).__name__[0] for value in rest)) for key, *rest in first]
    assert types == [*FACEOSC, ("/raw", "f" * 132)]
    assert first[-1][1:] == tuple(one.mesh[0, SCHEMES[66], :2].ravel())
    assert all(message[0].startswith("/mien/") for bundle in others for message in bundle)


def test_a_resting_face_lands_in_faceoscs_ranges_at_any_size(faceosc):
    small, large = (faceosc(scene(("hopper", x, 180, w))) for x, w in ((200, 200), (400, 300)))
    ranges = (
        (12.5, 16),
        (0.8, 1.4),
        (5, 7.5),
        (5, 7.5),
        (2.7, 4),
        (2.7, 4),
        (19.6, 23.6),
        (6, 8),
    )
    for name, (low, high) in zip(GESTURES.split(), ranges, strict=True):
        assert low < small[f"/gesture/{name}"] < high
        assert low < large[f"/gesture/{name}"] < high
    assert large["/pose/scale"] / small["/pose/scale"] == pytest.approx(1.5, rel=0.04)
    assert large["/pose/position"] == pytest.approx((400, 175), abs=15)


def test_a_clockwise_tilt_is_positive_and_a_mirror_negates_it(faceosc):
    level = faceosc(scene(("hopper", 320, 180, 300)))["/pose/orientation"]
    image = scene(("hopper", 320, 180, 300, 20))
    tilted, mirrored = faceosc(image), faceosc(image[:, ::-1])
    raw = mien.analyze_image(image).mesh[0]
    assert raw[263, 1] > raw[33, 1] + 10  # The eye on the image's right is the lower one.
    assert tilted["/pose/orientation"][2] - level[2] == pytest.approx(math.radians(20), abs=0.04)
    pitch, yaw, roll = tilted["/pose/orientation"]
    assert mirrored["/pose/orientation"] == pytest.approx((pitch, -yaw, -roll), abs=0.07)


def test_the_orientation_is_the_tables_pose_in_faceoscs_order(analyzer, faceosc):
    faces = analyzer.process(scene(("collins", 320, 180, 300, -25)))
    sent = Rotation.from_euler("XYZ", faceosc(faces)["/pose/orientation"]).as_matrix()
    assert sent == pytest.approx(from_angles(faces.pose[:, :3])[0], abs=1e-4)


@pytest.mark.parametrize(("turn", "axis", "along"), [((0, -20, 0), 0, 1), ((-20, 0, 0), 1, 0)])
def test_nose_down_and_nose_to_the_images_left_are_positive(one, faceosc, turn, axis, along):
    centre = one.mesh.mean(axis=1)
    mesh = (one.mesh - centre) @ from_angles(np.array([turn]))[0].T + centre
    assert (mesh - one.mesh)[0, 4, along] * (1 if along else -1) > 5
    before, after = (faceosc(at(one, 0, mesh=each)) for each in (one.mesh, mesh))
    change = after["/pose/orientation"][axis] - before["/pose/orientation"][axis]
    assert 0.1 < change < 0.45


def test_left_is_the_images_left_and_a_blink_raises_no_brow(analyzer, faceosc):
    one = analyzer.process(portrait("collins"))
    rest, shut = faceosc(one), faceosc(with_lids_down("collins", 0))
    raised = faceosc(pulled(portrait("collins"), (168, 126), (22, 9), (0, -7)))

    def change(after, name):
        return [
            after[f"/gesture/{name}/{side}"] - rest[f"/gesture/{name}/{side}"]
            for side in ("left", "right")
        ]

    left, right = change(shut, "eye")
    assert left < min(-0.3, right - 0.15)
    left, right = change(raised, "eyebrow")
    assert left > max(0.4, right + 0.2)
    lowered = one.mesh.copy()
    lowered[:, [160, 158]] = lowered[:, [144, 153]]
    blink = faceosc(at(one, 0, mesh=lowered))
    assert change(blink, "eye")[0] < -0.5  # It is measured aslant, so it never comes near 0.
    assert change(blink, "eyebrow") == pytest.approx([0, 0], abs=0.1)


def test_a_smile_with_teeth_is_wider_and_more_open(one, faceosc):
    rest, smile = faceosc(one), faceosc(portrait("collins"))
    assert smile["/gesture/mouth/height"] > rest["/gesture/mouth/height"] + 1.5
    assert smile["/gesture/mouth/width"] > rest["/gesture/mouth/width"] + 2


def test_no_face_and_a_box_alone_are_not_found(one, receiver, sink):
    sink.write(one[:0])
    assert receiver.bundles() == [
        [("/found", 0)],
        [("/mien/frame", 0, 0, *one.size), ("/mien/faces", 0)],
    ]
    sink.write(box_only(one))
    first, rest = receiver.bundles()
    assert first == [("/found", 0)]
    assert under("/mien/box", rest) == [(0, *one.box[0])]
    assert not under("/mien/pose", rest)


def test_it_stays_with_one_person_while_they_are_in_view(two, faceosc):
    def side(faces, frame):
        position = faceosc(at(faces, frame)).get("/pose/position")
        return position and ("left" if position[0] < 320 else "right")

    assert side(two, 0) == "right"
    assert side(two[:1], 1) is None  # Hidden for a moment.
    assert side(two, 2) == "right"
    assert side(two[:1], 30) == "left"
    assert side(two, 31) == "left"
    assert side(replace(two, ids=np.array([7, 1])), 32) == "left"  # Recognised, with a new id.


def test_every_face_comes_with_the_tables_values(two, receiver, sink):
    sink.write(two)
    messages = receiver.messages()
    assert under("/mien/faces", messages) == [(2, 0, 1)]
    for name, field in two.fields.items():
        rows = [(face, *two.values[name][face].ravel()) for face in (0, 1)]
        assert under(f"/mien/{name}", messages) == (rows if field.columns else [])
    assert under("/mien/label", messages)[0] == (0, "expression", "happiness")


def test_many_labels_and_landmarks_pass_whole_and_names_stay_text(receiver, sink):
    faces = mien.analyze_image(portrait("hopper"), measure="", landmarks=478)
    labels = ("open /mouth #*", "día 😀", *(f"label {number}" for number in range(498)))
    chances = np.eye(500, dtype=np.float32)[:1]
    faces = with_field(faces, field_of("my {set}", labels), chances)
    sink.write(with_field(faces, PERSON, np.array(["Zoë [1]"], object)))
    messages = receiver.messages()
    taught = [(0, "my {set}", *pair) for pair in zip(labels, chances[0], strict=True)]
    assert under("/mien/taught", messages) == taught
    assert under("/mien/label", messages) == [(0, "my {set}", labels[0])]
    assert under("/mien/person", messages) == [(0, "Zoë [1]")]
    points = np.zeros((478, 3))
    for _, first, *values in under("/mien/landmarks", messages):
        points[first : first + len(values) // 3] = np.reshape(values, (-1, 3))
    assert (points == faces.mesh[0]).all()


def changes(messages):
    return [
        one for one in messages if one[0].startswith(("/mien/event", "/mien/enter", "/mien/leave"))
    ]


def test_events_start_when_known_and_all_ends_on_close(one, receiver):
    with OscSink(receiver.port) as sink:
        for frame in range(25):
            eyes = 0 if 12 <= frame < 15 else 1
            sink.write(at(one, frame, smile=frame > 1, eye_contact=0, eye_open=eyes))
        assert changes(receiver.messages()) == [
            ("/mien/enter", 0),
            ("/mien/event/start", 0, "smile", pytest.approx(0.08)),
            ("/mien/event/start", 0, "blink", pytest.approx(0.48)),
            ("/mien/event/end", 0, "blink", pytest.approx(0.48), pytest.approx(0.6)),
        ]
    sink.close()
    assert receiver.messages() == [
        ("/found", 0),
        ("/mien/faces", 0),
        ("/mien/event/end", 0, "smile", pytest.approx(0.08), pytest.approx(0.96)),
        ("/mien/leave", 0),
    ]


def test_a_classifier_may_come_and_go_during_a_run(one, receiver, sink):
    plain = at(one, 0, smile=0, eye_contact=0)
    taught = with_field(plain, field_of("mine", ("pout", "grin")), np.float32([[1, 0]]))
    for frame, faces in enumerate([plain, *[taught] * 8, plain]):
        sink.write(at(faces, frame))
    events = [one[:3] for one in changes(receiver.messages())[1:]]
    assert events == [("/mien/event/start", 0, "pout"), ("/mien/event/end", 0, "pout")]


def test_a_missing_receiver_or_network_stops_nothing(one, monkeypatch):
    def unreachable(*_):
        raise OSError("Network is unreachable")

    with Receiver() as gone:
        sink = OscSink(gone.port)
    sink.write(one)
    with monkeypatch.context() as patch:
        patch.setattr(socket.socket, "sendto", unreachable)
        sink.write(one)
    with Receiver(gone.port) as back, sink:
        sink.write(one)
        assert back.messages()[0] == ("/found", 1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (None, ("localhost", 8338)),
        (9000, ("localhost", 9000)),
        (" 9000 ", ("localhost", 9000)),
        (":9000", ("localhost", 9000)),
        ("Stage-PC.local", ("stage-pc.local", 8338)),
        ("10.0.0.2 9000", ("10.0.0.2", 9000)),
        ("10.0.0.2: 9000", ("10.0.0.2", 9000)),
        ("[::1]:9000", ("::1", 9000)),
        ("::1", ("::1", 8338)),
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert parse_address(typed, 8338) == meant


@pytest.mark.parametrize(
    "typed", [0, -1, 70000, True, 80.5, "a:b", "192.168.1", "a/b", "[::1", "9" * 5000]
)
def test_a_bad_address_is_refused(typed):
    with pytest.raises(SettingsError):
        parse_address(typed, 8338)


def test_an_unknown_host_is_named(monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(-2, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(SettingsError, match="stage: Name or service not known"):
        OscSink("stage")


@given(
    st.text(max_size=100), st.integers(-(2**31), 2**31 - 1), st.floats(width=32, allow_nan=False)
)
def test_any_text_and_number_arrive_as_sent(text, integer, number):
    message = OscMessage(Message("/mien/test", "isf")(integer, text, number))
    assert message.params == [integer, text.replace("\0", ""), number]


def heard_by(command, port, faces, word):
    """The lines that a receiving program prints, up to the first with the word."""
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program,
        ThreadPoolExecutor(1) as reader,
        OscSink(port) as sink,
    ):
        lines = reader.submit(
            lambda: list(takewhile(lambda line: word not in line, program.stdout))
        )
        try:
            for frame in range(500):
                sink.write(at(faces, frame % 25))
                time.sleep(0.01)
                if lines.done():
                    return lines.result()
        finally:
            program.kill()
    pytest.fail(f"{word} was never printed")


def free_port():
    with Receiver() as receiver:
        return receiver.port


def test_the_example_prints_what_it_receives(analyzer):
    port, faces = free_port(), analyzer.process(portrait("collins"))
    example = Path(__file__).parents[2] / "examples" / "receive_osc.py"
    lines = heard_by([sys.executable, "-u", example, str(port)], port, faces, "face 0: smile")
    assert 2 < float(lines[0].removeprefix("mouth height")) < 6


@pytest.mark.full
def test_liblo_reads_the_same_messages(one):
    port = free_port()
    lines = heard_by(["oscdump", "-L", str(port)], port, at(one, 0, smile=1), "/mien/event/end")
    heard = [tuple(line.split()[1:3]) for line in lines]
    first = heard.index(("/found", "i"))
    assert heard[first : first + 13] == [*FACEOSC, ("/mien/frame", "ifii")]
    assert {("/mien/pose", "iffffff"), ("/mien/label", "iss")} <= set(heard)
