"""Where the eyes look, and whether that is into the lens."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from mien.core.fields import Field
from mien.core.protocols import Batch
from mien.core.settings import Settings
from mien.geometry.crops import levelled
from mien.geometry.eyeball import from_gaze_angles, sideways_gaze, to_gaze_angles
from mien.measures.calibration import Calibration
from mien.series.smoothing import TrackSmoother, Tuning
from mien.series.steadying import TrackSteadier

GAZE = Field.of(
    "gaze",
    "Degrees from looking into the lens, with the head's signs. Empty while the eyes are shut.",
    *("gaze_yaw", "gaze_pitch"),
    unit="degrees",
)
EYE_CONTACT = Field(
    "eye_contact", (), "The probability that the person looks into the lens.", ("eye_contact",)
)

_SMOOTHING = Tuning(rest_hertz=1.0, usual_noise=0.015)
_VERDICT_SECONDS = 0.12
_USUAL_OPENING_SECONDS = 2.0
_DISTRUST = 20  # Gaze goes astray as soon as the lids move, so trust falls by a high power.
_SHUT_BELOW = 0.4
_IRIS_SHARE = 0.2  # Of the sideways gaze, this much comes from the mesh's irises.
# Eyes that look back at the lens from a turned head are read too far, and less surely, in
# proportion to the turn. GENKI's training photos give the amounts.
_OVERSHOOT, _OVERSHOOT_FADES = 0.19, 0.4
_TURN_SPREAD = 0.33

# A gaze is as likely on the lens as not at the edge of an ellipse. Its half-axes, across and down,
# have a part that allows for the person and a part that grows with the network's own doubt.
_TOLERANCE = math.radians(1.5), math.radians(4.0)
_DOUBTS = 0.85, 1.9
_USUAL_AREA = math.radians(3.0) * math.radians(7.0)
_SUREST = 3.0  # The logit at the centre of an ellipse of the usual area.
_LIDS = 5.0  # Lowered lids count against contact, by this power of the opening.
_LEAST_LOGIT = -6.0


class Look(NamedTuple):
    """A gaze's direction along the line of the eyes and across it, and the spread of each."""

    x: float
    y: float
    spread_x: float
    spread_y: float


def _weighted(values: Sequence[float], spreads: Sequence[float]) -> tuple[float, float]:
    """The eyes' errors go together, so two are taken to be no surer than their mean."""
    weights = [spread**-2 for spread in spreads]
    total = sum(weights)
    mean = sum(value * weight for value, weight in zip(values, weights, strict=True)) / total
    return mean, (total / len(weights)) ** -0.5


def contact_logit(look: Look, opening: float) -> float:
    """The log odds that a gaze is on the lens."""
    across = math.hypot(_TOLERANCE[0], _DOUBTS[0] * look.spread_x)
    down = math.hypot(_TOLERANCE[1], _DOUBTS[1] * look.spread_y)
    centred = 1 - math.log2(1 + (look.x / across) ** 2 + (look.y / down) ** 2)
    vague = math.log(across * down / _USUAL_AREA)
    return max(_SUREST * centred - vague + _LIDS * math.log(opening), _LEAST_LOGIT)


class Gaze:
    needs = ("mesh", "placement", "eye_readings", "eye_open", "calibrated")
    adds = (GAZE, EYE_CONTACT)

    def __init__(self, settings: Settings, calibration: Calibration | None) -> None:
        self._smooth = settings.smooth
        self._directions, self._verdicts = (
            TrackSmoother(_SMOOTHING),
            TrackSteadier(_VERDICT_SECONDS),
        )
        self._openings = TrackSteadier(_USUAL_OPENING_SECONDS)
        self._offset = from_gaze_angles(*(calibration and calibration.gaze) or (0, 0))

    def run(self, batch: Batch) -> dict[str, np.ndarray]:
        rows = np.array([self._measure(batch, row) for row in range(len(batch.ids))])
        return {"gaze": rows[:, :2], "eye_contact": rows[:, 2]}

    def _measure(self, batch: Batch, row: int) -> tuple[float, float, float]:
        """One face's yaw, pitch and contact."""
        track, time = batch.ids[row], batch.frames[row].time
        openings = batch.values["eye_open"][row].tolist()[::-1]
        if not (seen := [one for one in openings if not math.isnan(one)]):
            return math.nan, math.nan, math.nan
        opening = max(seen)
        angles, logit = (math.nan, math.nan), _LEAST_LOGIT
        if opening >= _SHUT_BELOW:
            look = self._look(batch, row, [one >= _SHUT_BELOW for one in openings])
            if self._smooth:
                (x,), (y,) = self._directions.smooth(
                    track, time, np.array(look[:2])[:, None]
                ).tolist()
                look = look._replace(x=x, y=y)
            angles = to_gaze_angles(*levelled(look.x, look.y, -batch.values["placement"][row, 0]))
            logit = contact_logit(look, opening)
        if self._smooth:  # A blink does not break eye contact.
            both = sum(seen) / len(seen)
            usual = max(self._openings.steady(track, time, both), both, _SHUT_BELOW)
            logit = self._verdicts.steady(track, time, logit, (both / usual) ** _DISTRUST)
        return *angles, 1 / (1 + math.exp(-logit))

    def _look(self, batch: Batch, row: int, usable: list[bool]) -> Look:
        readings = compress(batch.values["eye_readings"][row].tolist(), usable)
        xs, ys, spreads_x, spreads_y, _ = zip(*readings, strict=True)
        (x, spread_x), (y, spread_y) = _weighted(xs, spreads_x), _weighted(ys, spreads_y)
        tilt, scale, nose_x, _ = batch.values["placement"][row].tolist()
        if all(usable):
            x += _IRIS_SHARE * (sideways_gaze(batch.values["mesh"][row], tilt, scale, nose_x) - x)
        x += _OVERSHOOT * nose_x * max(1 - abs(x) / _OVERSHOOT_FADES, 0)
        spread_x = math.hypot(spread_x, _TURN_SPREAD * nose_x)
        if batch.values["calibrated"][row]:
            x, y = x - self._offset[0], y - self._offset[1]
        return Look(x, y, spread_x, spread_y)
