"""Where people stand at the start."""

import collections
import dataclasses
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from files.errors import InputError
from sim.chance import chance, scramble, stream
from sim.kernel import Rows, kernel
from sim.scenario.model import Group, Scenario
from sim.ship.layout import Layout
from sim.ship.model import Point
from sim.ship.walls import BODY_CLEARANCE, Walls, clearance

_OFF_WALLS = BODY_CLEARANCE + 0.02
_SPACINGS = (0.6, 0.5, 0.42, 0.36, 0.32, 0.29)  # m between centres, tried in turn as the floor fills
_TRIES = 60
_CELL = _SPACINGS[0]
_ROOMS_APART = 1e4  # m, in the search for places beside someone


class _Taken(NamedTuple):
    """The people placed so far, chained by the cell that they stand in."""

    latest: NDArray[np.int32]
    earlier: NDArray[np.int32]


def place_people(people: Rows, scenario: Scenario, walls: Walls) -> None:
    """Gives every row a place. Each group's rows follow those of the one before."""
    layout = scenario.layout
    taken = _Taken(np.full(2 * len(people) + 1, -1, np.int32), np.full(len(people), -1, np.int32))
    firsts = np.cumsum([0, *(group.count for group in scenario.groups)]).tolist()
    barred = np.zeros(len(layout.openings), np.bool_)
    for group, first in zip(scenario.groups, firsts, strict=False):
        people["z"][first : first + group.count] = layout.ship.decks[group.deck].elevation
        for index, (room, point) in enumerate(zip(group.rooms, group.positions, strict=False), first):
            people["space"][index] = room
            people["x"][index], people["y"][index] = standing_point(layout, room, point)
            _note(people, index, taken)
    for group, first in _lots(scenario):
        if group.count and not group.positions:
            people["z"][first : first + group.count] = layout.ship.decks[group.deck].elevation
            key = int(stream(scenario.seed, "places", group.name, first).integers(2**52))
            placed = _scatter_group(people, first, group, layout, walls, barred, taken, key)
            if placed < group.count and group.members:
                raise InputError(
                    f'{scenario.source}: group "{group.name}": room "{layout.ship.rooms[group.rooms[0]].name}" has '
                    f"floor for only {placed:,} of the {group.count:,} people whom the manifest puts there. Move some."
                )
            if placed == 0:
                raise InputError(
                    f'{scenario.source}: group "{group.name}": has no floor to stand on. '
                    'Give it "rooms" on its deck, or an "area" that lies in one.'
                )
            if placed < group.count:
                raise InputError(
                    f'{scenario.source}: group "{group.name}": there is floor for only {placed:,} of its '
                    f"{group.count:,} people. Lower the count, or give it more of its deck's rooms."
                )
    for group, first in zip(scenario.groups, firsts, strict=False):
        if group.members:
            _deal_places(people[first : first + group.count], group)


def _lots(scenario: Scenario) -> Iterator[tuple[Group, int]]:
    """What is scattered in one go, with its first row: a group, or those of a manifest who have the same room."""
    first = 0
    for group in scenario.groups:
        lodged = _by_room(group)
        for room, indices in lodged.items():
            members = tuple(group.members[index] for index in indices)
            deck = scenario.layout.ship.rooms[room].deck
            yield (
                dataclasses.replace(group, deck=deck, rooms=(room,), area=None, count=len(members), members=members),
                first,
            )
            first += len(members)
        others = group.count - sum(map(len, lodged.values()))
        yield dataclasses.replace(group, count=others, members=()), first
        first += others


def _by_room(group: Group) -> dict[int, list[int]]:
    lodged = collections.defaultdict(list)
    for index, member in enumerate(group.members):
        if member.room is not None:
            lodged[member.room].append(index)
    return lodged


def _deal_places(rows: Rows, group: Group) -> None:
    """The places were found lot by lot. Each member takes one in their own room, or else one beside their party."""
    owners = [index for indices in _by_room(group).values() for index in indices]
    places = np.empty(group.count, np.intp)
    places[owners] = np.arange(len(owners))
    parties = collections.defaultdict(list)
    for index, member in enumerate(group.members):
        if member.room is None:
            parties[index if member.head is None else member.head].append(index)
    free = np.arange(len(owners), group.count)
    free = free[np.argsort(rows["x"][free] % 0.01, kind="stable")]  # as good as a shuffle, and it follows the seed
    spots = rows["x"] + _ROOMS_APART * rows["space"] + 1j * rows["y"]
    for party in sorted(parties.values(), key=len, reverse=True):
        if len(party) == 1:
            places[party], free = free[0], free[1:]
        else:
            nearest = np.argsort(np.abs(spots[free] - spots[free[0]]), kind="stable")[: len(party)]
            places[party], free = free[nearest], np.delete(free, nearest)
    for field in ("space", "x", "y", "z"):
        rows[field] = rows[field][places]


def standing_point(layout: Layout, room: int, point: Point) -> Point:
    """The point, or the nearest to it where a body is clear of walls and furniture."""
    floor, spot = layout.spaces[room].clear_floor, shapely.Point(point)
    if not layout.spaces[room].furniture and floor.boundary.distance(spot) >= BODY_CLEARANCE:
        return point
    standing = floor.buffer(-BODY_CLEARANCE)
    x, y = shapely.get_coordinates(shapely.shortest_line(spot, floor if standing.is_empty else standing))[1]
    return float(x), float(y)


def _scatter_group(
    people: Rows,
    first: int,
    group: Group,
    layout: Layout,
    walls: Walls,
    barred: NDArray[np.bool_],
    taken: _Taken,
    key: int,
) -> int:
    """Shares the group among its rooms by floor area, passing on those for whom a room has no place."""
    floors = np.array([layout.spaces[room].clear_floor for room in group.rooms], object)
    if group.area is not None:
        floors = shapely.intersection(floors, group.area)
    areas = shapely.area(floors)
    if not areas.sum() > 0:
        return 0
    shares = np.floor(np.cumsum(areas) / areas.sum() * group.count + 0.999 * chance(key, 0) + 1e-6).astype(int)
    triangles, owners = shapely.get_parts(shapely.constrained_delaunay_triangles(floors), return_index=True)
    corners, sizes = shapely.get_coordinates(triangles).reshape(-1, 4, 2), np.asarray(shapely.area(triangles))
    bounds = np.searchsorted(owners, np.arange(len(floors) + 1))
    placed = 0
    for due in (shares, np.full_like(shares, group.count)):
        for slot in np.flatnonzero(areas > 0).tolist():
            if due[slot] > placed:
                room, start = group.rooms[slot], first + placed
                people["space"][start : first + due[slot]] = room
                own = slice(bounds[slot], bounds[slot + 1])
                end = _scatter(
                    people, start, first + due[slot], corners[own], np.cumsum(sizes[own]), walls, barred, taken,
                    key + room, bool(group.entry_times),
                )  # fmt: skip
                placed = end - first
    return placed


@kernel
def _scatter(
    people: Rows,
    first: int,
    last: int,
    triangles: NDArray[np.float64],
    summed_areas: NDArray[np.float64],
    walls: Walls,
    barred: NDArray[np.bool_],
    taken: _Taken,
    key: int,
    come_later: bool,
) -> int:
    """Throws darts at the triangles, and gives the first row left without a place."""
    draw, tightness = 3 * first * _TRIES, 0
    for index in range(first, last):
        person, misses = people[index], 0
        while True:
            draw += 3
            corners = triangles[_first_above(summed_areas, chance(key, draw) * summed_areas[-1])]
            u, v = chance(key, draw + 1), chance(key, draw + 2)
            u, v = (u, v) if u + v <= 1.0 else (1.0 - u, 1.0 - v)
            person.x = corners[0, 0] + u * (corners[1, 0] - corners[0, 0]) + v * (corners[2, 0] - corners[0, 0])
            person.y = corners[0, 1] + u * (corners[1, 1] - corners[0, 1]) + v * (corners[2, 1] - corners[0, 1])
            off_walls = clearance(walls, barred, person.space, person.x, person.y) >= _OFF_WALLS
            if off_walls and (come_later or _is_free(people, index, _SPACINGS[tightness], taken)):
                break
            misses += 1
            if tightness < len(_SPACINGS) - 1 and misses > _TRIES:
                tightness, misses = tightness + 1, 0
            elif misses > 50 * _TRIES:
                return index
        if not come_later:
            _note(people, index, taken)
    return last


@kernel
def _first_above(values: NDArray[np.float64], bound: float) -> int:
    low, high = 0, len(values) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if values[middle] < bound else (low, middle)
    return low


@kernel
def _is_free(people: Rows, index: int, spacing: float, taken: _Taken) -> bool:
    person = people[index]
    for cell in range(9):
        found = taken.latest[_chain(person.x + (cell % 3 - 1) * _CELL, person.y + (cell // 3 - 1) * _CELL, taken)]
        while found >= 0:
            other = people[found]
            if other.z == person.z and math.hypot(other.x - person.x, other.y - person.y) < spacing:
                return False
            found = taken.earlier[found]
    return True


@kernel
def _note(people: Rows, index: int, taken: _Taken) -> None:
    chain = _chain(people[index].x, people[index].y, taken)
    taken.earlier[index], taken.latest[chain] = taken.latest[chain], index


@kernel
def _chain(x: float, y: float, taken: _Taken) -> int:
    return scramble(scramble(math.floor(x / _CELL)) + math.floor(y / _CELL)) % len(taken.latest)
