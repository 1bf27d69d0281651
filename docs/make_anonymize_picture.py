"""Draw images/anonymize.jpg, the four styles: python docs/make_anonymize_picture.py"""

from pathlib import Path

import numpy as np

import mien
from mien.effects.anonymize import STYLES, Anonymizer
from mien.geometry.crops import resize
from mien.media.photo import write_photo
from mien.workflows.samples import PORTRAITS, portrait

rows = []
for image in map(portrait, PORTRAITS):
    faces = mien.analyze_image(image)
    rows.append(np.hstack([image, *(Anonymizer(style)(image, faces) for style in STYLES)]))
write_photo(
    Path(__file__).with_name("images") / "anonymize.jpg", resize(np.vstack(rows), 1500, 600)
)
