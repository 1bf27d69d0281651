import pytest

from mien.effects.anonymize import STYLES, hide, places_in_photo, possible_faces
from mien.identity.aligning import aligned_face, identity_window
from mien.identity.embedder import Embedder
from mien.identity.matching import SAME_WITHIN, distances
from mien.workflows.samples import PORTRAITS, portrait


@pytest.mark.parametrize("name", PORTRAITS)
def test_no_style_leaves_a_face_that_is_recognised_at_its_own_landmarks(analyzer, name):
    image, embed = portrait(name), Embedder()
    faces = analyzer.process(image)
    window, places = identity_window(faces.mesh[0]), places_in_photo(possible_faces(image, faces))
    known = embed(aligned_face(image, window))
    for style in STYLES:
        shown = embed(aligned_face(hide(image, places, style, faces), window))
        assert distances(shown, known, embed) > SAME_WITHIN
