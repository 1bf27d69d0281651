import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

import mien
from mien.outputs.report import MOST_PLOTTED, write_report
from tests.timelines import during, recording, rows, timeline

TIMES = np.arange(250) / 25


class Page(HTMLParser):
    """What a reader sees: the text, the tables' rows and the words in each plot."""

    def __init__(self, path):
        super().__init__()
        self.text, self.rows, self.plots, self.tags, self.links = "", [], [], set(), []
        self._in_cell = False
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        if tag == "img":
            drawing = base64.b64decode(dict(attributes)["src"].partition(",")[2])
            self.plots.append([text.strip() for text in ElementTree.fromstring(drawing).itertext()])
        elif tag == "tr":
            self.rows.append([])
        elif tag == "td":
            self.rows[-1].append("")
            self._in_cell = True

    def handle_endtag(self, tag):
        self._in_cell &= tag != "td"

    def handle_data(self, data):
        self.text += data
        if self._in_cell:
            self.rows[-1][-1] += data


@pytest.fixture
def page_of(tmp_path):
    def make(*pieces, **metadata):
        recording(*pieces, **metadata).report(tmp_path / "report.html")
        return Page(tmp_path / "report.html")

    return make


def test_the_page_has_the_summary_the_plot_and_the_events_and_loads_nothing(page_of, tmp_path):
    page = page_of(rows(TIMES, smile=during(TIMES, (2, 4), (6, 7)), yaw=3.0))
    unknown = "not measured"
    assert ["Face 0", "10.0 s", unknown, unknown, "30%", unknown, "0:00 to 0:10"] in page.rows
    assert ["smile", "2", "1.5 s", "3.0 s"] in page.rows
    assert {"Head pose", "Smile"} <= set(page.plots[0])
    assert "Not measured for this face: eye contact, eye opening, gaze, expression" in page.text
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert not re.search(r"://|url\(|@import", (tmp_path / "report.html").read_text("utf-8"))


def test_a_share_that_is_nearly_none_or_all_does_not_round_to_it(page_of):
    once = during(TIMES, (0, 0.01))
    assert page_of(rows(TIMES, eye_contact=once, smile=1 - once)).rows[1][3:5] == ["<1%", ">99%"]


def test_a_table_with_no_face_says_so(page_of):
    for times in (TIMES, []):
        page = page_of(rows(times, face=None, smile=np.nan).astype({"source": "string"}))
        assert "No face was found" in page.text
        assert not page.plots


def test_a_face_with_only_boxes_is_seen_and_nothing_more(page_of):
    page = page_of(rows(TIMES, confidence=0.3, smile=np.nan))
    assert page.rows[1][:6] == ["Face 0", "10.0 s", *["not measured"] * 4]
    assert "Smile" not in page.plots[0]


def test_every_face_is_listed_and_the_longest_are_plotted(page_of):
    lengths = np.arange(2, MOST_PLOTTED + 5)
    page = page_of(rows(np.arange(lengths.sum()) / 25, face=np.repeat(lengths, lengths)))
    assert [row[0] for row in page.rows if row] == [f"Face {face}" for face in lengths]
    assert len(page.plots) == MOST_PLOTTED
    assert re.findall(r"Face (\d+) Time seen", page.text) == [str(face) for face in lengths[3:]]
    assert f"The {MOST_PLOTTED} that were measured longest" in page.text


def test_photos_are_listed_and_not_plotted(page_of):
    smiles = {"a.jpg": 0.9, "b.jpg": 0.1, "c.jpg": np.nan}
    photos = [rows([0], source=name, smile=smile) for name, smile in smiles.items()]
    page = page_of(*photos, rows([0], face=None, source="empty.jpg"))
    assert [row[3] for row in page.rows if row] == ["yes", "no", "not measured"]
    assert "Faces that smile50%" in page.text
    assert "1 source with no face empty.jpg" in page.text
    assert not page.plots


def test_users_text_stays_text(tmp_path):
    source, label = "<script>{{ 7 * 7 }} $x^$ é.mp4", "<b>$\\挥手$\x07"
    face = timeline(TIMES)
    face.events[label] = np.array([[1.0, 2.0]])
    table = recording(rows(TIMES, source=source)).to_arrow()
    write_report(tmp_path / "report.html", table, [face], {"problems": ["<i>cut short"]})
    page = Page(tmp_path / "report.html")
    assert not page.tags & {"script", "b", "i"}
    assert source in page.text
    assert "<i>cut short" in page.text
    assert [label, "1", "1.0 s", "1.0 s"] in page.rows
    assert r"<b>$\挥手$\x07" in page.plots[0]


def test_the_page_never_replaces_its_table(tmp_path):
    table = tmp_path / "table.csv"
    recording(rows(TIMES)).save(table)
    before = table.read_bytes()
    (tmp_path / "link.html").symlink_to(table)
    for name in ("table.csv", "link.html", "table.csv.meta.json"):
        with pytest.raises(mien.MienError, match=r"also an input|must end in \.html"):
            mien.Recording.load(table).report(tmp_path / name)
    assert table.read_bytes() == before
