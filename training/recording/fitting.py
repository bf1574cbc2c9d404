"""Holds what a recording says against its own ship. Kernels check no index, so none may reach them unchecked."""

import dataclasses
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import msgspec
import numpy as np

from sim.commands import Stamped
from sim.crowd.population import PERSON_TYPES
from sim.demeanour import Activity, Mental, Physical, Stance
from sim.hazard.air import QUANTITIES
from sim.hazard.zones.network import Network
from sim.ship.furniture import chairs_of
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.model import DoorState
from sim.ship.walls import Place
from sim.snapshot import Event, PersonState, Snapshot

_FARTHEST = 1e9  # no figure of a drill is larger, as none in a file may be
_ENDLESS = ("visibility",)  # but for these, which may be infinite
_KINDS = {
    "state": len(PersonState),
    "person_type": len(PERSON_TYPES),
    "stance": len(Stance),
    "activity": len(Activity),
    "physical": len(Physical),
    "mental": len(Mental),
}


class Fitting:
    """Its methods raise ValueError."""

    def __init__(self, layout: Layout, avatars: int) -> None:
        ship, spaces, openings = layout.ship, len(layout.spaces), len(layout.openings)
        self._layout, self._avatars = layout, avatars
        self._shapes = {"door_states": (len(ship.doors),), "ajar": (openings,), "passable": (openings,)}
        self._counts = {  # of the things that a field of each name is an index of
            **dict.fromkeys(("room", "rooms", "space", "radio_dead"), spaces),
            **dict.fromkeys(("opening", "avoid_openings", "wrecked", "barriers"), openings),
            **dict.fromkeys(("use", "avoid"), len(ship.goals)),
            "door": len(ship.doors),
            "exit": len(ship.exits),
            "decks": len(ship.decks),
            **dict.fromkeys(("by", "hit_avatar"), avatars),
            "avatar": max(avatars, 1),  # a scenario may address a trainee who is not there
        }

    def check(self, happenings: Iterable[Stamped | Event]) -> None:
        for happening in happenings:
            self._check("", happening)

    def fit(self, snapshot: Snapshot) -> Snapshot:
        """Leaves out the chairs or the live smoke if another version furnished or divided the ship differently."""
        self._check("", snapshot)
        self._check_people(snapshot)
        _check_arrays(snapshot)
        if len(snapshot.avatars) != self._avatars:
            raise ValueError("the number of trainees changes")
        for name, shape in self._shapes.items():
            if getattr(snapshot, name).shape != shape:
                raise ValueError(f'"{name}" does not fit the ship')
        if snapshot.door_states.dtype != np.uint8 or snapshot.door_states.max(initial=0) >= len(DoorState):
            raise ValueError("a door is in an unknown state")
        if snapshot.water_levels is not None and snapshot.water_levels.shape != (self._counts["space"],):
            raise ValueError('"water_levels" does not fit the ship')
        if snapshot.live_air is not None and snapshot.live_air.shape != self._air_shape:
            snapshot = dataclasses.replace(snapshot, live_air=None)
        if snapshot.chairs is not None and snapshot.chairs.shape != self._chairs_shape:
            snapshot = dataclasses.replace(snapshot, chairs=None)
        return snapshot

    @cached_property
    def _air_shape(self) -> tuple[int, int]:
        return int(Network.of(self._layout).first_zones[-1]), 1 + 2 * len(QUANTITIES)

    @cached_property
    def _chairs_shape(self) -> tuple[int, int]:
        return sum(len(chairs_of(piece)) for space in self._layout.spaces for piece in space.furniture), 4

    def _check_people(self, snapshot: Snapshot) -> None:
        count = len(snapshot.people.state)
        for name, column in snapshot.people._asdict().items():
            if column.shape != ((count, 3) if name == "position" else (count,)):
                raise ValueError(f'"{name}" is not given once for each person')
            if name in _KINDS and (column.dtype != np.uint8 or column.max(initial=0) >= _KINDS[name]):
                raise ValueError(f'a person has an unknown "{name}"')
        spaces = snapshot.people.space
        if spaces.dtype != np.int32 or spaces.min(initial=0) < -1 or spaces.max(initial=0) >= self._counts["space"]:
            raise ValueError("a person is in a space that the ship lacks")
        for tags, most in ((snapshot.room_tags, self._counts["room"]), (snapshot.triage_tags, count)):
            if not all(0 <= index < most for index, _ in tags):
                raise ValueError("a tag is on nothing")

    def _check(self, name: str, value: Any) -> None:
        if isinstance(value, float):
            if not (abs(value) <= _FARTHEST or (name in _ENDLESS and value == math.inf)):
                raise ValueError(f'"{name}" is {value}')
        elif isinstance(value, int):
            if name in self._counts and not 0 <= value < self._counts[name]:
                raise ValueError(f"there is no {name} {value}")
        elif isinstance(value, Place) and value.space == OUTSIDE:  # a trainee who has left by an exit
            self._check("", value[1:])
        elif type(value) is tuple:
            for item in value:
                self._check(name, item)
        else:
            for field in _fields_of(value):
                self._check(field, getattr(value, field))


def _check_arrays(snapshot: Snapshot) -> None:
    people, water = snapshot.people, snapshot.water_levels
    if people.lifejacket.dtype != np.bool_ or snapshot.passable.dtype != np.bool_:
        raise ValueError("a yes or no is given as a number")
    figures = {name: getattr(people, name) for name in ("position", "heading", "speed", "walked")}
    figures |= {"ajar": snapshot.ajar, "chairs": snapshot.chairs, "live_air": snapshot.live_air}
    figures["water_levels"] = None if water is None else water[~np.isnan(water)]  # which a dry space has
    for name, array in figures.items():
        if array is not None and not (array.dtype.kind == "f" and np.abs(array).max(initial=0) <= _FARTHEST):
            raise ValueError(f'"{name}" holds an impossible figure')
    if snapshot.live_air is not None and snapshot.live_air.min(initial=0) < 0:
        raise ValueError('"live_air" is cleaner than clean air')


def _fields_of(value: object) -> Iterable[str]:
    if isinstance(value, msgspec.Struct):
        return value.__struct_fields__
    if isinstance(value, Place):
        return value._fields
    return vars(value) if dataclasses.is_dataclass(value) else ()
