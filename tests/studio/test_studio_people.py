import pytest

import mien
from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from tests.identity.conftest import sface  # noqa: F401
from tests.studio.tab import Tab, request, sitter


def enrol(tab, name, portrait):
    tab.do("enrol", name)
    tab.sit_through(lambda _, frame: sitter(portrait, shift=frame))


def named(tab, portrait):
    tab.do("camera")
    return [tab.show(sitter(portrait), 0.2) for _ in range(4)][-1]["faces"][0]["person"]


def test_people_reach_the_disk_only_when_that_is_asked_for(address, folder):
    with Tab(address) as tab:
        enrol(tab, "../Eileen", "collins")
        assert (named(tab, "collins"), named(tab, "hopper")) == ("../Eileen", None)
        assert not folder.exists() and not tab.state["people"]["kept"]
        tab.do("keep people")
        assert mien.Gallery(folder / "people.gallery").names == ["../Eileen"]
        tab.do("forget", "../eileen")
        assert named(tab, "collins") is None and not tab.problems
    assert mien.Gallery(folder / "people.gallery").names == []


@pytest.mark.full
def test_a_named_gallery_is_made_and_kept_up_to_date(folder, tmp_path):
    file = tmp_path / "lab.gallery"
    with serving(StudioSession(folder, gallery=str(file))) as address, Tab(address) as tab:
        enrol(tab, "Grace", "hopper")
        assert mien.Gallery(file).names == ["Grace"] and not folder.exists()
        enrol(tab, "Ada", "hopper")
        assert "already enrolled as 'Grace'" in tab.problems[0]
        request(address, "sample", "POST")
        assert [face["person"] for face in tab.next()["faces"]] == [None, "Grace"]
        tab.do("enrol", "Both")
        assert "shows 2 faces" in tab.problems[1]
    assert mien.Gallery(file).names == ["Grace"]
