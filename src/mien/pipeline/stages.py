"""Which stages the settings ask for, and in what order they run."""

from collections.abc import Iterable, Sequence

from mien.core.errors import SettingsError
from mien.core.fields import BOX, CONFIDENCE, MESH, Field
from mien.core.protocols import Stage
from mien.core.settings import Settings
from mien.measures.action_units import ActionUnits
from mien.measures.blendshapes import Blendshapes
from mien.measures.calibration import CalibratedFace, Calibration
from mien.measures.controls import Controls
from mien.measures.expression import Expression
from mien.measures.eye_opening import EyeOpening
from mien.measures.eye_pixels import EyePixels
from mien.measures.face_crop import FaceCrop
from mien.measures.face_pixels import FacePixels
from mien.measures.gaze import Gaze
from mien.measures.landmarks import Landmarks
from mien.measures.placement import Placement
from mien.measures.pose import Pose
from mien.measures.shape import Shape
from mien.measures.signature import Signature

# The fields that each measure shows, in the table's order.
MEASURES = {
    "pose": ("pose",),
    "signature": ("signature",),
    "controls": ("controls",),
    "eyes": ("eye_open", "gaze", "eye_contact"),
    "expression": ("expression", "smile", "expression_features"),
    "action_units": ("action_units",),
    "blendshapes": ("blendshapes",),
}
DEFAULT_MEASURES = tuple(name for name in MEASURES if name != "blendshapes")
_FROM_IRISES = ("eyes", "blendshapes")


def _all_stages(settings: Settings, calibration: Calibration | None) -> list[Stage]:
    """Every stage, each after those that it needs. Making one loads nothing."""
    return [
        Shape(settings),
        Pose(),
        Signature(),
        Controls(),
        Placement(),
        EyePixels(),
        FaceCrop(),
        FacePixels(),
        CalibratedFace(calibration),
        EyeOpening(),
        Gaze(settings, calibration),
        ActionUnits(settings, calibration),
        Expression(settings, calibration),
        Blendshapes(calibration if "blendshapes" in chosen_measures(settings) else None),
        Landmarks(settings),
    ]


def every_field(settings: Settings) -> list[Field]:
    """The fields of all of mien's own stages, shown or not."""
    added = (field for stage in _all_stages(settings, None) for field in stage.adds)
    return [CONFIDENCE, BOX, MESH, *added]


def chosen_measures(settings: Settings) -> tuple[str, ...]:
    """The names of the measures to take."""
    lacking = () if settings.has_irises else _FROM_IRISES
    usual = [name for name in DEFAULT_MEASURES if name not in lacking]
    chosen = usual if settings.measure is None else settings.measure
    if refused := [name for name in chosen if name in lacking]:
        raise SettingsError(
            f"the measure {refused[0]!r} needs the irises, which only the mesh tracker finds"
        )
    if unknown := [name for name in chosen if name not in MEASURES]:
        raise SettingsError(
            f"no measure is called {unknown[0]!r}; there are: {', '.join(MEASURES)}"
        )
    return tuple(name for name in MEASURES if name in chosen)


def plan(
    settings: Settings,
    calibration: Calibration | None,
    extra: Sequence[Stage] = (),
    also: Iterable[str] = (),
) -> tuple[list[Stage], dict[str, Field]]:
    """New stages for one source, and the fields that users see, by name.

    The `extra` stages come last, and are shown. The fields named in `also` are made, but not shown.
    """
    shown = [name for measure in chosen_measures(settings) for name in MEASURES[measure]]
    shown += ["calibrated", "landmarks"] if calibration else ["landmarks"]
    shown += [field.name for stage in extra for field in stage.adds]
    wanted = {*shown, *also}
    stages: list[Stage] = []
    for stage in reversed([*_all_stages(settings, calibration), *extra]):
        if any(field.name in wanted for field in stage.adds):
            stages.insert(0, stage)
            wanted.update(stage.needs)
    added = {field.name: field for stage in stages for field in stage.adds}
    fields = (CONFIDENCE, BOX, MESH, *(added[name] for name in shown))
    return stages, {field.name: field for field in fields}


def split_by_needs(stages: list[Stage], known: set[str]) -> tuple[list[Stage], list[Stage]]:
    """The stages that can run from the `known` fields alone, and the rest."""
    first: list[Stage] = []
    for stage in stages:
        if known.issuperset(stage.needs):
            first.append(stage)
            known = known | {field.name for field in stage.adds}
    return first, [stage for stage in stages if stage not in first]
