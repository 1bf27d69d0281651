"""Fit the constrained local model: coarse to fine, and then check the result.

`shapes` says where landmarks may lie, `patches` and `experts` where they seem to lie, and
`mean_shift` brings the two together.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from mien.core.schemes import SCHEMES
from mien.geometry.crops import Square, crop
from mien.tracking.clm.experts import VIEWS, Experts
from mien.tracking.clm.mean_shift import Round, Search, fit_round
from mien.tracking.clm.shapes import Shape
from mien.tracking.clm.surface import surface_of
from mien.tracking.roles import MARGIN, Judged

FIRST = Search(scale=0, width=11, rigid_first=True)
FOLLOWING = (Search(1, 5), Search(2, 7))
CLOSING_IN = (Search(0, 7), Search(1, 9), *FOLLOWING)

_CROP_SIZE, _TEMPLATE_RIM = 48, 13
_GOOD_MATCH = 0.5


@dataclass(frozen=True, slots=True)
class ClmOutline(Judged):
    """A finished fit. `evidence` (66,) is what the check reads."""

    sure_logit = 2.0  # Faces reach about 7, and other things seldom 0.

    shape: Shape
    evidence: np.ndarray
    logit: float
    window: Square
    crop: np.ndarray

    def turn(self) -> float:
        return abs(self.shape.yaw)

    def face(self) -> Square:
        return self.shape.square

    def rough_points(self) -> np.ndarray:
        return self.shape.offsets + np.append(self.shape.origin, 0)


class Clm:
    """A `Fitter`."""

    sees_irises = False

    def __init__(self, experts: Experts) -> None:
        self.experts = experts

    def outline(
        self, image: np.ndarray, face: Square, before: ClmOutline | None = None
    ) -> ClmOutline:
        """Go on from the fit `before`; or with none, start from the mean face in `face`."""
        if before is None:
            last = self.rounds(image, face)[-2:]
        else:
            last = self._climb(image, _moved(image, face, before), FOLLOWING)
        shape, evidence = last[1].shape, (last[0].evidence + last[1].evidence) / 2
        logit = float(evidence @ self.experts.check[:-1] + self.experts.check[-1])
        window = shape.square._replace(side=shape.square.side * MARGIN)
        return ClmOutline(shape, evidence, logit, window, crop(image, window, _CROP_SIZE))

    def rounds(self, image: np.ndarray, face: Square) -> list[Round]:
        """Each round of a new fit. A detector tells no yaw, so the first tries every view."""
        tries = [fit_round(self.experts, image, Shape.filling(face, yaw), FIRST) for yaw in VIEWS]
        best = max(tries, key=lambda one: one.evidence.sum())
        return [best, *self._climb(image, best.shape, CLOSING_IN)]

    def refine(self, outlines: Sequence[ClmOutline]) -> np.ndarray:
        """The 66 landmarks, with the rest of the mesh as they imply it."""
        meshes = np.array([surface_of(outline.shape) for outline in outlines], np.float32)
        meshes[:, SCHEMES[66], :2] = [outline.shape.points for outline in outlines]
        return meshes

    def _climb(self, image: np.ndarray, shape: Shape, searches: Sequence[Search]) -> list[Round]:
        rounds = []
        for search in searches:
            rounds.append(fit_round(self.experts, image, shape, search))
            shape = rounds[-1].shape
        return rounds


def _moved(image: np.ndarray, expected: Square, before: ClmOutline) -> Shape:
    """The last shape, where the last crop's middle is found now. Heads outrun the experts."""
    was = before.window
    window = was._replace(x=expected.x, y=expected.y, side=expected.side * MARGIN)
    template = before.crop[_TEMPLATE_RIM:-_TEMPLATE_RIM, _TEMPLATE_RIM:-_TEMPLATE_RIM, 1]
    area = crop(image, window, _CROP_SIZE)[..., 1]
    _, match, _, corner = cv2.minMaxLoc(cv2.matchTemplate(area, template, cv2.TM_CCOEFF_NORMED))
    shift = np.subtract(corner, _TEMPLATE_RIM) * (match >= _GOOD_MATCH)
    step = window.matrix(_CROP_SIZE)[:, :2] @ shift + (window.x - was.x, window.y - was.y)
    growth, centre = window.side / was.side, np.array(was[:2])
    origin = centre + (before.shape.origin - centre) * growth + step
    return replace(before.shape, scale=before.shape.scale * growth, origin=origin)
