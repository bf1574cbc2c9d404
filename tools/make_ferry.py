"""Writes the shipped ship `ferry`: 115 x 18 m, after the one that Kougioumtzoglou et al. describe.

Their paper lists the compartments and gives no plan, so the arrangement is our own.
"""

from pathlib import Path

import shapely
from shapely import Polygon, box

import assets
from files.output import write_text
from sim.ship.draft import Draft

_HALF_BREADTHS = ((0, 8), (5, 9), (85, 9), (94, 8.6), (100, 7.6), (106, 5.4), (111, 2.8), (115, 0.3))
_HULL = Polygon([*((x, -y) for x, y in _HALF_BREADTHS), *reversed(_HALF_BREADTHS)])
_SIDES = (("port", 1), ("starboard", -1))
_WALL = 0.1
_CABIN_PITCH = 3.0
_CORRIDOR = (3.6, 5.0)  # from the centre line
_STAIR = (0.7, 2.5)

# Name, first cabin number, and the x range of the corridors and of the inside cabins, which leave room for stairs.
_CABIN_AREAS = (("aft", 101, (9, 39), (15, 39)), ("mid", 201, (39, 60), (39, 60)), ("forward", 301, (73, 94), (73, 88)))
# Name, and x at the foot and the head.
_STAIRS = (("aft", 8.95, 13.45), ("lobby", 64.0, 68.5), ("forward", 94.05, 89.55))
_UPPER_ROOMS = (
    ("aft-lounge", "lounge", 5, 36),
    ("restaurant", "restaurant", 36, 58),
    ("upper-lobby", "lobby", 58, 75),
    ("forward-lounge", "lounge", 75, 101),
)
# About one person to 2 m². Three quarters full, as in the IMO day case, they hold the ship's 600 passengers.
_CAPACITIES = {"aft-lounge": 260, "restaurant": 190, "upper-lobby": 140, "forward-lounge": 210}
_CREW_CABINS = range(313, 325)  # forward, to starboard


def draft() -> Draft:
    ship = Draft("Ferry", ro_ro=False, certified_persons=624, crew=24, zone_bulkheads=[39, 73])
    ship.deck("lower", 0.0, 2.5)
    ship.deck("upper", 2.8, 2.6)
    _lower_deck(ship)
    _upper_deck(ship)
    for name, foot, head in _STAIRS:
        for side, sign in _SIDES:
            near, far = (sign * y for y in _STAIR)
            ship.stair(f"{name}-{side}", "lower", ((foot, near), (foot, far)), "upper", ((head, near), (head, far)))
    return ship


def _lower_deck(ship: Draft) -> None:
    ship.room("aft-store", "lower", _across(-1, 5), kind="store", use="service")
    ship.room("aft-hall", "lower", _across(5, 9), kind="stairwell")
    ship.room("lower-lobby", "lower", _across(60, 73).difference(_casings("lobby")), kind="lobby")
    ship.room("forward-hall", "lower", _across(94, 98), kind="stairwell")
    ship.room("forward-store", "lower", _across(98, 116), kind="store", use="service")
    ship.door("aft-store", "lower", ((5, -0.45), (5, 0.45)), state="closed")
    ship.door("forward-store", "lower", ((98, -0.45), (98, 0.45)), state="closed")
    for area, first, (aft, fore), (inside_aft, inside_fore) in _CABIN_AREAS:
        number = first
        for side, sign in _SIDES:
            inner, outer = (sign * y for y in _CORRIDOR)
            corridor = box(aft + _WALL / 2, inner, fore - _WALL / 2, outer)
            ship.room(f"{area}-{side}-corridor", "lower", corridor, kind="corridor")
            number = _cabins(ship, number, aft, fore, outer + sign * _WALL / 2, sign * 9.1)
            number = _cabins(ship, number, inside_aft, inside_fore, inner - sign * _WALL / 2, 0)
    for x in sorted({x for _, _, ends, _ in _CABIN_AREAS for x in ends}):
        for side, sign in _SIDES:
            line = ((x, sign * (_CORRIDOR[0] + 0.1)), (x, sign * (_CORRIDOR[1] - 0.1)))
            ship.door(f"fire-door-{x}-{side}", "lower", line)


def _cabins(ship: Draft, number: int, aft: int, fore: int, front: float, back: float) -> int:
    """A row of cabins between two wall centre lines. Returns the next free number."""
    for x in range(aft, fore, int(_CABIN_PITCH)):
        shape = box(x, front, x + _CABIN_PITCH, back).buffer(-_WALL / 2, join_style="mitre").intersection(_HULL)
        berths = "crew_berths" if number in _CREW_CABINS else "berths"
        ship.room(f"cabin-{number}", "lower", shape, kind="cabin", **{berths: 2})
        ship.door(f"door-{number}", "lower", ((x + 1.1, front), (x + 1.9, front)), state="closed")
        number += 1
    return number


def _upper_deck(ship: Draft) -> None:
    casings = _casings(*(name for name, _, _ in _STAIRS))
    for name, kind, aft, fore in _UPPER_ROOMS:
        ship.room(name, "upper", _across(aft, fore).difference(casings), kind=kind, capacity=_CAPACITIES[name])
    for side, sign in _SIDES:
        for x in [float(aft) for _, _, aft, _ in _UPPER_ROOMS[1:]]:
            ship.door(f"fire-door-upper-{x:g}-{side}", "upper", ((x, sign * 3.3), (x, sign * 5.1)))
        for end, x in (("stern", _UPPER_ROOMS[0][2] + _WALL / 2), ("bow", _UPPER_ROOMS[-1][3] - _WALL / 2)):
            ship.exit(f"{end}-{side}", "upper", ((x, sign * 3.4), (x, sign * 5.0)))


def _across(aft: float, fore: float) -> shapely.geometry.base.BaseGeometry:
    """The whole breadth between two bulkheads."""
    return _HULL.intersection(box(aft + _WALL / 2, -10, fore - _WALL / 2, 10))


def _casings(*names: str) -> shapely.geometry.base.BaseGeometry:
    """The solid block around each pair of stairs."""
    half = _STAIR[1] + _WALL
    return shapely.union_all([box(foot, -half, head, half) for name, foot, head in _STAIRS if name in names])


if __name__ == "__main__":
    heading = "# Made by tools/make_ferry.py.\n"
    write_text(Path(assets.__file__).parent / "ships" / "ferry.toml", heading + draft().toml())
