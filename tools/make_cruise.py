"""Writes the shipped ship `cruise`, and the scenario of the same name: 4,000 people mustering by night.

The ship is of our own design: ten decks, 240 x 30 m, in five main vertical zones. Each zone has a stair tower with
two flights between every pair of decks, which rise in opposite directions, and two muster stations on deck 5.
"""

import itertools
from pathlib import Path
from typing import Any

import shapely
from shapely import Polygon, box

import assets
from files.output import write_text
from files.toml import format_toml
from sim.ship.draft import Draft

_ZONES, _ZONE_LENGTH, _HALF_BREADTH = 5, 48, 15
_HULL = Polygon([(0, -15), (216, -15), (240, -11.5), (240, 11.5), (216, 15), (0, 15)])
_SIDES = (("port", 1), ("starboard", -1))
_DECK_PITCH = 2.9
_WALL = 0.1
_CABIN_PITCH = 3.2
_CORRIDOR = (6.0, 7.6)  # from the centre line
_TOWER_LENGTH = 12.8
_FLIGHT_ENDS, _FLIGHT_SIDES = (4.1, 8.7), (0.1, 2.3)  # from the zone's aft bulkhead, and from the centre line

_PUBLIC_DECKS = {4: "restaurant", 5: "lobby", 10: "lounge"}
_MUSTER_DECK = 5
_CAPACITY = 200  # of each restaurant and lounge
_DECKS = range(1, 11)
# For each side of each zone of a cabin deck.
_SLEEPERS = {
    deck: ("imo-crew", 50) if deck <= 2 else ("imo-passenger", 60) for deck in _DECKS if deck not in _PUBLIC_DECKS
}


def draft() -> Draft:
    bulkheads = [zone * _ZONE_LENGTH for zone in range(1, _ZONES)]
    ship = Draft("Cruise ship", ro_ro=False, certified_persons=4000, crew=1000, zone_bulkheads=bulkheads)
    for deck in _DECKS:
        ship.deck(_deck(deck), (deck - 1) * _DECK_PITCH)
    for deck, zone in itertools.product(_DECKS, range(_ZONES)):
        _tower(ship, deck, zone)
        for side, sign in _SIDES:
            if deck in _PUBLIC_DECKS:
                _public_room(ship, deck, zone, side, sign)
            else:
                _cabins(ship, deck, zone, side, sign)
            if zone:
                x, (near, far) = (
                    zone * _ZONE_LENGTH,
                    (sign * (y + inset) for y, inset in zip(_CORRIDOR, (0.1, -0.1), strict=True)),
                )
                ship.door(f"fire-door-{_place(deck, zone)}-{side}", _deck(deck), ((x, near), (x, far)))
    return ship


def scenario() -> dict[str, Any]:
    groups = [
        {
            "name": f"{_place(deck, zone)}-{side}",
            "deck": _deck(deck),
            "count": count,
            "rooms": [name for name, _, _ in _cabin_rows(deck, zone, sign)],
            "profile": profile,
            "response": "imo-night",
            "exit": _station(zone, side),
        }
        for (deck, (profile, count)), zone, (side, sign) in itertools.product(_SLEEPERS.items(), range(_ZONES), _SIDES)
    ]
    return {"format": 1, "name": "Cruise ship muster by night", "ship": "cruise", "behaviour": "plain", "group": groups}


def _tower(ship: Draft, deck: int, zone: int) -> None:
    x = zone * _ZONE_LENGTH
    aft, fore = (x + end for end in _FLIGHT_ENDS)
    casing = box(aft, -_FLIGHT_SIDES[1] - _WALL, fore, _FLIGHT_SIDES[1] + _WALL)
    landing = _within_walls(x, -_CORRIDOR[0], x + _TOWER_LENGTH, _CORRIDOR[0]).difference(casing)
    ship.room(f"tower-{_place(deck, zone)}", _deck(deck), landing, kind="stairwell")
    for (side, sign), (foot, head) in zip(_SIDES, ((aft, fore), (fore, aft)), strict=True):
        for end, door_x in (("aft", x + 1.2), ("forward", x + _TOWER_LENGTH - 3.0)):
            line = ((door_x, sign * _CORRIDOR[0]), (door_x + 1.8, sign * _CORRIDOR[0]))
            ship.door(f"tower-{_place(deck, zone)}-{side}-{end}", _deck(deck), line)
        if deck + 1 in _DECKS:
            near, far = (sign * y for y in _FLIGHT_SIDES)
            lower, upper = ((foot, near), (foot, far)), ((head, near), (head, far))
            ship.stair(f"stair-{_place(deck, zone)}-{side}", _deck(deck), lower, _deck(deck + 1), upper)


def _public_room(ship: Draft, deck: int, zone: int, side: str, sign: int) -> None:
    x = zone * _ZONE_LENGTH
    tower = box(x - 1, -_CORRIDOR[0] - _WALL / 2, x + _TOWER_LENGTH + _WALL / 2, _CORRIDOR[0] + _WALL / 2)
    shape = _within_walls(x, 0, x + _ZONE_LENGTH, sign * _HALF_BREADTH).difference(tower)
    kind = _PUBLIC_DECKS[deck]
    public = {} if deck == _MUSTER_DECK else {"capacity": _CAPACITY}
    ship.room(f"{kind}-{_place(deck, zone)}-{side}", _deck(deck), shape, kind=kind, **public)
    if sign > 0:
        ship.door(f"arch-{_place(deck, zone)}", _deck(deck), ((x + 15, 0), (x + 18, 0)))
    if deck == _MUSTER_DECK:
        ship.muster(_station(zone, side), _deck(deck), box(x + 20, sign * 1, x + 46, sign * 11))


def _cabins(ship: Draft, deck: int, zone: int, side: str, sign: int) -> None:
    x = zone * _ZONE_LENGTH
    corridor = _within_walls(x, sign * _CORRIDOR[0], x + _ZONE_LENGTH, sign * _CORRIDOR[1])
    ship.room(f"corridor-{_place(deck, zone)}-{side}", _deck(deck), corridor, kind="corridor")
    berths = {"crew_berths" if _SLEEPERS[deck][0] == "imo-crew" else "berths": 2}
    for name, aft, (front, back) in _cabin_rows(deck, zone, sign):
        ship.room(name, _deck(deck), _within_walls(aft, front, aft + _CABIN_PITCH, back), kind="cabin", **berths)
        ship.door(name, _deck(deck), ((aft + 1.2, front), (aft + 2.0, front)), state="closed")


def _cabin_rows(deck: int, zone: int, sign: int) -> list[tuple[str, float, tuple[float, float]]]:
    """Each cabin's name, its aft wall, and its front and back walls. Port cabins have even numbers."""
    slots = round(_ZONE_LENGTH / _CABIN_PITCH)
    outside = [(slot, (_CORRIDOR[1], _HALF_BREADTH)) for slot in range(slots)]
    inside = [(slot, (_CORRIDOR[0], 1.0)) for slot in range(round(_TOWER_LENGTH / _CABIN_PITCH), slots)]
    return [
        (
            f"cabin-{deck}{zone + 1}{2 * number + (sign > 0) + 1:02}",
            zone * _ZONE_LENGTH + slot * _CABIN_PITCH,
            (sign * front, sign * back),
        )
        for number, (slot, (front, back)) in enumerate(outside + inside)
    ]


def _within_walls(x: float, y: float, to_x: float, to_y: float) -> shapely.geometry.base.BaseGeometry:
    """The floor between the centre lines of four walls."""
    return box(x, y, to_x, to_y).buffer(-_WALL / 2, join_style="mitre").intersection(_HULL)


def _deck(deck: int) -> str:
    return f"deck-{deck}"


def _place(deck: int, zone: int) -> str:
    return f"{deck}{'abcde'[zone]}"


def _station(zone: int, side: str) -> str:
    return f"station-{'abcde'[zone]}-{side}"


if __name__ == "__main__":
    heading, folder = "# Made by tools/make_cruise.py.\n", Path(assets.__file__).parent
    write_text(folder / "ships" / "cruise.toml", heading + draft().toml())
    write_text(folder / "scenarios" / "cruise.toml", heading + format_toml(scenario()))
