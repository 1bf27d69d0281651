"""How alike two embeddings are, and how alike is alike enough.

A distance is 1 less the cosine: 0 for the same picture, and about 1 for strangers.
"""

import math
from functools import cache
from importlib.resources import files

import numpy as np

from mien.identity.embedder import Embedder

WEIGHTS_FILE = "average_embedding.npy"

SAME_WITHIN = 0.64
"""Two photos nearer than this show one person."""

# Set by the groups whose strangers lie nearest, not by the average: see docs/models.md.
_GALLERY_OF_ONE = 0.56
_PER_TENFOLD = 0.045


def gallery_limit(people: int) -> float:
    """The distance within which a face gets a name. More people hold more look-alikes."""
    return _GALLERY_OF_ONE - _PER_TENFOLD * math.log10(max(people, 1))


@cache
def _average() -> np.ndarray:
    with (files("mien") / "weights" / WEIGHTS_FILE).open("rb") as file:
        return np.load(file)


def directions(embeddings: np.ndarray, embedder: Embedder) -> np.ndarray:
    """Unit vectors whose products are cosines, from embeddings (..., d) or sums of them.

    All of SFace's embeddings lean one way, and some groups' more than others'. Taking that away
    parts strangers of one group further.
    """
    units = embeddings / np.linalg.norm(embeddings, axis=-1, keepdims=True)
    if not embedder.is_sface:
        return units
    centred = units - _average()
    return centred / np.linalg.norm(centred, axis=-1, keepdims=True)


def distances(embedding: np.ndarray, others: np.ndarray, embedder: Embedder) -> np.ndarray:
    """From one embedding to another, or to each of several."""
    return distances_to(embedding, directions(others, embedder), embedder)


def distances_to(embedding: np.ndarray, others: np.ndarray, embedder: Embedder) -> np.ndarray:
    """The same, where the `others` are `directions` already."""
    return np.maximum(1 - others @ directions(embedding, embedder), 0)
