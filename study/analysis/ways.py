"""A ship's ways out as a graph of its openings: enough to tell which goal a room belongs to, and how far off it is."""

import collections
import heapq
import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import shapely

from sim.crowd.waypoints import HALF_GAP
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.model import DoorState, Stair


class WayOut(NamedTuple):
    length: float  # m in plan, by straight lines from opening to opening
    goal: int


def ways_out(layout: Layout, without_stairs: Collection[int] = ()) -> dict[int, WayOut]:
    """The shortest from the middle of each room that has one."""
    ship, openings = layout.ship, layout.openings
    shut = {index for index, door in enumerate(ship.doors) if door.state == DoorState.LOCKED}
    around: dict[int, list[int]] = collections.defaultdict(list)
    for index, opening in enumerate(openings):
        if index not in shut and opening.width >= 2 * HALF_GAP:
            for space in {opening.left, opening.right} - {OUTSIDE, *(len(ship.rooms) + s for s in without_stairs)}:
                around[space].append(index)
    middles = [opening.middle for opening in openings]
    queue = [(0.0, goal, layout.exit_opening(goal)) for goal in range(len(ship.exits))]
    found: dict[int, list[WayOut]] = collections.defaultdict(list)
    for goal, station in enumerate(ship.muster_stations, len(ship.exits)):
        for room in rooms_of_goal(layout, goal):
            found[room].append(WayOut(0.0, goal))
            queue += [(station.area.distance(shapely.Point(middles[index])), goal, index) for index in around[room]]
    heapq.heapify(queue)
    reached: dict[int, WayOut] = {}
    while queue:
        length, goal, index = heapq.heappop(queue)
        if index not in reached:
            reached[index] = WayOut(length, goal)
            for other in (*around[openings[index].left], *around[openings[index].right]):
                if other not in reached:
                    heapq.heappush(queue, (length + math.dist(middles[index], middles[other]), goal, other))
    for room, centre in enumerate(shapely.get_coordinates(shapely.centroid([room.shape for room in ship.rooms]))):
        for index in filter(reached.__contains__, around[room]):
            found[room].append(WayOut(reached[index].length + math.dist(centre, middles[index]), reached[index].goal))
    return {room: min(ways) for room, ways in sorted(found.items())}


def rooms_of_goal(layout: Layout, goal: int) -> list[int]:
    """The room that an exit leads out of, or those that a muster station lies in."""
    ship = layout.ship
    if goal < len(ship.exits):
        return [layout.openings[layout.exit_opening(goal)].left]
    station = ship.muster_stations[goal - len(ship.exits)]
    return [
        index
        for index, room in enumerate(ship.rooms)
        if room.deck == station.deck and room.shape.intersection(station.area).area > 0
    ]


def widest_stairway(layout: Layout, zones: Sequence[int], zone: int, use: Mapping[str, int]) -> list[int]:
    """The flights of one whole run: the zone's widest, and those that continue it up and down.

    `zones` holds each room's. Among flights of one width, the one with the most `use` is taken.
    """
    stairs, first = layout.ship.stairs, layout.exit_opening(len(layout.ship.exits))
    feet, heads = layout.openings[first::2], layout.openings[first + 1 :: 2]
    own = [flight for flight in range(len(stairs)) if zone in (zones[feet[flight].left], zones[heads[flight].left])]
    if not own:
        return []

    def capacity(flight: int) -> tuple[float, int]:
        return round(min(feet[flight].width, heads[flight].width), 2), use.get(stairs[flight].name, 0)

    run = [max(own, key=capacity)]
    for leaving, entering in ((heads, feet), (feet, heads)):
        last = run[0]
        while onward := [flight for flight in own if entering[flight].left == leaving[last].left]:
            _, last = min((_apart(stairs[last], stairs[flight]), flight) for flight in onward)
            run.append(last)
    return sorted(run)


def _apart(one: Stair, other: Stair) -> float:
    """Between their middles, in plan."""
    first, second = (shapely.MultiPoint([*stair.lower.line, *stair.upper.line]).centroid for stair in (one, other))
    return float(first.distance(second))
