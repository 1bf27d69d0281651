"""How alike faces are."""

import os
from typing import Any, NamedTuple

import numpy as np

from mien.core.errors import SettingsError
from mien.core.faces import Faces
from mien.identity.aligning import aligned_face, identity_window
from mien.identity.embedder import embedder_named
from mien.identity.matching import SAME_WITHIN, directions, distances
from mien.learning.portraits import Portraits
from mien.media.photo import as_rgb, read_photo
from mien.pipeline.analyzer import Analyzer


class Comparison(NamedTuple):
    """`distance` is 0 for the same picture, and about 1 for strangers."""

    same: bool
    distance: float


def compare(first: Any, second: Any, **settings: Any) -> Comparison:
    """Whether two photos or clips, each of one face, show the same person.

    Of `Analyzer`'s keywords, `cropped` and `identity_model` apply.
    """
    embedder = embedder_named(settings.get("identity_model"))
    portraits = Portraits(embedder, choosy=False, cropped=bool(settings.get("cropped")))
    one, other = (portraits.embeddings(source).sum(axis=0) for source in (first, second))
    distance = float(distances(one, other, embedder))
    return Comparison(distance < SAME_WITHIN, distance)


def unlikeness(image: Any, **settings: Any) -> tuple[Faces, np.ndarray]:
    """A photo's fitted faces, and each one's mean distance to the others.

    The least looks most like the rest. The keywords are those of `Analyzer`.
    """
    picture = read_photo(image) if isinstance(image, str | os.PathLike) else as_rgb(image)
    faces = Analyzer(**settings).process(picture)
    faces = faces[np.isfinite(faces.mesh[:, 0, 0])]
    if len(faces) < 3:
        raise SettingsError(f"it takes three faces to rank them, and this shows {len(faces)}")
    embedder = embedder_named(settings.get("identity_model"))
    embeddings = [embedder(aligned_face(picture, identity_window(mesh))) for mesh in faces.mesh]
    units = directions(np.array(embeddings), embedder)
    return faces, (1 - units @ units.T).sum(axis=1) / (len(faces) - 1)
