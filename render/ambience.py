"""The light, the fog and the way that the ship leans, at the moment shown."""

import functools
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from render.mesh import Vectors
from sim.effects import read_effects
from sim.feed import Reading
from sim.snapshot import Conditions

Colour = tuple[float, float, float]

# The lamps' light, and then the stray light that shows beside it by day and by night, as shares of the normal.
_LIGHTINGS: dict[str, tuple[Colour, tuple[float, float]]] = {
    "normal": ((1.0, 1.0, 1.0), (0.0, 0.0)),
    "alarm": ((0.62, 0.04, 0.025), (0.03, 0.005)),
    "low": ((0.17, 0.135, 0.09), (0.08, 0.005)),
    "off": ((0.0, 0.0, 0.0), (0.16, 0.03)),
}
_CALM = Conditions()
_SEEN_THROUGH = 3.0  # the optical depth that leaves 5% of a contrast, by which the weather's visibility is defined
_DIMMED_AT_LIMIT = 10.0  # how many times darker a thing is drawn at the limit of sight than at hand


class Ambience(NamedTuple):
    """As `view.glsl` describes them."""

    zenith: Vectors
    fog: float
    lamps: Colour
    stray_light: float
    gloom: float
    sun: float


def ambience_of(reading: Reading, cutaway: bool) -> Ambience:
    """A cutaway is seen from afar, so distance does not darken it."""
    return _ambience(reading.latest.conditions, *lean_of(reading), cutaway)


@functools.lru_cache(maxsize=2)
def _ambience(now: Conditions, heel: float, roll: float, trim: float, cutaway: bool) -> Ambience:
    zenith = np.array([-math.tan(trim), math.tan(heel + roll), 1.0])
    lamps, stray_light = _LIGHTINGS[now.lighting]
    limit = max(_sight()[now.lighting][now.night], 1.0)
    return Ambience(
        zenith=zenith / math.hypot(*zenith.tolist()),
        fog=_SEEN_THROUGH / now.fog_visibility if now.fog_visibility else 0.0,
        lamps=lamps,
        stray_light=stray_light[now.night],
        gloom=(_DIMMED_AT_LIMIT - 1) / limit**2 if now.lighting != "normal" and not cutaway else 0.0,
        sun=float(not now.night),
    )


def is_calm(reading: Reading) -> bool:
    """Whether the ship is upright, dry, unscorched and lit as usual, on a clear day."""
    latest = reading.latest
    return (
        reading.previous.conditions == latest.conditions == _CALM and latest.water_levels is None and not latest.blasts
    )


def lean_of(reading: Reading) -> tuple[float, float, float]:
    """Heel, roll and trim."""
    then, now, blend = reading.previous.conditions, reading.latest.conditions, reading.blend
    return (
        then.heel + blend * (now.heel - then.heel),
        then.roll + blend * (now.roll - then.roll),
        then.trim + blend * (now.trim - then.trim),
    )


@functools.cache
def _sight() -> Mapping[str, tuple[float, ...]]:
    return read_effects().sight
