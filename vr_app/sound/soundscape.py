"""Turns snapshots and events into the voices that reach the trainee. It touches no device and reads no clock."""

import math
import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sim.ship.layout import OUTSIDE, Layout, Space
from sim.snapshot import Blast, Bump, Event, Gunshot, Order, Snapshot, Struck
from vr_app.nearby import POWERED, Engines
from vr_app.sound.address import Address
from vr_app.sound.paths import SPREADING, Paths
from vr_app.sound.people import Folk
from vr_app.sound.voice import Ear, Mix, Position, Voice

# dB from full scale, at 1 m for what has a place.
_ENGINES, _ENGINE_ROOM = -24.0, 8.0  # and the m within which they are that loud
_VENTILATION = -48.0
_SEA = -27.0
_FIRE, _FIRE_KW = -15.0, 1000.0  # the sound's power follows the fire's
_LAPPING, _INRUSH = -29.0, -18.0
_PLUMES = {"sprinkler": ("sprinkler", -23.0), "extinguisher": ("jet", -15.0), "gas": ("jet", -32.0)}
_DOOR_OPENS, _DOOR_SHUTS = -30.0, -22.0
_SHOUT, _OWN_SHOUT = -11.0, -18.0
_BLAST, _BLAST_IN_HULL = -4.0, -16.0
_SHOT, _SHOT_LOUDEST = -4.0, -10.0  # and at the ear, however near
_BUMP, _CHAIR, _SCRAPE = -28.0, -20.0, -24.0
_GROAN = -30.0

_SURVEY = 0.2  # s between looks at the doors, the crowd and the water, which is most of the work
_WET, _RISING = 0.02, 0.001  # m, and m/s
_MOST_POOLS = 3
_STRAINED, _GROAN_GAP = math.radians(4), 9.0  # the lean at which the hull groans, and the mean s between groans
_ABSORPTION = {"cabin": 0.35, "corridor": 0.18, "lounge": 0.25, "restaurant": 0.18, "lobby": 0.14}  # of a surface
_BARE_ABSORPTION = 0.08
_BELOW, _ABOVE, _ALL_ROUND = (0.0, 0.0, -1.0), (0.0, 0.0, 1.0), 4.0


class Soundscape:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._paths, self._engines = layout, Paths(layout), Engines(layout)
        self._address, self._folk = Address(layout), Folk(layout, self._paths)
        self._floors = np.array([space.elevation for space in layout.spaces])
        self._chance = random.Random(0)
        self._before: Snapshot | None = None
        self._surveyed: Snapshot | None = None
        self._since_survey, self._space = math.inf, OUTSIDE
        self._slow: dict[str, Voice] = {}
        self._reverberation = 0.0

    def listen(self, snapshot: Snapshot, events: list[Event], ear: Ear, seconds: float) -> Mix:
        """`seconds` of sound have been played since the last call, and these events have happened."""
        self._since_survey += seconds
        if self._since_survey >= _SURVEY or ear.place.space != self._space:
            self._survey(snapshot, ear)
        held = self._slow | dict(self._hazards(snapshot, ear)) | self._address.voices(snapshot, events, ear, seconds)
        struck = [
            *(voice for event in events for voice in self._event(event, ear)),
            *self._doors(self._before or snapshot, snapshot, ear),
            *self._folk.noises(snapshot, ear, seconds),
            *self._hull(snapshot, seconds),
        ]
        self._before = snapshot
        return Mix(held, struck, self._reverberation)

    def _survey(self, snapshot: Snapshot, ear: Ear) -> None:
        before, self._surveyed = self._surveyed or snapshot, snapshot
        self._since_survey, self._space = 0.0, ear.place.space
        self._paths.trace(snapshot, ear)
        self._slow = {
            **dict(self._ship(snapshot, ear)),
            **dict(self._water(before, snapshot, ear)),
            **dict(self._chairs(before.chairs, snapshot.chairs, ear)),
            **self._folk.murmurs(snapshot, ear),
        }
        self._reverberation = 0.0 if self._space == OUTSIDE else _reverberation(self._layout.spaces[self._space])

    def _ship(self, snapshot: Snapshot, ear: Ear) -> Iterator[tuple[str, Voice]]:
        outside = ear.place.space == OUTSIDE
        if snapshot.conditions.lighting in POWERED:
            far = max(self._engines.distance(ear.place) / _ENGINE_ROOM, 1.0)
            yield "engines", Voice("engines", _ENGINES - SPREADING * math.log10(far), _BELOW, radius=_ALL_ROUND)
            if not outside:
                yield "ventilation", Voice("ventilation", _VENTILATION, _ABOVE, radius=_ALL_ROUND)
        if outside:
            yield "sea", Voice("sea", _SEA, _BELOW, radius=_ALL_ROUND)
        elif way_out := self._paths.exit():
            yield "sea", self._paths.heard(ear, "sea", _SEA, way_out, OUTSIDE)._replace(radius=1.0)

    def _hazards(self, snapshot: Snapshot, ear: Ear) -> Iterator[tuple[str, Voice]]:
        for fire in snapshot.fires:
            if fire.power_kw > 0:
                x, y, z = fire.position
                level = _FIRE + 10 * math.log10(min(fire.power_kw / _FIRE_KW, 4.0))
                yield f"fire-{fire.position}", self._paths.heard(ear, "fire", level, (x, y, z + 0.6), fire.space)
        for plume in snapshot.plumes:
            if sound := _PLUMES.get(plume.kind):
                yield f"{plume.kind}-{plume.position}", self._paths.heard(ear, *sound, plume.position, plume.space)

    def _water(self, before: Snapshot, snapshot: Snapshot, ear: Ear) -> Iterator[tuple[str, Voice]]:
        if (levels := snapshot.water_levels) is None:
            return
        earlier = levels if before.water_levels is None else before.water_levels
        wet = np.flatnonzero(levels - self._floors > _WET)
        for space in wet[np.argsort(self._paths.falls()[wet])[:_MOST_POOLS]].tolist():
            floor, own = self._layout.spaces[space].floor, space == ear.place.space
            x, y = ear.position[:2] if own else floor.centroid.coords[0]
            rising = levels[space] - earlier[space] > _RISING * (snapshot.time - before.time)
            for name, level in (("lapping", _LAPPING), ("inrush", _INRUSH))[: 2 if rising else 1]:
                voice = self._paths.heard(ear, name, level, (x, y, float(levels[space])), space)
                yield f"{name}-{space}", voice._replace(radius=_ALL_ROUND if own else 0.5)

    def _chairs(
        self, before: NDArray[np.float64] | None, chairs: NDArray[np.float64] | None, ear: Ear
    ) -> Iterator[tuple[str, Voice]]:
        if before is None or chairs is None or not len(sliding := chairs[(chairs != before).any(axis=1), :3]):
            return
        x, y, z = sliding[np.linalg.norm(sliding - ear.position, axis=1).argmin()].tolist()
        if (space := self._layout.space_at(x, y, z + 0.1)) is not None:
            yield "chairs", self._paths.heard(ear, "scrape", _SCRAPE, (x, y, z), space)

    def _doors(self, before: Snapshot, snapshot: Snapshot, ear: Ear) -> Iterator[Voice]:
        for index in np.flatnonzero((before.ajar == 0) != (snapshot.ajar == 0)).tolist():
            door = self._layout.openings[index]
            sound = ("door-opens", _DOOR_OPENS) if snapshot.ajar[index] else ("door-shuts", _DOOR_SHUTS)
            latch = *door.middle, door.sill + 1.0
            sides = (self._paths.heard(ear, *sound, latch, space) for space in (door.left, door.right))
            yield max(sides, key=lambda voice: voice.level)._replace(pitch=0.92 + 0.02 * (index % 9))

    def _hull(self, snapshot: Snapshot, seconds: float) -> Iterator[Voice]:
        lean = math.hypot(snapshot.conditions.heel + snapshot.conditions.roll, snapshot.conditions.trim)
        if lean > _STRAINED and self._chance.random() < seconds / _GROAN_GAP:
            towards = _along(self._chance.uniform(0, math.tau))
            yield Voice(f"groan/{self._chance.randrange(3)}", _GROAN, towards, radius=0.7)

    def _event(self, event: Event, ear: Ear) -> Iterator[Voice]:
        match event:
            case Order(avatar=0):
                yield Voice(f"voice/{event.order}", _OWN_SHOUT, _BELOW, radius=_ALL_ROUND)
            case Order():
                space, x, y, z = event.place
                yield self._paths.heard(ear, f"voice/{event.order}", _SHOUT, (x, y, z + 1.6), space)
            case Bump(avatar=0) | Struck(avatar=0):
                yield Voice("thud", _BUMP if isinstance(event, Bump) else _CHAIR, _along(event.bearing))
            case Gunshot():
                voice = self._paths.heard(ear, "shot", _SHOT, event.start, event.space)
                yield voice._replace(level=min(voice.level, _SHOT_LOUDEST))
            case Blast():
                voice = self._paths.heard(ear, "blast", _BLAST, event.position, event.space)
                yield voice._replace(level=max(voice.level, _BLAST_IN_HULL))


def _along(bearing: float) -> Position:
    return math.cos(bearing), math.sin(bearing), 0.0


def _reverberation(space: Space) -> float:
    """By Sabine's formula."""
    area = space.floor.area
    surface = 2 * area + space.floor.length * space.height
    return min(0.161 * area * space.height / (surface * _ABSORPTION.get(space.kind, _BARE_ABSORPTION)), 3.0)
