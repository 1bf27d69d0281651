"""The pages, end to end."""

import re

import numpy as np
import pandas as pd
import pillow_heif
import pytest
from PIL import Image
from playwright.sync_api import expect

from mien.studio.capture_session import CaptureSession
from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from mien.workflows.capture import Capture
from tests.identity.conftest import sface  # noqa: F401
from tests.scenes import centre, only
from tests.studio.browser import chromium, write_camera_clip
from tests.studio.tab import sitter

pytestmark = pytest.mark.full

MARKUP = "<img src=x>"
PATIENCE = 90_000
# Where the marks lie across the overlay, and whether the picture under them is flipped.
MARKS = """() => {
    const canvas = document.getElementById("overlay"), {width, height} = canvas;
    const {data} = canvas.getContext("2d").getImageData(0, 0, width, height);
    let sum = 0, count = 0;
    for (let at = 0; at < width * height; at++)
        if (data[4 * at + 3]) { sum += at % width; count++; }
    const style = getComputedStyle(document.getElementById("picture"));
    return [sum / count / width, new DOMMatrix(style.transform).a < 0];
}"""


@pytest.fixture(scope="module")
def camera_file(tmp_path_factory):
    return tmp_path_factory.mktemp("camera") / "camera.y4m"


@pytest.fixture(scope="module")
def browser(camera_file):
    expect.set_options(timeout=PATIENCE)
    with chromium(camera_file) as browser:
        yield browser


@pytest.fixture
def sit(camera_file):
    """Choose what the camera shows when it is next opened."""

    def sit(shift=0, **how):
        write_camera_clip(camera_file, [sitter(shift=shift + n, **how) for n in (0, 1, 2, 3, 2, 1)])

    sit()
    return sit


@pytest.fixture
def visit(browser, sit):
    """Open a tab. Any error in it, and any request that leaves the studio, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1200, "height": 800}), []
    context.set_default_timeout(PATIENCE)

    def visit(address, camera=True, without=None):
        context.grant_permissions(["camera"] * camera)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line))
        page.on("request", lambda one: one.url.startswith(address) or faults.append(one.url))
        page.on("dialog", lambda dialog: dialog.accept())
        if without:
            page.add_init_script(f"delete window.{without}")
        page.goto(address)
        return page

    yield visit
    context.close()
    assert not faults


def heading(page, name):
    return expect(page.get_by_role("heading", name=name))


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.keyboard.press("Enter")


def meter(page, name):
    return expect(page.get_by_role("meter", name=name, exact=True))


def test_teaching_from_the_keyboard_survives_a_reload_and_downloads(address, visit, sit, tmp_path):
    page = visit(address)
    heading(page, "Face 0").to_be_visible()
    meter(page, "happiness").to_contain_class("high")
    enter(page, "Gesture's name", MARKUP)
    expect(page.get_by_text("Step 2 of 2")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#hold")).to_be_hidden()

    sit(eyes_shut=True)
    page.reload()
    heading(page, "Face 0").to_be_visible()
    enter(page, "Gesture's name", MARKUP)
    meter(page, MARKUP).to_contain_class("high")
    assert page.locator("#tools img, #notices img, #hold img").count() == 0
    with page.expect_download() as download:
        page.get_by_role("link", name="Download gestures.mien").press("Enter")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert only(sitter(eyes_shut=True), classifiers=[file]).gestures.label == MARKUP

    sit()
    page.reload()
    meter(page, "resting face").to_contain_class("high")


@pytest.mark.parametrize("mirror", [False, True])
def test_the_self_view_is_a_mirror_and_the_table_is_not(folder, visit, sit, mirror):
    sit(shift=60)
    across = centre(only(sitter(shift=60)))[0] / 320
    with serving(StudioSession(folder, mirror=mirror)) as address:
        # Other browsers get their frames another way, which one of the two runs takes.
        page = visit(address, without="MediaStreamTrackProcessor" * mirror)
        heading(page, "Face 0").to_be_visible()
        assert page.evaluate(MARKS) == [pytest.approx(1 - across, abs=0.03), True]
        page.get_by_role("button", name="Record").click()
        expect(page.get_by_text(re.compile("Recording (?!0:00)"))).to_be_visible()
        page.get_by_role("button", name="Stop").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download recording").click()
        table = pd.read_csv(download.value.path())
    middle = np.mean(table.box_left + table.box_right) / 2 / 320
    assert middle == pytest.approx(1 - across if mirror else across, abs=0.03)
    heading(page, "mien has stopped").to_be_visible()


def test_without_a_camera_files_work_and_a_second_tab_must_ask(address, visit, tmp_path, clip):
    page = visit(address, camera=False)
    heading(page, "The camera is blocked").to_be_visible()
    page.get_by_role("button", name="Try the sample").click()
    page.get_by_role("button", name="Face 1").click()
    heading(page, "Face 1").to_be_visible()

    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["hello"], "notes.txt"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }""")
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: not a photo or video")
    pillow_heif.from_pillow(Image.fromarray(sitter("hopper"))).save(tmp_path / "me.heic")
    page.set_input_files("#file", tmp_path / "me.heic")
    heading(page, "Face 0").to_be_visible()
    enter(page, "Person's name", MARKUP)
    heading(page, MARKUP).to_be_visible()
    page.get_by_role("button", name=f"Forget {MARKUP}").click()
    heading(page, "Face 0").to_be_visible()
    page.set_input_files("#file", clip)
    expect(page.locator("#pace")).to_contain_text("frames/s")

    second = visit(address, camera=False)
    second.get_by_role("button", name="Use it here").click()
    heading(second, "The camera is blocked").to_be_visible()
    heading(page, "mien is open in another tab").to_be_visible()


def test_a_guided_capture(folder, visit):
    with Capture(folder, [MARKUP], 3) as capture, serving(CaptureSession(capture)) as address:
        page = visit(address)
        expect(page.locator("#curtain")).to_be_hidden()
        enter(page, "New participant's name", MARKUP)
        for step in ("Start practice", "Start capture"):
            expect(page.get_by_role("button", name=step)).to_be_focused()
            assert not list(folder.rglob("*.jpg"))
            page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Next participant")).to_be_focused()
        assert page.locator("#tools img").count() == 0
    saved = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.jpg"))
    assert saved == [f"img-src-x-1/p001/s1/00{number}.jpg" for number in (1, 2, 3)]


def test_an_effect_takes_the_place_of_the_picture_and_the_marks(address, visit):
    middle = """() => [...document.getElementById("picture").getContext("2d")
        .getImageData(160, 100, 1, 1).data].map((level) => level < 90)"""
    page = visit(address)
    heading(page, "Face 0").to_be_visible()
    assert page.evaluate(middle) == [False] * 4
    page.get_by_role("combobox", name="Alter the picture").select_option("anonymize")
    expect(page.get_by_label("Style")).to_be_visible()
    page.evaluate("""async () => { for (const _ of [1, 2]) await new Promise(
        (done) => document.addEventListener("frame", done, {once: true})); }""")
    assert page.evaluate(middle) == [True, True, True, False]
    assert np.isnan(page.evaluate(MARKS)[0])
