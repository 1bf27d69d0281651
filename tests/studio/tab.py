"""Talk to a studio as its page does, without a browser."""

import http.client
import json
import struct
from urllib.parse import urlsplit

import cv2
import numpy as np
from websockets.sync.client import connect

from mien.studio.messages import HEADER
from mien.workflows.samples import paste
from tests.scenes import scene, with_lids_down


def sitter(name="collins", eyes_shut=False, shift=0.0, size=(320, 240)):
    canvas = scene(size=size)
    face = with_lids_down(name, *(0, 1) * eyes_shut)
    paste(canvas, face, size[0] / 2 + shift, size[1] / 2, size[1] * 1.3, shift / 4)
    return canvas


def request(address, path="", method="GET", body=None, **headers):
    """The response, with its `body`. A POST comes from the page unless it says otherwise."""
    url = urlsplit(address)
    headers = {"Origin": f"http://{url.netloc}" if method == "POST" else None} | headers
    connection = http.client.HTTPConnection(url.netloc, timeout=60)
    try:
        given = {name.replace("_", "-"): value for name, value in headers.items() if value}
        connection.request(method, path if path.startswith("/") else url.path + path, body, given)
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


def open_socket(address, path="socket", **options):
    options = {"origin": f"http://{urlsplit(address).netloc}"} | options
    return connect(address.replace("http", "ws", 1) + path, proxy=None, max_size=None, **options)


class Tab:
    """`state` is the latest; `news` and `problems` are all that were told."""

    def __init__(self, address, path="socket"):
        self._connecting = open_socket(address, path)
        self.state, self.news, self.problems, self.time = None, [], [], 0.0

    def __enter__(self):
        self.socket = self._connecting.__enter__()
        self._ask()
        return self

    def __exit__(self, *error):
        self._connecting.__exit__(*error)

    def do(self, name, text=""):
        self._ask(json.dumps({"do": name, "text": text}))

    def show(self, image, seconds=0.04):
        """The answer to a camera's frame that comes `seconds` after the last."""
        self.time += seconds
        header = HEADER.pack(self.time, image.shape[1], image.shape[0])
        return self._ask(header + cv2.cvtColor(image, cv2.COLOR_RGB2RGBA).tobytes())

    def next(self):
        """The answer for a dropped file's next frame."""
        return self._ask(b"")

    def send(self, message):
        return self._ask(message)

    def sit_through(self, picture_for):
        """Show `picture_for(label, frame)` until no hold is left. Gives the labels asked for."""
        asked, hold = [], self.show(scene(size=(64, 48)))["hold"]
        for frame in range(500):
            if hold is None:
                return asked
            asked += [hold["label"]] * (hold["label"] not in asked)
            image = picture_for(hold["label"], frame)
            answer = self.show(image, 1.5 if hold["countdown"] else 0.3)
            hold = answer and answer["hold"]  # A frame that meets a problem is skipped.
        raise AssertionError(f"still holding: {hold}")

    def _ask(self, *messages):
        """The server answers in order, so the refusal of a made-up command marks the end."""
        for message in (*messages, json.dumps({"do": "the end", "text": ""})):
            self.socket.send(message)
        answer = None
        while True:
            reply = self.socket.recv(60)
            if isinstance(reply, bytes):
                end = 4 + struct.unpack_from("<I", reply)[0]
                answer = json.loads(reply[4:end])
                if jpeg := reply[end:]:
                    answer["picture"] = cv2.imdecode(np.frombuffer(jpeg, np.uint8), 1)[..., ::-1]
                continue
            match json.loads(reply):
                case {"problem": "there is no command 'the end'"}:
                    return answer
                case {"problem": problem}:
                    self.problems.append(problem)
                case {"news": news}:
                    self.news.append(news)
                case {"state": state}:
                    self.state = state
