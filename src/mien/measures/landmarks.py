"""The mesh's points, in the scheme that the user chose."""

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.core.schemes import SCHEMES
from mien.core.settings import Settings


class Landmarks:
    """Faces always have landmarks; the table has them only if a scheme was chosen."""

    needs = ("mesh",)

    def __init__(self, settings: Settings) -> None:
        self._vertices = SCHEMES[settings.landmarks or (478 if settings.has_irises else 66)]
        count = settings.landmarks or 0
        columns = tuple(f"{axis}_{point}" for axis in "xyz" for point in range(count))
        about = "Pixels; z is depth from the head's centre, and grows away from the lens."
        self.adds = (Field("landmarks", (len(self._vertices), 3), about, columns, unit="pixels"),)

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        mesh = batch.values["mesh"]
        return {"landmarks": mesh if len(self._vertices) == 478 else mesh[:, self._vertices]}
