"""Holds a guest's command to what a scenario file could say. Kernels check neither indices nor figures."""

import math
from collections.abc import Collection

import msgspec
import shapely

from net.host.rights import DeniedError
from net.voice.rules import CHANNELS
from sim import commands as c
from sim.commands import Command, Limb, Stamped
from sim.crowd.population import PROFILES
from sim.effects import LIGHTINGS
from sim.hazard.fuels import FUELS
from sim.scenario.model import Scenario
from sim.ship.layout import OUTSIDE
from sim.ship.model import Point
from sim.team.touch import TAP
from training.recording.fitting import Fitting

_DAY = 86_400.0  # s
_FIGURES: dict[type, dict[str, tuple[float, float]]] = {
    c.StartFire: {"growth_kw": (1e-5, 1e5), "peak_kw": (1, 1e5)},
    c.Release: {"rate": (1e-9, 10), "duration": (0.25, _DAY)},
    c.SetList: {"heel_deg": (-60, 60), "trim_deg": (-60, 60), "over": (0, _DAY)},
    c.SetWaves: {"roll_deg": (0, 45), "period": (2, 120)},
    c.LetInWater: {"rate": (0, 1), "depth": (0, 1000), "temperature": (-2, 40)},
    c.SetFog: {"visibility": (1, 1e9)},
    c.GiveOrder: {
        "radius": (0, 1000), "near_chance": (0, 1), "far_chance": (0, 1), "compliance": (0, 1), "duration": (0, _DAY),
    },
    c.PlacePeople: {"count": (1, 1000)},
    c.MoveAvatar: {"wish": (-100, 100)},
    c.Perform: {"subject": (-1, 2**31 - 1)},
    c.Shoot: {"muzzle": (-3, 3)},
}  # fmt: skip
_LONGEST = {"text": 2000, "note": 2000, "answer": 40}  # characters
_REACH = 10.0  # m of a head or a hand from the body's place, with room for a wearer who has leant through a wall
_BESIDE = 0.5  # m by which a point may miss its room's floor, as one on a thick wall does


class Bounds:
    def __init__(self, scenario: Scenario, places: int) -> None:
        self._layout, self._fitting = scenario.layout, Fitting(scenario.layout, places)
        self._words: dict[str, Collection[str]] = {
            "fuel": FUELS,
            "substance": ("soot", *c.GASES),
            "lighting": LIGHTINGS,
            "size": scenario.effects.explosions,
            "order": c.ORDERS,
            "task": (*c.TASKS, TAP),
            "profile": PROFILES,
            "channel": CHANNELS,
        }

    def check(self, command: Command) -> None:
        """Raises DeniedError."""
        try:
            self._fitting.check([Stamped(0, "", command)])
            for name, value in msgspec.structs.asdict(command).items():
                self._check_field(name, value, _FIGURES.get(type(command), {}))
            self._check_whole(command)
        except ValueError as error:
            raise DeniedError(f"{type(command).__name__} does not fit this drill: {error}.") from error

    def _check_field(self, name: str, value: object, figures: dict[str, tuple[float, float]]) -> None:
        if isinstance(value, Limb):
            _check_limb(value)
        elif isinstance(value, tuple):
            for item in value:
                self._check_field(name, item, figures)
        elif isinstance(value, str):
            if name in self._words and value not in self._words[name]:
                raise ValueError(f'there is no such "{name}"')
            if len(value) > _LONGEST.get(name, len(value)):
                raise ValueError(f'"{name}" is longer than {_LONGEST[name]} characters')
        elif isinstance(value, int | float) and name in figures and not figures[name][0] <= value <= figures[name][1]:
            raise ValueError(f'"{name}" must be from {figures[name][0]:g} to {figures[name][1]:g}')

    def _check_whole(self, command: Command) -> None:
        match command:
            case c.GiveOrder():
                if command.place.space == OUTSIDE:
                    raise ValueError("it is given outside the ship")
                self._check_point(command.place.space, (command.place.x, command.place.y))
                if command.duration and command.duration[0] > command.duration[1]:
                    raise ValueError('"duration" runs backwards')
            case c.FailRadio() if not all(0 <= room < len(self._layout.spaces) for room in command.rooms):
                raise ValueError("there is no such room")
            case c.Shoot() if math.hypot(*command.direction) < 1e-6:
                raise ValueError("it has no direction")
            case c.StartFire() | c.Release() | c.Extinguish() | c.LetInWater() | c.Explode() | c.PlacePeople():
                self._check_point_in_room(command.room, command.position)
            case c.PlaceAvatar():
                self._check_point_in_room(command.room, command.position)

    def _check_point_in_room(self, room: int, point: Point) -> None:
        if room >= len(self._layout.ship.rooms):
            raise ValueError("a stair is not a room")
        self._check_point(room, point)

    def _check_point(self, space: int, point: Point) -> None:
        if self._layout.spaces[space].floor.distance(shapely.Point(point)) > _BESIDE:
            raise ValueError("the point is not in that room")


def _check_limb(limb: Limb) -> None:
    if not (math.hypot(*limb.offset) <= _REACH and 0.9 <= math.hypot(*limb.turn) <= 1.1 and 0 <= limb.curl <= 1):
        raise ValueError("no body is held so")
