"""One call for one photo or one video."""

import os
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mien.core.errors import InputError
from mien.core.faces import Faces
from mien.media.inputs import open_media
from mien.media.photo import read_photo
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.recording import Recording

if TYPE_CHECKING:
    from PIL.Image import Image


def analyze_image(image: "str | os.PathLike[str] | np.ndarray | Image", **settings: Any) -> Faces:
    """The faces in a photo, from left to right. It may be a path, an RGB array or a Pillow image.

    The keywords are those of `Analyzer`.
    """
    analyzer = Analyzer(**settings)
    if isinstance(image, str | os.PathLike):
        return replace(analyzer.process(read_photo(image)), source=os.fspath(image))
    return analyzer.process(image)


def analyze_video(
    path: str | os.PathLike[str],
    start: float | None = None,
    end: float | None = None,
    **settings: Any,
) -> Recording:
    """A row for each face in each frame, from `start` up to `end` seconds.

    The other keywords are those of `Analyzer`. A damaged video gives a warning, and the rows that
    could be read.
    """
    import pyarrow as pa

    from mien.outputs.rows import RowSink

    analyzer = Analyzer(**settings)
    results = analyzer.stream(open_media(path), start, end)
    batches: list[pa.RecordBatch] = []
    problem = None
    with RowSink(analyzer.fields, batches.append) as rows:
        try:
            for _, faces in results:
                rows.write(faces)
        except InputError as error:
            if not rows.frames:
                raise
            problem = str(error)
            warnings.warn(problem, stacklevel=2)
    metadata = analyzer.describe() | {
        "start": start,
        "end": end,
        "problems": [problem] if problem else [],
    }
    return Recording(pa.Table.from_batches(batches, rows.schema), metadata, problem)
