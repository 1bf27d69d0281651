import pytest

import mien
from mien.studio.server import serving
from mien.studio.studio_session import StudioSession
from tests.scenes import difference, only
from tests.studio.tab import Tab, sitter

FACE = slice(70, 150), slice(190, 250)  # Of a sitter 60 pixels to the right.


@pytest.mark.parametrize("mirror", [False, True])
def test_each_effect_lies_on_the_face_and_the_measures_stay(folder, mirror):
    image = sitter(shift=60)
    with serving(StudioSession(folder, mirror=mirror)) as address, Tab(address) as tab:
        for effect in ("swap hopper", "amplify 3", "anonymize blur"):
            tab.do("effect", effect)
            answer = tab.show(image)
            assert difference(answer["picture"][FACE], image[FACE]) > 5
            assert difference(answer["picture"][:, :80], image[:, :80]) < 2
            assert (answer["marks"], answer["faces"][0]["smile"] > 0.9) == (False, True)
        assert not mien.analyze_image(answer["picture"].copy())
        tab.do("effect", "none")
        assert "picture" not in tab.show(image)
        assert not tab.problems


def test_a_taken_face_is_the_neutral_or_the_one_to_wear(address):
    image = sitter(shift=60)
    with Tab(address) as tab:
        for wrong in ("swap taken", "amplify nan", "amplify x", "anonymize ink", "melt"):
            tab.do("effect", wrong)
        assert (len(tab.problems), tab.state["effect"]["kind"]) == (5, "none")
        tab.do("effect", "amplify 3")
        tab.do("take face")
        tab.sit_through(lambda *_: image)
        assert difference(tab.show(image)["picture"][FACE], image[FACE]) < 4

        tab.do("effect", "swap")
        tab.do("take face")
        tab.sit_through(lambda *_: sitter("hopper"))
        worn = [tab.show(image, 0.1) for _ in range(4)][-1]["picture"]
        assert tab.state["effect"]["face"] == "taken"
        assert difference(worn[FACE], image[FACE]) > 5
        assert only(worn.copy()).fitted
