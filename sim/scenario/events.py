"""Reads an `[[event]]` as the commands that it stands for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from files.toml import Table
from sim.commands import (
    GASES,
    Bookmark,
    Command,
    Explode,
    Extinguish,
    FailRadio,
    LetInWater,
    Message,
    PlaceAvatar,
    Release,
    SetDoor,
    SetExit,
    SetFog,
    SetLighting,
    SetList,
    SetNight,
    SetSprinklers,
    SetWaves,
    SoundAlarm,
    StartFire,
)
from sim.effects import LIGHTINGS, Effects
from sim.hazard.fuels import FUELS
from sim.scenario.direction import (
    ANNOUNCEMENT_KEYS,
    BARRIER_KEYS,
    ORDER_KEYS,
    read_announcement,
    read_barriers,
    read_order,
)
from sim.scenario.model import TimedCommand
from sim.scenario.places import Places
from sim.ship.model import DoorState, Point

# kW/s²: the four customary t² fires, which reach 1,055 kW after 600, 300, 150 and 75 s.
GROWTH_KW = {"slow": 0.00293, "medium": 0.01172, "fast": 0.0469, "ultrafast": 0.1876}
_MOST_KW = 100_000
FOG_VISIBILITY = {"none": None, "light": 200.0, "heavy": 25.0}
_STEEPEST_DEG = 60
_PLACE = ("deck", "position", "rooms")


@dataclass(frozen=True)
class _Event:
    table: Table
    places: Places
    effects: Effects
    generator: np.random.Generator

    def place(self) -> tuple[int, Point]:
        if self.table.is_word("position"):
            self.table.choice("position", ("random",))
            return self.places.random_position(self.table, self.generator)
        if "rooms" in self.table:
            self.table.fail('"rooms" goes only with position = "random". Remove it.')
        return self.places.position(self.table)


def read_event(table: Table, places: Places, effects: Effects, generator: np.random.Generator) -> list[TimedCommand]:
    """The generator picks the place of an event whose position is "random"."""
    if "do" not in table:
        table.allow("at", "do", *(key for keys, _ in _ACTIONS.values() for key in keys))
    keys, read = _ACTIONS[table.choice("do", _ACTIONS)]
    table.allow("at", "do", *keys)
    at, commands = table.number("at", low=0), read(_Event(table, places, effects, generator))
    return [TimedCommand(at, command) for command in (commands if isinstance(commands, Sequence) else [commands])]


def _fire(event: _Event) -> StartFire:
    table = event.table
    if "growth" in table and not table.is_word("growth"):
        growth_kw = table.number("growth", low=1e-5, high=_MOST_KW)
    else:
        growth_kw = GROWTH_KW[table.choice("growth", GROWTH_KW, "medium")]
    peak_kw = table.number("peak_kw", 1000, low=1, high=_MOST_KW)
    return StartFire(*event.place(), growth_kw, peak_kw, table.choice("fuel", FUELS, "furnishings"))


def _release(substance: str, usual_rate: float, event: _Event) -> Release:
    rate = event.table.number("rate", usual_rate, low=1e-9, high=10)
    return Release(*event.place(), substance, rate, event.table.number("duration", 600, low=0.25))


def _gas(event: _Event) -> Release:
    return _release(event.table.choice("gas", GASES, "co"), 0.01, event)


def _door(state: DoorState, event: _Event) -> SetDoor:
    return SetDoor(event.table.index("door", event.places.doors), state)


def _exit(is_open: bool, event: _Event) -> SetExit:
    return SetExit(event.table.index("exit", event.places.exits), is_open)


def _list(event: _Event) -> SetList:
    table = event.table
    if "heel_deg" not in table and "trim_deg" not in table:
        table.fail('needs "heel_deg", "trim_deg" or both.')
    heel_deg, trim_deg = (
        table.number(key, low=-_STEEPEST_DEG, high=_STEEPEST_DEG) if key in table else None
        for key in ("heel_deg", "trim_deg")
    )
    return SetList(heel_deg, trim_deg, table.number("over", 0, low=0))


def _waves(event: _Event) -> SetWaves:
    return SetWaves(event.table.number("roll_deg", low=0, high=45), event.table.number("period", 12, low=2, high=120))


def _flood(event: _Event) -> LetInWater:
    table = event.table
    depth = table.number("depth", low=0, high=1000) if "depth" in table else None
    rate, temperature = table.number("rate", low=0, high=1), table.number("temperature", 10, low=-2, high=40)
    return LetInWater(*event.place(), rate, depth, temperature)


def _fog(event: _Event) -> SetFog:
    if event.table.is_word("visibility"):
        return SetFog(FOG_VISIBILITY[event.table.choice("visibility", FOG_VISIBILITY)])
    return SetFog(event.table.number("visibility", low=1))


def _explosion(event: _Event) -> Explode:
    return Explode(*event.place(), event.table.choice("size", event.effects.explosions, "medium"))


def _radio(failed: bool, event: _Event) -> FailRadio:
    table, places = event.table, event.places
    for key in ("decks", "rooms"):
        if key in table and not table.texts(key):
            table.fail(f'"{key}" is empty. Name some, or remove it to mean the whole ship.')
    return FailRadio(failed, table.indices("decks", places.decks), table.indices("rooms", places.rooms))


_ACTIONS: dict[str, tuple[tuple[str, ...], Callable[[_Event], Command | Sequence[Command]]]] = {
    "alarm": ((), lambda event: SoundAlarm()),
    "open-door": (("door",), partial(_door, DoorState.OPEN)),
    "close-door": (("door",), partial(_door, DoorState.CLOSED)),
    "lock-door": (("door",), partial(_door, DoorState.LOCKED)),
    "open-exit": (("exit",), partial(_exit, True)),
    "close-exit": (("exit",), partial(_exit, False)),
    "fire": ((*_PLACE, "growth", "peak_kw", "fuel"), _fire),
    "smoke": ((*_PLACE, "rate", "duration"), partial(_release, "soot", 0.001)),
    "gas": ((*_PLACE, "gas", "rate", "duration"), _gas),
    "extinguish": (("deck", "position"), lambda event: Extinguish(*event.places.position(event.table))),
    "sprinklers-on": ((), lambda event: SetSprinklers(True)),
    "sprinklers-off": ((), lambda event: SetSprinklers(False)),
    "list": (("heel_deg", "trim_deg", "over"), _list),
    "waves": (("roll_deg", "period"), _waves),
    "flood": ((*_PLACE, "rate", "depth", "temperature"), _flood),
    "lighting": (("state",), lambda event: SetLighting(event.table.choice("state", LIGHTINGS))),
    "day": ((), lambda event: SetNight(False)),
    "night": ((), lambda event: SetNight(True)),
    "fog": (("visibility",), _fog),
    "explosion": ((*_PLACE, "size"), _explosion),
    "order": (ORDER_KEYS, lambda event: read_order(event.table, event.places)),
    "announce": (ANNOUNCEMENT_KEYS, lambda event: read_announcement(event.table, event.places)),
    "barrier": (BARRIER_KEYS, lambda event: read_barriers(event.table, event.places, up=True)),
    "remove-barrier": (BARRIER_KEYS, lambda event: read_barriers(event.table, event.places, up=False)),
    "fail-radio": (("decks", "rooms"), partial(_radio, True)),
    "restore-radio": (("decks", "rooms"), partial(_radio, False)),
    "message": (("text",), lambda event: Message(event.table.text("text"))),
    "bookmark": (("note",), lambda event: Bookmark(event.table.text("note"))),
    "place-trainee": (_PLACE, lambda event: PlaceAvatar(0, *event.place())),
}
