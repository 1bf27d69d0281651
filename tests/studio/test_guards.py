import json
import math
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed, InvalidStatus

from mien.core.errors import SettingsError
from mien.studio.messages import HEADER, LARGEST_MESSAGE, read_command, read_frame
from mien.studio.routes import LARGEST_UPLOAD
from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from tests.studio.tab import Tab, open_socket, request, sitter

ROUTES = [("GET", ""), ("GET", "studio.js"), ("GET", "download/x"), ("POST", "upload")]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(StudioSession(tmp_path_factory.mktemp("studio"))) as address:
        yield address


def test_the_page_is_served_on_loopback_under_a_strict_policy(address):
    assert urlsplit(address).hostname == "127.0.0.1"
    page = request(address)
    assert page.status == 200 and b"Teach a gesture" in page.body
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "//" not in policy
    assert request(address, "studio.js").headers["Content-Type"].startswith("text/javascript")
    assert request(address, Host=f"localhost:{urlsplit(address).port}").status == 200


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_checks_token_host_and_origin(address, method, path):
    port, token = urlsplit(address).port, urlsplit(address).path.strip("/")
    assert request(address, path, method).status != 403
    for start in ("/", f"/{token[:-1]}/", f"/{token}x/", "/%C3%A9/"):
        assert request(address, start + path, method).status == 403
    other = f"other.example:{port}"
    assert request(address, path, method, Host=other, Origin=f"http://{other}").status == 403
    for origin in (f"http://{other}", "null", f"http://127.0.0.1:{port + 1}"):
        assert request(address, path, method, Origin=origin).status == 403


def test_a_post_needs_an_origin(address):
    assert request(address, "sample", "POST", Origin=None).status == 403


def test_the_socket_checks_token_host_and_origin(address):
    port = urlsplit(address).port
    wrong_token = address[:-2] + "~/", f"http://127.0.0.1:{port}"
    for place, origin in [(address, "http://other.example"), (address, None), wrong_token]:
        with pytest.raises(InvalidStatus, match="403"), open_socket(place, origin=origin):
            pass
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec_WebSocket_Version": "13"}
    upgrade["Sec_WebSocket_Key"] = "AAAAAAAAAAAAAAAAAAAAAA=="
    for host, status in [(f"other.example:{port}", 403), (f"localhost:{port}", 101)]:
        response = request(address, "socket", Host=host, Origin=f"http://{host}", **upgrade)
        assert response.status == status


def test_only_the_page_and_its_own_results_can_be_fetched(address):
    for path in ("../guard.py", "%2e%2e/guard.py", "download/..%2Fx", "download/gestures.mien"):
        assert request(address, path).status == 404


def test_an_upload_past_the_limit_is_refused_before_it_is_read(address):
    response = request(address, "upload?name=a.mp4", "POST", Content_Length=str(LARGEST_UPLOAD + 1))
    assert response.status == 413 and "up to 1 GB" in json.loads(response.body)["problem"]
    assert request(address, "upload", "POST", Transfer_Encoding="chunked").status == 411


def test_a_bad_message_gets_a_problem_and_a_huge_one_ends_only_its_socket(address):
    bad = ["{", "[]", '{"do": 1}', "x" * 3000, b"abc", HEADER.pack(math.nan, 1, 1) + bytes(4)]
    with Tab(address) as tab:
        for message in bad:
            tab.send(message)
        assert len(tab.problems) == len(bad)
        with pytest.raises(ConnectionClosed):
            tab.send(bytes(LARGEST_MESSAGE + 1))
    with Tab(address) as tab:
        assert len(tab.show(sitter())["faces"]) == 1


def test_a_port_in_use_is_named(address):
    port = urlsplit(address).port
    with pytest.raises(SettingsError, match=f"port {port} is in use"), serving(None, port):
        pass


@given(st.binary(max_size=40) | st.text(max_size=40))
def test_any_message_is_read_or_refused(message):
    try:
        read = read_frame(message) if isinstance(message, bytes) else read_command(message)
    except SettingsError as error:
        assert "damaged" in str(error)
    else:
        assert len(read) == 2
