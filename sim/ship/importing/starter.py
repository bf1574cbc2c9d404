"""Writes a first scenario for an imported ship."""

import math
from collections.abc import Sequence
from typing import Any

import shapely
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry

from files.toml import format_toml
from sim.ship.draft import wkt
from sim.ship.importing.areas import polygons
from sim.ship.layout import OUTSIDE, Layout

_IN_A_START_AREA = 1.0  # persons/m²
_ELSEWHERE = 0.1  # persons/m²
_MOST_IN_A_GROUP = 500
_CLEARANCE = 0.25  # m from walls


def starter_scenario(layout: Layout, ship_file: str, start_areas: Sequence[tuple[int, Polygon]]) -> str:
    """People stand in the plan's start areas, or else in every room that has a way out."""
    ship, served = layout.ship, _with_a_way_out(layout)
    groups: list[dict[str, Any]] = []
    whole_decks: Sequence[tuple[int, Polygon | None]] = [(deck, None) for deck in range(len(ship.decks))]
    for deck, area in start_areas or whole_decks:
        rooms = [index for index, room in enumerate(ship.rooms) if room.deck == deck]
        standing: dict[int, BaseGeometry] = {
            room: layout.spaces[room].clear_floor.buffer(-_CLEARANCE) for room in rooms if room in served
        }
        if area is not None:
            standing = {room: floor.intersection(area) for room, floor in standing.items()}
        standing = {room: floor for room, floor in standing.items() if polygons(floor)}
        if not standing:
            continue
        count = sum(shapely.area(list(standing.values()))) * (_ELSEWHERE if area is None else _IN_A_START_AREA)
        group: dict[str, Any] = {"name": f"group-{len(groups) + 1}", "deck": ship.decks[deck].name}
        group["count"] = min(max(round(float(count)), 1), _MOST_IN_A_GROUP)
        if area is not None:
            group["area"] = wkt(area)
        elif len(standing) < len(rooms):
            group["rooms"] = [ship.rooms[room].name for room in standing]
        groups.append(group)
    if start_areas and not groups:
        return starter_scenario(layout, ship_file, ())
    trainee = {"trainee": _open_view(layout.spaces[0].clear_floor)} if len(ship.rooms) == 1 else {}
    return format_toml({"format": 1, "ship": ship_file, "behaviour": "plain", **trainee, "group": groups})


def _open_view(floor: Polygon) -> dict[str, Any]:
    """The roomiest spot, and its longest view. In a plan that is all one room, the default spot may be a nook."""
    x, y = shapely.maximum_inscribed_circle(floor, 0.05).coords[0]

    def view(heading_deg: int) -> float:
        angle = math.radians(heading_deg)
        ray = LineString([(x, y), (x + floor.length * math.cos(angle), y + floor.length * math.sin(angle))])
        return float(ray.intersection(floor.boundary).distance(Point(x, y)))

    return {"position": [round(x, 2), round(y, 2)], "heading_deg": max(range(0, 360, 15), key=view)}


def _with_a_way_out(layout: Layout) -> set[int]:
    """The spaces that doors and stairs join to a goal, or all of them while the ship has none."""
    ship = layout.ship
    reached = {OUTSIDE} | {
        index
        for index, room in enumerate(ship.rooms)
        if any(station.deck == room.deck and station.area.intersects(room.shape) for station in ship.muster_stations)
    }
    sides = [{opening.left, opening.right} for opening in layout.openings]
    while beyond := {space for pair in sides if pair & reached for space in pair - reached}:
        reached |= beyond
    return reached if ship.goals else set(range(len(layout.spaces)))
