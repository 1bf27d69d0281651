"""Turn faces in photos, videos and webcams into signals."""

from typing import TYPE_CHECKING, Any

from mien.core.errors import MienError
from mien.core.faces import Face, Faces
from mien.core.version import __version__
from mien.drawing.overlay import draw
from mien.learning.gallery import Gallery
from mien.outputs.streaming.osc import OscSink
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.recording import Recording
from mien.pipeline.shortcuts import analyze_image, analyze_video

if TYPE_CHECKING:
    from mien.learning.classifier import Classifier

__all__ = [
    "Analyzer",
    "Classifier",
    "Face",
    "Faces",
    "Gallery",
    "MienError",
    "OscSink",
    "Recording",
    "__version__",
    "analyze_image",
    "analyze_video",
    "draw",
]


def __getattr__(name: str) -> Any:
    """`Classifier` brings scikit-learn, which takes longer to import than all the rest."""
    if name != "Classifier":
        raise AttributeError(f"module 'mien' has no attribute {name!r}")
    from mien.learning.classifier import Classifier

    return Classifier
