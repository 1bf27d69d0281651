"""Headless Chromium, with a clip as its camera."""

import shutil
from contextlib import contextmanager

import cv2

_OFF_THE_NETWORK = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run", "--no-proxy-server"),
)


def write_camera_clip(path, images):
    """A .y4m file at 30 frames a second. Chromium reads it anew whenever the camera opens."""
    height, width = images[0].shape[:2]
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F30:1 Ip A1:1 C420jpeg\n".encode())
        for image in images:
            file.write(b"FRAME\n" + cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420).tobytes())
    return draft.replace(path)


def command_line(camera_clip):
    """The program, then its flags."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "this needs Chromium on PATH"
    camera = f"--use-file-for-fake-video-capture={camera_clip}"
    return program, "--disable-gpu", *_OFF_THE_NETWORK, "--use-fake-device-for-media-stream", camera


@contextmanager
def chromium(camera_clip):
    """A page may use the camera only if its context has that permission."""
    from playwright.sync_api import sync_playwright

    program, *flags = *command_line(camera_clip), "--deny-permission-prompts"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        try:
            yield browser
        finally:
            browser.close()
