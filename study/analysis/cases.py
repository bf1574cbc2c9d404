"""The cases of an IMO analysis, derived from a ship's accommodation and written as ordinary scenarios."""

import collections
import functools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import shapely

import assets
from files.errors import InputError
from files.text import read_text
from files.toml import format_toml, read_toml
from sim.scenario.file import FORMAT
from sim.ship.accommodation import Accommodation, read_accommodation
from sim.ship.draft import wkt
from sim.ship.file import read_ship
from sim.ship.joinery import lay_out
from sim.ship.layout import Layout
from study.analysis.boarding import Party, board, halved
from study.analysis.design import Standard
from study.analysis.run import Run
from study.analysis.ways import rooms_of_goal, ways_out, widest_stairway

_TITLES = {"night": "Night", "day": "Day", "open-deck": "Day, with the open decks"}
_LARGE_OPEN_DECK_AREA, _LARGE_OPEN_DECK_PERSONS = 400.0, 200
_DENSEST = 5.0  # persons/m² at the start; more is a slip in the file
_TIME_LIMIT = 7200  # s; well past the longest that the standard allows
_BY_AN_EXIT = 5.0  # m within which crew start, where there is no muster station to start in


@dataclass(frozen=True)
class Case:
    name: str  # "night", "day" or "open-deck", perhaps followed by "-secondary"
    title: str
    scenario_toml: str  # names a shipped ship by its name, and any other by its whole path
    assumptions: tuple[str, ...] = ()
    has_secondary: bool = False


def standard_of(ship_path: Path) -> Standard:
    accommodation = read_accommodation(read_toml(ship_path), read_ship(ship_path))
    return Standard(ro_ro=accommodation.ro_ro, zones=accommodation.zones)


def primary_cases(ship_path: Path) -> list[Case]:
    """Night if there are berths, day if there are public spaces, and a third if an open deck is large."""
    layout, accommodation = _load(ship_path, read_text(ship_path))
    if not layout.ship.goals:
        raise InputError(f"{ship_path}: has no [[exit]] or [[muster]], so nobody can be evacuated. Add one.")
    cases = []
    for name, title in _TITLES.items():
        if name == "open-deck" and not _has_large_open_deck(layout, accommodation):
            continue
        parties, notes = _board(layout, accommodation, name)
        if any(not party.crew for party in parties):
            _refuse_overfull_rooms(ship_path, layout, name, parties)
            scenario = _scenario(ship_path, layout, accommodation, name, title, parties)
            cases.append(Case(name, title, scenario, (*notes, *accommodation.assumptions), name != "open-deck"))
    if not cases:
        raise InputError(f'{ship_path}: has no place for passengers. Give its rooms "berths" or a "capacity".')
    return cases


def secondary_case(ship_path: Path, primary: Case, runs: Sequence[Run]) -> Case:
    """The zone that was slowest in the primary case's runs, alone and with a way out lost or overloaded."""
    layout, accommodation = _load(ship_path, read_text(ship_path))
    zones = [room.zone for room in accommodation.rooms]
    everyone, _ = _board(layout, accommodation, primary.name)
    by_zone: dict[int, list[Party]] = collections.defaultdict(list)
    for party in everyone:
        by_zone[zones[party.room if party.walk_to is None else party.walk_to]].append(party)
    zone = max(sorted(by_zone), key=lambda zone: _assembly_time(layout, by_zone[zone], runs))
    parties = by_zone[zone]
    notes = [
        f"Only the {_count(parties):,} people of main vertical zone {zone + 1} (from aft) are simulated, as it had "
        f"the longest mean assembly time in the {primary.name} case."
    ]
    use: collections.Counter[str] = collections.Counter()
    for run in runs:
        use.update(run.stairs)
    lost = widest_stairway(layout, zones, zone, use)
    cut_off = ways_out(layout).keys() - ways_out(layout, lost).keys()
    if lost and not any({party.room, party.walk_to} & cut_off for party in parties):
        names = ", ".join(layout.ship.stairs[flight].name for flight in lost)
        notes.append(f"One whole run of its widest stairway is out of use: {names}.")
    else:
        reason = "Its widest stairway is the only way out for some" if lost else "It has no stairway to lose"
        lost, (incomers, note) = [], _incomers(layout, zones, zone, by_zone)
        parties = parties + incomers
        notes.append(f"{reason}, {note}")
    title = f"{primary.title}, secondary: zone {zone + 1}"
    scenario = _scenario(ship_path, layout, accommodation, primary.name, title, parties, lost)
    return Case(f"{primary.name}-secondary", title, scenario, (*notes, *accommodation.assumptions))


@functools.lru_cache(maxsize=2)
def _load(ship_path: Path, _text: str) -> tuple[Layout, Accommodation]:
    """The text is only a key, so that an edited file is read again."""
    ship = read_ship(ship_path)
    return lay_out(ship), read_accommodation(read_toml(ship_path), ship)


def _board(layout: Layout, accommodation: Accommodation, case: str) -> tuple[list[Party], list[str]]:
    return board(layout, accommodation, night=case == "night", open_decks=case == "open-deck")


def _refuse_overfull_rooms(ship_path: Path, layout: Layout, case: str, parties: list[Party]) -> None:
    people: collections.Counter[int] = collections.Counter()
    for party in parties:
        people[party.room] += party.count
    for index, count in people.items():
        room = layout.ship.rooms[index]
        if count > _DENSEST * room.shape.area:
            raise InputError(
                f'{ship_path}: room "{room.name}": the {case} case puts {count:,} people on its {room.shape.area:,.0f} '
                'm². Check its "berths" or "capacity", and that the ship has rooms enough for its "crew".'
            )


def _has_large_open_deck(layout: Layout, accommodation: Accommodation) -> bool:
    return any(
        room.shape.area > _LARGE_OPEN_DECK_AREA or quarters.capacity > _LARGE_OPEN_DECK_PERSONS
        for room, quarters in zip(layout.ship.rooms, accommodation.rooms, strict=True)
        if quarters.use == "open-deck"
    )


def _count(parties: list[Party]) -> int:
    return sum(party.count for party in parties)


def _assembly_time(layout: Layout, parties: list[Party], runs: Sequence[Run]) -> float:
    rooms = {layout.ship.rooms[party.room].name for party in parties if party.walk_to is None}
    times = [
        _TIME_LIMIT
        if rooms & run.left_behind.keys()
        else max((run.last_arrivals.get(room, 0.0) for room in rooms), default=0.0)
        for run in runs
    ]
    return statistics.fmean(times) if times else 0.0


def _incomers(layout: Layout, zones: list[int], zone: int, by_zone: dict[int, list[Party]]) -> tuple[list[Party], str]:
    """Half of the most populous neighbouring zone, bound for the goals of this one as its own people are."""
    beside = {other: [p for p in by_zone.get(other, []) if p.walk_to is None] for other in (zone - 1, zone + 1)}
    neighbour = max(beside, key=lambda other: _count(beside[other]))
    parties, ways = halved(beside[neighbour]), ways_out(layout)
    if not parties:
        return [], "and no neighbouring zone has people to send into it, so nothing else is changed."
    goals = range(len(layout.ship.goals))
    within = [goal for goal in goals if zone in (zones[room] for room in rooms_of_goal(layout, goal))]
    note = f"so half the people of zone {neighbour + 1} ({_count(parties):,}) pass into it"
    if within:
        sent = [replace(party, goal=within[number % len(within)]) for number, party in enumerate(parties)]
        return sent, f"{note}, bound for its exits and muster stations."
    # Routes cannot be made to pass through a zone on their way elsewhere.
    floors = [room for room in ways if zones[room] == zone] or [party.room for party in by_zone[zone]]
    largest = max(floors, key=lambda room: layout.spaces[room].clear_floor.area)
    moved = [replace(party, room=largest) for party in parties]
    return moved, f'{note}. As it has no exit or muster station, they start in "{layout.ship.rooms[largest].name}".'


def _scenario(
    ship_path: Path,
    layout: Layout,
    accommodation: Accommodation,
    case: str,
    title: str,
    parties: list[Party],
    lost_stairs: Sequence[int] = (),
) -> str:
    ship = layout.ship
    # A group is shared among its rooms by floor area, so only rooms that are alike can be one.
    alike: dict[tuple[object, ...], list[Party]] = collections.defaultdict(list)
    for party in parties:
        area = round(layout.spaces[party.room].clear_floor.area, 2)
        alike[ship.rooms[party.room].deck, accommodation.rooms[party.room].zone, area, replace(party, room=0)] += [
            party
        ]
    groups, duties = [], []
    for number, members in enumerate(alike.values(), 1):
        first = members[0]
        sort = "counterflow" if first.walk_to is not None else "crew" if first.crew else "passengers"
        response = "imo-night" if case == "night" else "imo-day"
        groups.append({"name": f"{sort}-{number}", **_placing(layout, members), "response": response})
        if first.walk_to is not None:
            duties.append({"group": f"{sort}-{number}", "do": "counterflow", "rooms": [ship.rooms[first.walk_to].name]})
    shipped = {path.resolve(): name for name, path in assets.shipped("ships").items()}
    document: dict[str, Any] = {
        "format": FORMAT,
        "name": f"{ship.name}: {title}",
        "ship": shipped.get(ship_path.resolve(), ship_path.resolve().as_posix()),
        "behaviour": "plain",
        "time_limit": _TIME_LIMIT,
    }
    if lost_stairs:
        document["without_stairs"] = [ship.stairs[flight].name for flight in lost_stairs]
    return format_toml({**document, "group": groups, "duty": duties})


def _placing(layout: Layout, parties: list[Party]) -> dict[str, Any]:
    ship, first = layout.ship, parties[0]
    keys: dict[str, Any] = {
        "deck": ship.decks[ship.rooms[first.room].deck].name,
        "count": _count(parties),
        "rooms": list(dict.fromkeys(ship.rooms[party.room].name for party in parties)),
        "profile": "imo-crew" if first.crew else "imo-passenger",
    }
    if first.goal is not None:
        keys["exit"] = ship.goals[first.goal]
        if first.walk_to is not None:
            keys["rooms"] = [ship.rooms[room].name for room in rooms_of_goal(layout, first.goal)]
            keys["area"] = wkt(_starting_area(layout, first.goal))
    return keys


def _starting_area(layout: Layout, goal: int) -> shapely.Geometry:
    exits = layout.ship.exits
    if goal >= len(exits):
        return layout.ship.muster_stations[goal - len(exits)].area
    return shapely.LineString(exits[goal].line).envelope.buffer(_BY_AN_EXIT, cap_style="square").envelope
