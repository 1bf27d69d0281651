"""The detector and the fitter that the settings name."""

from typing import Any

from mien.core.settings import Settings
from mien.tracking.blaze import Blaze
from mien.tracking.clm.experts import Experts, shipped_experts
from mien.tracking.clm.fitter import Clm
from mien.tracking.finder import Finder
from mien.tracking.haar import Haar
from mien.tracking.mesh import Mesh


def finder_for(settings: Settings) -> Finder:
    """It loads, and the first time fetches, only the networks that it uses."""
    fitter: Mesh | Clm
    if settings.tracker == "mesh":
        fitter = Mesh()
    else:
        fitter = Clm(
            shipped_experts() if settings.tracker == "clm" else Experts.load(settings.tracker)
        )
    return Finder(Haar() if settings.detector == "haar" else Blaze(), fitter)


def describe_tracker(finder: Finder) -> Any:
    """What stands for the tracker among the settings. A file's path would not say what it holds."""
    if isinstance(finder.fitter, Clm):
        own = finder.fitter.experts is not shipped_experts()
        return {"sha256": finder.fitter.experts.digest()} if own else "clm"
    return "mesh"
