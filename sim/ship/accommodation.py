"""Who a ship carries and where: berths, public and service spaces, and main vertical zones.

These keys of the ship file change no run. An evacuation analysis derives its cases from them, and whatever the file
leaves out is assumed from the rooms' kinds and areas.
"""

import bisect
import collections
import math
from dataclasses import dataclass

from files.toml import Table
from sim.ship.model import Room, Ship

SHIP_KEYS = ("ro_ro", "certified_persons", "crew", "zone_bulkheads")
ROOM_KEYS = ("berths", "crew_berths", "use", "capacity", "zone")
USES = ("public", "service", "crew", "open-deck", "none")

_USE_OF_KIND = {"lounge": "public", "restaurant": "public", "galley": "service", "store": "service"}
_CABIN_BERTHS = 2
_AREA_PER_PERSON = 2.0  # m² of a public space or an open deck
_PASSENGERS_PER_CREW = 10
_LONGEST_ZONE = 48.0  # m
_MOST = 100_000


@dataclass(frozen=True)
class Quarters:
    """What one room is for."""

    berths: int  # for passengers
    crew_berths: int
    use: str  # one of USES
    capacity: int  # of a public space or an open deck; otherwise 0
    zone: int  # from 0, aftmost


@dataclass(frozen=True)
class Accommodation:
    rooms: tuple[Quarters, ...]  # one for each of the ship's
    crew: int
    certified_persons: int | None  # passengers and crew together
    ro_ro: bool
    zones: int
    assumptions: tuple[str, ...]  # one for each thing that the file left out


def read_accommodation(file: Table, ship: Ship) -> Accommodation:
    """`file` is the one that the ship was read from."""
    assumptions: list[str] = []
    bulkheads = _bulkheads(file, ship, assumptions)
    tables = list(zip(file.tables("room"), ship.rooms, strict=True))
    uses = _USE_OF_KIND
    if not any(_is_accommodation(table, room) for table, room in tables):
        # A bare plan: its passengers have to be somewhere.
        kinds = {room.kind for room in ship.rooms}
        uses = uses | dict.fromkeys(kinds & {"plain", "lobby"} or kinds, "public")
    rooms = tuple(_quarters(table, room, uses, bulkheads) for table, room in tables)
    assumptions += _assumed_of_rooms(tables, rooms)
    crew = file.integer("crew", high=_MOST) if "crew" in file else _usual_crew(rooms, assumptions)
    certified = file.integer("certified_persons", low=1, high=_MOST) if "certified_persons" in file else None
    if certified is None:
        assumptions.append('The ship gives no "certified_persons", so nothing limits the number aboard.')
    if "ro_ro" not in file:
        assumptions.append('The ship does not say "ro_ro = true", and is taken not to be a ro-ro ship.')
    return Accommodation(rooms, crew, certified, file.flag("ro_ro", False), len(bulkheads) + 1, tuple(assumptions))


def _bulkheads(file: Table, ship: Ship, assumptions: list[str]) -> list[float]:
    ends = [room.shape.bounds[::2] for room in ship.rooms]
    stern, bow = min(aft for aft, _ in ends), max(fore for _, fore in ends)
    if "zone_bulkheads" in file:
        bulkheads = sorted(set(file.numbers("zone_bulkheads")))
        if outside := [x for x in bulkheads if not stern < x < bow]:
            file.fail(
                f'"zone_bulkheads" has x = {outside[0]:g}, but the rooms reach from {stern:g} to {bow:g}. '
                "List only the bulkheads between zones, in metres."
            )
        return bulkheads
    zones = math.ceil((bow - stern) / _LONGEST_ZONE)
    assumptions.append(
        f'The ship gives no "zone_bulkheads". Its {bow - stern:.0f} m are taken as '
        + (f"{zones} equal main vertical zones" if zones > 1 else "one main vertical zone")
        + f", of at most {_LONGEST_ZONE:g} m."
    )
    return [stern + (bow - stern) * zone / zones for zone in range(1, zones)]


def _is_accommodation(table: Table, room: Room) -> bool:
    if "use" in table:
        return table.choice("use", USES) in ("public", "open-deck")
    return "capacity" in table or "berths" in table or room.kind in ("cabin", "lounge", "restaurant")


def _quarters(table: Table, room: Room, uses: dict[str, str], bulkheads: list[float]) -> Quarters:
    use = table.choice("use", USES, "public" if "capacity" in table else uses.get(room.kind, "none"))
    holds_passengers = use in ("public", "open-deck")
    if "capacity" in table and not holds_passengers:
        table.fail(f'has "capacity", but its use is "{use}". Remove one, or write use = "public".')
    usual = _CABIN_BERTHS if room.kind == "cabin" and not _gives_berths(table) else 0
    capacity = min(int(room.shape.area / _AREA_PER_PERSON), _MOST) if holds_passengers else 0
    return Quarters(
        berths=table.integer("berths", 0 if use == "crew" else usual, high=_MOST),
        crew_berths=table.integer("crew_berths", usual if use == "crew" else 0, high=_MOST),
        use=use,
        capacity=table.integer("capacity", capacity, high=_MOST),
        zone=table.integer("zone", low=1, high=len(bulkheads) + 1) - 1
        if "zone" in table
        else bisect.bisect(bulkheads, sum(room.shape.bounds[::2]) / 2),
    )


def _gives_berths(table: Table) -> bool:
    return "berths" in table or "crew_berths" in table


def _assumed_of_rooms(tables: list[tuple[Table, Room]], rooms: tuple[Quarters, ...]) -> list[str]:
    assumed: collections.Counter[str] = collections.Counter()
    for (table, room), quarters in zip(tables, rooms, strict=True):
        if room.kind == "cabin" and not _gives_berths(table):
            assumed[f'A cabin that gives no "berths" has {_CABIN_BERTHS}'] += 1
        if quarters.use != "none" and "use" not in table and "capacity" not in table:
            assumed[f'A room of the kind "{room.kind}" that gives no "use" is a {quarters.use} space'] += 1
        if quarters.capacity and "capacity" not in table:
            assumed[f'A space that gives no "capacity" holds one person to {_AREA_PER_PERSON:g} m²'] += 1
    return [f"{what} ({count:,} room{'s' * (count > 1)})." for what, count in assumed.items()]


def _usual_crew(rooms: tuple[Quarters, ...], assumptions: list[str]) -> int:
    if crew := sum(room.crew_berths for room in rooms):
        assumptions.append(f'The ship gives no "crew", so it has one for each crew berth: {crew:,}.')
        return crew
    passengers = max(sum(room.berths for room in rooms), sum(room.capacity for room in rooms))
    crew = round(passengers / _PASSENGERS_PER_CREW)
    assumptions.append(
        f'The ship gives no "crew" or "crew_berths", so it has one to {_PASSENGERS_PER_CREW} passengers: {crew:,}.'
    )
    return crew
