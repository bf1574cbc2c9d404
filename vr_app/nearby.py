"""What the trainee feels of the things round about: flames, hot doors, the crowd, spray and the engines."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from input.doors import door_in_reach
from input.sight import clear_share
from sim.hazard.air import QUANTITIES
from sim.hazard.raster import zone_grid
from sim.ship.layout import Layout, Opening
from sim.ship.walls import Place
from sim.snapshot import Fire, PersonState, Snapshot

POWERED = ("normal", "alarm")  # the lightings under which the engines run

_CHEST = 1.2  # m above the floor
_FLAME_CENTRE = 0.8  # m above the base of the flames
_RADIANT_SHARE = 0.3  # of a fire's power
_DOOR_TOP = 1.8  # m above the sill, where a door is tested for heat

_PRESSING = 0.6  # m between the middles of two people who are pressed together
_SAME_FLOOR = 1.0  # m
_SIDES = 4  # on which a crowd is felt apart
_PLUME_REACH = {"sprinkler": 2.0, "extinguisher": 0.8}  # m in plan; each kind has a sensation of its name
_ENGINES_FROM_STERN = 0.2  # of the ship's length, on its lowest deck: ship files do not say where the engines are
_DECK_DAMPING = 3.0  # a metre up through the decks takes as much from their rumble as this many along one

# Each pair is the value at which a cue begins, and that at which it is at its strongest.
_FLUX_KW = (0.1, 2.5)  # per m², on a log scale; about 2.5 is the most that bare skin bears for long
_BEHIND_DOOR = (50.0, 250.0)  # °C
_CROWD = (2, 6)  # people pressing
_ENGINE_DISTANCE = (20.0, 5.0)  # m

_LEAST_FELT = 0.4  # the level at which a cue that must be noticed begins


class Source(NamedTuple):
    sensation: str
    level: float
    bearing: float | None = None  # radians from +x towards +y; None for what comes from no side


class Engines:
    def __init__(self, layout: Layout) -> None:
        bounds = np.array([space.floor.bounds for space in layout.spaces])
        (stern, starboard), (bow, port) = bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)
        lowest = min(space.elevation for space in layout.spaces)
        self._position = stern + _ENGINES_FROM_STERN * (bow - stern), (starboard + port) / 2, lowest

    def distance(self, place: Place) -> float:
        """As their rumble finds it."""
        x, y, z = self._position
        return math.hypot(place.x - x, place.y - y, _DECK_DAMPING * (place.z - z))


class Nearby:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._engines = layout, Engines(layout)

    def sources(self, snapshot: Snapshot, place: Place, heading: float) -> dict[str, Source]:
        """Each has the same name for as long as it lasts."""
        found = {
            **dict(self._flames(snapshot, place)),
            **dict(self._door(snapshot, place, heading)),
            **dict(self._crowd(snapshot, place)),
            **dict(self._spray(snapshot, place)),
            **dict(self._rumble(snapshot, place)),
        }
        return {name: source for name, source in found.items() if source.level > 0}

    def _flames(self, snapshot: Snapshot, place: Place) -> Iterator[tuple[str, Source]]:
        chest = place.x, place.y, place.z + _CHEST
        for index, fire in enumerate(snapshot.fires):
            level = self._warmth(fire, snapshot, place.space, chest)
            yield f"fire-{index}", Source("radiant-heat", level, bearing(place, fire.position))

    def _warmth(self, fire: Fire, snapshot: Snapshot, space: int, point: tuple[float, float, float]) -> float:
        """The level for the flux from flames that radiate as a point."""
        x, y, z = fire.position
        flames = x, y, z + _FLAME_CENTRE
        flux = _RADIANT_SHARE * fire.power_kw / (4 * math.pi * max(math.dist(point, flames), 0.1) ** 2)
        least, most = _FLUX_KW
        if flux > least:
            flux *= clear_share(self._layout, snapshot, space, point, fire.space, flames)
        return share(math.log(max(flux, least)), math.log(least), math.log(most))

    def _door(self, snapshot: Snapshot, place: Place, heading: float) -> Iterator[tuple[str, Source]]:
        if not snapshot.fires and snapshot.live_air is None:
            return
        if (index := door_in_reach(self._layout, place, heading)) is not None and snapshot.ajar[index] == 0:
            door = self._layout.openings[index]
            if heat := self._heat_behind(door, door.right if place.space == door.left else door.left, snapshot):
                yield "hot-door", Source("hot-door", noticeable(heat), bearing(place, door.middle))

    def _heat_behind(self, door: Opening, beyond: int, snapshot: Snapshot) -> float:
        """From the flames that the door's far side sees, or from the live model's air against it."""
        top = *door.middle, door.sill + min(_DOOR_TOP, door.height)
        heat = [self._warmth(fire, snapshot, beyond, top) for fire in snapshot.fires if fire.space == beyond]
        if snapshot.live_air is not None:
            excesses = zone_grid(self._layout).sample(snapshot.live_air, np.array([top]), np.array([beyond], np.int32))
            excess = float(excesses[0, list(QUANTITIES).index("temperature")])
            heat.append(share(QUANTITIES["temperature"].ambient + excess, *_BEHIND_DOOR))
        return max(heat, default=0.0)

    def _crowd(self, snapshot: Snapshot, place: Place) -> Iterator[tuple[str, Source]]:
        people = snapshot.people
        here = (people.space == place.space).nonzero()[0]
        offsets = people.position.take(here, axis=0) - place[1:]
        near = (np.hypot(offsets[:, 0], offsets[:, 1]) <= _PRESSING).nonzero()[0].tolist()
        pressing = [
            offsets[index].tolist()
            for index in near
            if PersonState.WAITING <= people.state.item(here[index]) <= PersonState.MUSTERED
            and abs(offsets.item(index, 2)) < _SAME_FLOOR
        ]
        if pressure := share(len(pressing), *_CROWD):
            for angle in (math.atan2(dy, dx) for dx, dy, _ in pressing):
                side = round(angle / math.tau * _SIDES) % _SIDES
                yield f"crowd-{side}", Source("crowd-pressure", noticeable(pressure), angle)

    def _spray(self, snapshot: Snapshot, place: Place) -> Iterator[tuple[str, Source]]:
        for plume in snapshot.plumes:
            reach = _PLUME_REACH.get(plume.kind, 0.0)
            if plume.space == place.space and math.dist(plume.position[:2], (place.x, place.y)) < reach:
                yield plume.kind, Source(plume.kind, 1.0)

    def _rumble(self, snapshot: Snapshot, place: Place) -> Iterator[tuple[str, Source]]:
        if snapshot.conditions.lighting in POWERED:
            yield "engines", Source("engine-rumble", share(self._engines.distance(place), *_ENGINE_DISTANCE))


def bearing(place: Place, point: tuple[float, ...]) -> float:
    return math.atan2(point[1] - place.y, point[0] - place.x)


def share(value: float, begins: float, strongest: float) -> float:
    return min(max((value - begins) / (strongest - begins), 0.0), 1.0)


def noticeable(part: float) -> float:
    """The level for a share of a cue that must not be missed, even at its faintest."""
    return _LEAST_FELT + (1 - _LEAST_FELT) * part
