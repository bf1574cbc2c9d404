"""How large the flames of fires and blasts are, and where their light falls."""

import itertools
import math
import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.mesh import Vectors
from render.sight import Portals, Sight
from sim.ship.layout import Layout
from sim.snapshot import Blast, Fire, Snapshot

MOST_FLAMES, MOST_GLOWS = 4, 6  # in one view; `view.glsl` has room for as many

_KW_PER_M2 = 1000.0  # of the burning area, as for upholstered furniture
_ALONG_DECKHEAD = 2.0  # m that a flame is drawn to spread for each metre by which its tips are too tall
_THROUGH_DOOR = 0.3  # the share of the light at a doorway that shines on into the next space
_FIRELIGHT, _FLASH = (1.0, 0.36, 0.07), (1.0, 0.75, 0.45)
_FLASH_SECONDS = 0.6


class _Blaze(NamedTuple):
    position: tuple[float, float, float]
    space: int
    diameter: float
    height: float
    colour: tuple[float, float, float]
    brightness: float

    def light(self, share: float = 1.0) -> list[float]:
        return [part * self.brightness * share for part in self.colour]


def flame_size(power_kw: float) -> tuple[float, float]:
    """The diameter of the base, and Heskestad's mean flame height."""
    diameter = math.sqrt(4 * power_kw / (math.pi * _KW_PER_M2))
    return diameter, max(0.235 * math.pow(power_kw, 0.4) - 1.02 * diameter, diameter / 2)


def flames_and_glows(
    snapshot: Snapshot,
    layout: Layout,
    origin: Vectors,
    sight: Sight,
    portals: Portals,
    ajar: NDArray[np.float32],
    time: float,
) -> tuple[list[tuple[float, ...]], list[tuple[float, ...]]]:
    """The nearest flames that may be seen, and the lights that they make, as rows for `view.glsl`."""
    flames: list[tuple[float, ...]] = []
    glows: list[tuple[float, ...]] = []
    blazes = [*_flashes(snapshot.blasts, time), *_burning(snapshot.fires, time)]
    if len(blazes) > 1:
        eye = (sight.eye + origin).tolist()
        blazes.sort(key=lambda blaze: math.dist(blaze.position, eye))
    for blaze in blazes:
        if len(flames) >= MOST_FLAMES and len(glows) >= MOST_GLOWS:
            break
        x, y, z = map(operator.sub, blaze.position, origin.tolist())
        middle = z + min(blaze.height / 2, 1.2)
        if sight.seen[blaze.space]:
            space = layout.spaces[blaze.space]
            floor = float(space.floor_z(*blaze.position[:2])) if space.flight else space.elevation
            headroom = floor + space.height - blaze.position[2]
            spread = _ALONG_DECKHEAD * max(blaze.height - 0.8 * headroom, 0)
            flames.append((x, y, z, blaze.space, blaze.diameter / 2, blaze.height, headroom, spread))
            glows.append((x, y, middle, blaze.space, *blaze.light(), 0))
        openings = portals.listed[portals.starts[blaze.space] : portals.starts[blaze.space + 1]]
        for opening in itertools.islice((way for way in openings.tolist() if ajar.item(way) > 0), MOST_GLOWS):
            if sight.seen[beyond := sum(portals.sides[opening].tolist()) - blaze.space]:
                ax, ay, bx, by = portals.ends[opening].tolist()
                door = (ax + bx) / 2, (ay + by) / 2, portals.heights.item(opening, 0) + 1
                share = _THROUGH_DOOR * ajar.item(opening) / (1 + math.dist(door, (x, y, middle)) ** 2 / 9)
                glows.append((*door, beyond, *blaze.light(share), 0))
    return flames[:MOST_FLAMES], glows[:MOST_GLOWS]


def _burning(fires: Sequence[Fire], time: float) -> Iterator[_Blaze]:
    for fire in fires:
        if fire.power_kw > 0 and fire.space >= 0:
            x, y, _ = fire.position
            flicker = 1 + 0.1 * math.sin(11 * time + x) + 0.07 * math.sin(17.3 * time + y)
            brightness = 0.2 * math.sqrt(fire.power_kw) * flicker
            yield _Blaze(fire.position, fire.space, *flame_size(fire.power_kw), _FIRELIGHT, brightness)


def _flashes(blasts: Sequence[Blast], time: float) -> Iterator[_Blaze]:
    """A ball of fire that shrinks away as its light dies."""
    for blast in blasts:
        left = 1 - max(time - blast.time, 0) / _FLASH_SECONDS
        if left > 0:
            size = max(blast.radius, 1.0)
            diameter = 0.6 * size * math.sqrt(left)
            yield _Blaze(blast.position, blast.space, diameter, 0.7 * diameter, _FLASH, 4 * size**2 * left**3)
