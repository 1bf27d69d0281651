"""The studio in headless Chromium: frames a second, and the time from a frame to its overlay.

The camera is a clip of a shipped portrait, 640 by 480 at 30 frames a second, and every default
measure is on. A frame's time runs from when the browser can hand it to the page, and so includes
any wait for the frame before it, until its picture, marks and bars are drawn. The camera's own
delay and the wait for the screen's next refresh are not in it.
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from websockets.sync.client import connect

from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from tests.studio.browser import command_line, write_camera_clip
from tests.studio.tab import request, sitter

_WARM_UP_SECONDS = 5
# Listeners run in order, so this one follows all of the page's drawing.
_WATCH = """new Promise(resolve => {
    const frames = [];
    document.addEventListener("frame", ({detail}) =>
        frames.push([detail.captured, performance.now(), detail.faces.length]));
    setTimeout(() => resolve(frames), %f * 1000);
})"""


@contextmanager
def page_at(address: str, clip: Path) -> Iterator[Callable[[str], Any]]:
    """Gives a way to run a script. Playwright would copy every frame, and halve the rate."""
    profile = clip.with_name("profile")
    flags = ["--headless", "--window-size=1440,900", "--use-fake-ui-for-media-stream"]
    flags += ["--remote-debugging-port=0", f"--user-data-dir={profile}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    line = [*command_line(clip), *flags, address]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as browser:
        try:
            while not (profile / "DevToolsActivePort").exists() and browser.poll() is None:
                time.sleep(0.1)
            time.sleep(_WARM_UP_SECONDS)
            port = (profile / "DevToolsActivePort").read_text().split()[0]
            tabs = json.loads(request(f"http://127.0.0.1:{port}/", "json").body)
            (tab,) = (tab for tab in tabs if tab["url"] == address)
            with connect(tab["webSocketDebuggerUrl"], proxy=None) as socket:

                def run(script: str) -> Any:
                    asked = {"expression": script, "awaitPromise": True, "returnByValue": True}
                    socket.send(
                        json.dumps({"id": 1, "method": "Runtime.evaluate", "params": asked})
                    )
                    return json.loads(socket.recv())["result"]["result"].get("value")

                yield run
        finally:
            browser.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    seconds = parser.parse_args().seconds
    cv2.setNumThreads(1)  # As the command does.
    images = [sitter(shift=30 * math.sin(math.tau * n / 90), size=(640, 480)) for n in range(90)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        clip = write_camera_clip(Path(scratch, "camera.y4m"), images)
        with serving(StudioSession(Path(scratch))) as address, page_at(address, clip) as run:
            captured, drawn, faces = np.array(run(_WATCH % seconds)).T
    median, late = np.percentile(drawn - captured, [50, 95])
    print(f"{(len(drawn) - 1) / np.ptp(drawn) * 1000:.1f} frames a second")
    print(f"frame to overlay: median {median:.0f} ms, 95th percentile {late:.0f} ms")
    print(f"a face in {np.mean(faces == 1):.0%} of {len(faces)} frames")


if __name__ == "__main__":
    main()
