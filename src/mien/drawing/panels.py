"""What a face's plot shows: its panels, their columns and the words for them."""

from typing import NamedTuple

from mien.drawing.chart import BLUE, GREEN, INK, ORANGE, PURPLE
from mien.measures.action_units import UNITS
from mien.measures.expression import CLASSES
from mien.series.summary import EYE_OPENINGS

_UNIT_NAMES = {
    1: "inner brow raiser",
    2: "outer brow raiser",
    4: "brow lowerer",
    5: "upper lid raiser",
    6: "cheek raiser",
    7: "lid tightener",
    9: "nose wrinkler",
    10: "upper lip raiser",
    12: "lip corner puller",
    14: "dimpler",
    15: "lip corner depressor",
    17: "chin raiser",
    18: "lip pucker",
    20: "lip stretcher",
    23: "lip tightener",
    24: "lip pressor",
    25: "lips part",
    26: "jaw drop",
    43: "eyes closed",
}


class Panel(NamedTuple):
    """`labels` names each column. With a `shade` they are rows of that colour, and else curves."""

    title: str
    unit: str
    labels: dict[str, str]
    colours: tuple[str, ...] = ()
    shade: str | None = None
    angles: bool = False


PANELS = (
    Panel("Eye contact", "probability", {"eye_contact": "looks into the lens"}, (BLUE,)),
    Panel(
        "Eye opening",
        "0 shut, 1 open",
        {"eye_open_left": "their left eye", "eye_open_right": "their right eye"},
        (PURPLE, GREEN),
    ),
    Panel(
        "Gaze",
        "degrees from the lens",
        {"gaze_yaw": "yaw (+ to image's right)", "gaze_pitch": "pitch (+ up)"},
        (BLUE, ORANGE),
        angles=True,
    ),
    Panel(
        "Head pose",
        "degrees from facing the lens",
        {"yaw": "yaw (+ to image's right)", "pitch": "pitch (+ up)", "roll": "roll (+ clockwise)"},
        (BLUE, ORANGE, GREEN),
        angles=True,
    ),
    Panel("Smile", "probability", {"smile": "smiles"}, (ORANGE,)),
    Panel(
        "Expression",
        "probability",
        {f"expression_{name}": name for name in CLASSES},
        shade="#b4530a",
    ),
    Panel(
        "Action units",
        "estimates, 0 at rest",
        {f"au{unit:02}": f"{_UNIT_NAMES[unit]}, AU{unit:02}" for unit in UNITS},
        shade="#0b6650",
    ),
)

PLOTTED_COLUMNS = tuple(column for panel in PANELS for column in panel.labels)


class EventKind(NamedTuple):
    """`columns` are those that the event is found in."""

    label: str
    columns: tuple[str, ...] = ()
    colour: str = INK


EVENT_KINDS = {
    "blink": EventKind("blink", EYE_OPENINGS, PURPLE),
    "wink_left": EventKind("left wink", EYE_OPENINGS, PURPLE),
    "wink_right": EventKind("right wink", EYE_OPENINGS, PURPLE),
    "eye_contact": EventKind("eye contact", ("eye_contact",), BLUE),
    "smile": EventKind("smile", ("smile",), ORANGE),
    "nod": EventKind("nod", ("pitch",), GREEN),
    "shake": EventKind("head shake", ("yaw",), GREEN),
}


def event_kinds(names: set[str]) -> dict[str, EventKind]:
    """These events in the order of the plot: mien's own, then a user's under their own names."""
    own = {name: kind for name, kind in EVENT_KINDS.items() if name in names}
    return own | {name: EventKind(name) for name in sorted(names - own.keys())}
