"""Turn faces in photos and videos into signals."""

from mien.core.errors import MienError
from mien.core.faces import Face, Faces
from mien.core.version import __version__
from mien.drawing.overlay import draw
from mien.pipeline.analyzer import Analyzer
from mien.pipeline.recording import Recording
from mien.pipeline.shortcuts import analyze_image, analyze_video

__all__ = [
    "Analyzer",
    "Face",
    "Faces",
    "MienError",
    "Recording",
    "__version__",
    "analyze_image",
    "analyze_video",
    "draw",
]
