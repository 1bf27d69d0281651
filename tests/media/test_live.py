import socket
import threading
import time
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from urllib.parse import quote

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mien
from mien.media import cameras
from mien.media.live import Live
from mien.media.streams import Stream
from tests.scenes import centre, difference, scene, write_clip

PICTURE = scene(("collins", 110, 120, 240), size=(320, 240))


class FakeCamera:
    """Stands in for OpenCV's capture. Each connection gives as many frames as `runs` says."""

    def __init__(self, monkeypatch, *runs, listed=None):
        self.runs, self.left, self.open = iter(runs), 0, 0
        monkeypatch.setattr(cv2, "VideoCapture", self.connect)
        monkeypatch.setattr(cameras, "list_cameras", lambda: listed or {})
        monkeypatch.setattr("mien.media.live._RETRY_SECONDS", 0.12)

    def connect(self, *_):
        self.left, self.open = next(self.runs, 0), self.open + 1
        return self

    def read(self):
        time.sleep(0.01)
        self.left -= 1
        return (True, PICTURE[..., ::-1].copy()) if self.left >= 0 else (False, None)

    def set(self, *_):
        pass

    def release(self):
        self.open -= 1


@contextmanager
def network_camera(frames_each_time):
    """An MJPEG server that hangs up after some frames. It notes each request's password."""
    jpeg, logins = cv2.imencode(".jpg", PICTURE[..., ::-1])[1].tobytes(), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=cut")
            self.end_headers()
            head = f"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            with suppress(OSError):
                for _ in range(frames_each_time):
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                    time.sleep(0.01)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}", logins
        server.shutdown()


def test_a_camera_gives_faces_in_true_colours_and_is_released(monkeypatch, analyzer):
    camera = FakeCamera(monkeypatch, 10_000)
    stream = analyzer.stream(0)
    frame, faces = next(stream)
    assert np.array_equal(frame.image, PICTURE)
    assert (faces.source, faces.captured) == ("camera 0", frame.captured)
    assert centre(faces[0])[0] == pytest.approx(110, abs=6)
    stream.close()
    assert camera.open == 0


def test_a_slow_reader_gets_the_newest_frame(monkeypatch):
    FakeCamera(monkeypatch, 10_000)
    frames = Live(0).frames()
    first = next(frames)
    time.sleep(0.3)
    asked = time.perf_counter()
    second = next(frames)
    frames.close()
    assert second.index > first.index + 5
    assert second.captured > asked - 0.15


def test_an_unplugged_camera_comes_back_and_time_goes_on(monkeypatch):
    FakeCamera(monkeypatch, 3, 0, 0, 10_000)
    news = []
    times = [frame.time for frame in islice(Live(0, notify=news.append).frames(), 8)]
    assert [one and str(one) for one in news] == ["camera 0: is not connected; no camera is", None]
    assert min(np.diff(times)) > 0
    assert max(np.diff(times)) > 0.3


def test_a_lost_camera_does_not_keep_a_run_past_its_end(monkeypatch):
    FakeCamera(monkeypatch, 2)
    with pytest.warns(UserWarning, match="trying again"):
        assert len(list(Live(0).frames(end=0.4))) in (1, 2)


@pytest.mark.parametrize(
    ("listed", "cause"),
    [({0: "Lid"}, r"not connected; there are: 0 \(Lid\)"), ({71: "Desk"}, "another program")],
)
def test_a_missing_or_busy_camera_is_named_at_once(monkeypatch, listed, cause):
    FakeCamera(monkeypatch, listed=listed)
    with pytest.raises(mien.MienError, match=cause):
        next(Live(71).frames())


def test_a_file_plays_at_its_own_speed_with_its_own_times(clip):
    frames = list(Live(clip).frames(end=0.6))
    assert [frame.time for frame in frames] == pytest.approx([one.index / 25 for one in frames])
    played = frames[-1].captured - frames[0].captured
    assert played > frames[-1].time - frames[0].time - 0.1 > 0.2


def test_a_stream_reconnects_and_its_secrets_stay_out_of_the_table(analyzer):
    with network_camera(30) as (host, requests), pytest.warns(UserWarning) as warned:
        for _, faces in analyzer.stream(f"HTTP://ada:s3cret@{host}/cam?key=s3cret"):
            assert (faces.source, faces.ids.tolist()) == (f"http://{host}/cam", [0])
            if len(requests) > 1 and warned.list:
                break
    assert requests[0] == "/cam?key=s3cret"
    assert "s3cret" not in str(warned[0].message)


def test_a_stream_that_is_not_there_is_an_error(analyzer):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"rtsp://ada:s3cret@127.0.0.1:{unheard.getsockname()[1]}/cam"
        with pytest.raises(mien.MienError, match=r"rtsp://127.0.0.1:\d+/cam: .*refused"):
            next(analyzer.stream(address))


def test_analyze_video_takes_no_source_without_an_end():
    with pytest.raises(mien.MienError, match="expected the path"):
        mien.analyze_video(0)


@given(st.text(min_size=1))
def test_no_password_shows_in_a_name(password):
    address = f"rtsp://ada:{quote(password, safe='@:')}@camera/1?user=a@b&key={password}"
    assert Stream(address).name == "rtsp://camera/1"


def test_a_password_that_breaks_the_address_is_not_shown():
    with pytest.raises(mien.MienError, match="malformed") as caught:
        Stream("rtsp://ada:s3cret/x@camera/1")
    assert "s3cret" not in str(caught.value)


@contextmanager
def file_server(folder):
    handler = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_recorded_clip_over_http_is_upright_and_plays_once(tmp_path):
    options = {"container_options": {"movflags": "+faststart"}}
    turned = [np.rot90(PICTURE, -1)] * 25
    write_clip(
        tmp_path / "a.mp4", turned, prepare=lambda _, one: one.set_display_rotation(90), **options
    )
    whole = (tmp_path / "a.mp4").read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) * 2 // 5])
    write_clip(tmp_path / "a.ts", [PICTURE] * 5)
    with file_server(tmp_path) as address:
        assert difference(next(Live(f"{address}/a.mp4").frames()).image, PICTURE) < 3
        assert list(Live(f"{address}/a.ts").frames())[-1].time == pytest.approx(0.16)
        with pytest.raises(mien.MienError, match=r"cut\.mp4"):
            list(Live(f"{address}/cut.mp4").frames())


def test_a_run_can_be_stopped_while_it_connects():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        source, began = Live(f"http://127.0.0.1:{silent.getsockname()[1]}"), time.monotonic()
        threading.Timer(0.1, source.stop).start()
        assert list(source.frames()) == []
        assert time.monotonic() - began < 4
