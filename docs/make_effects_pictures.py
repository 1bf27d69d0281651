"""Make the pictures of effects.md: python docs/make_effects_pictures.py"""

from pathlib import Path

import cv2
import numpy as np

import mien
from mien.effects.amplify import Amplify
from mien.effects.average import Average
from mien.effects.morph import Morph
from mien.effects.swap import Swap
from mien.geometry.crops import Square, crop
from mien.media.photo import write_photo
from mien.workflows.samples import PORTRAITS, portrait


def save(name: str, *rows: list[np.ndarray]) -> None:
    sheet = np.vstack([np.hstack(row) for row in rows])
    write_photo(Path(__file__).with_name("images") / f"{name}.jpg", sheet)


def close_up(image: np.ndarray, faces: mien.Faces) -> np.ndarray:
    return crop(image, Square(*faces.mesh[0, 6, :2], 270), 240)


analyzer = mien.Analyzer(measure="")
people = [(portrait(name), analyzer.process(portrait(name))) for name in PORTRAITS]
photos = [(image, faces.mesh[0, :468]) for image, faces in people]

mean = Average([points for _, points in photos], 320)
for photo in photos:
    mean.add(*photo)
save("average", [photos[0][0], mean.picture(), photos[1][0]])

between = Morph(*photos)
save(
    "morph",
    [cv2.resize(between.at(n / 4), (240, 240), interpolation=cv2.INTER_AREA) for n in range(5)],
)

collins, hopper = people
swapped = Swap(hopper[0], hopper[1].mesh[0])(*collins)
save("swap", [hopper[0], collins[0], swapped])

save(
    "amplify", *([close_up(Amplify(gain)(*one), one[1]) for gain in (0, 1, 2, 3)] for one in people)
)
