import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mien.identity.embedder import Embedder
from mien.identity.roster import Roster


@given(st.lists(st.sampled_from(["Ada", "ADA", "Bo", "Cy", "Di"]), min_size=1, max_size=12))
def test_a_roster_that_grew_answers_as_one_that_was_made_whole(names):
    faces = np.random.default_rng(0).normal(size=(len(names), 128)).astype(np.float32)
    faces /= np.linalg.norm(faces, axis=1, keepdims=True)
    roster, embedder = Roster("a", "b"), Embedder()
    for name, face in zip(names, faces, strict=True):
        roster = roster.with_faces(name, face[None])
        whole = Roster("a", "b", roster.faces)
        assert all(roster.nearest(one, embedder) == whole.nearest(one, embedder) for one in faces)
        assert roster.nearest(face, embedder)[0].casefold() == name.casefold()
