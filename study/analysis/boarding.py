"""Puts passengers and crew aboard as the IMO cases do (MSC.1/Circ.1238; the day case's figures are unconfirmed)."""

import collections
from collections.abc import Mapping
from dataclasses import dataclass, replace

from sim.ship.accommodation import Accommodation
from sim.ship.layout import Layout
from study.analysis.ways import rooms_of_goal, ways_out

_PUBLIC_FILLING = 0.75  # of capacity, by day
_OPEN_DECK_DENSITY = 0.5  # persons/m²
_FULL_ENOUGH = 0.75  # of the certified number, below which the reader is told
# Twelfths of the crew. Those at emergency stations are aboard, but not simulated.
_NIGHT_CREW = {"cabins": 8, "service": 2, "counterflow": 1, "stations": 1}
_DAY_CREW = {"accommodation": 4, "public": 4, "service": 2, "counterflow": 1, "stations": 1}


@dataclass(frozen=True)
class Party:
    """People of one sort who start in one room."""

    room: int
    count: int
    crew: bool = False
    goal: int | None = None  # None for the nearest
    walk_to: int | None = None  # for crew who set out from their goal, against the flow: the room


def apportion(total: int, weights: Mapping[int, float]) -> dict[int, int]:
    """Whole shares that add up to the total. Rounding the running sum spreads the remainders along the ship."""
    whole, running, given, shares = sum(weights.values()), 0.0, 0, {}
    for key, weight in weights.items():
        running += weight
        if whole and (share := int(total * running / whole + 0.5) - given):
            shares[key], given = share, given + share
    return shares


def board(layout: Layout, ship: Accommodation, *, night: bool, open_decks: bool) -> tuple[list[Party], list[str]]:
    """Everyone who is simulated, and what was assumed in placing them. Nobody is, in a case with no passengers."""
    notes = []
    wanted = _passengers(layout, ship, night, open_decks)
    passengers, crew = round(sum(wanted.values())), ship.crew
    if not passengers:
        return [], []
    total = passengers + crew
    if ship.certified_persons and total > ship.certified_persons:
        crew = crew * ship.certified_persons // total
        passengers = ship.certified_persons - crew
        notes.append(f"The {total:,} aboard are scaled down to the certified {ship.certified_persons:,}.")
    elif ship.certified_persons and total < _FULL_ENOUGH * ship.certified_persons:
        notes.append(
            f"Only {total:,} of the certified {ship.certified_persons:,} are aboard, as the case fills no more than "
            f"the ship's {'berths' if night else 'public spaces'}."
        )
    parties = [Party(room, count) for room, count in apportion(passengers, wanted).items()]
    posted = _posted(crew, _NIGHT_CREW if night else _DAY_CREW)
    walkers, absent = posted.pop("counterflow"), posted.pop("stations")
    counterflow = _counterflow(layout, ship, parties, walkers)
    for post, count in posted.items():
        if count:
            rooms, where = _crew_rooms(layout, ship, post, wanted)
            parties += [Party(room, share, crew=True) for room, share in apportion(count, rooms).items()]
            notes.append(f"Crew in {where}: {count:,}.")
    if counterflow:
        notes.append(
            "Crew who walk against the flow, from a muster station or exit to the farthest passenger cabin that it "
            f"serves (or public space, where it serves no cabin), and are counted safe there: {walkers:,}. "
            "Their walk counts in the run's time, and they count in the use of the place that they set out from."
        )
    else:
        absent += walkers
    if absent:
        notes.append(f"Crew at emergency stations, who are not simulated: {absent:,}.")
    where = "their berths" if night else f"public spaces, filled to {_PUBLIC_FILLING:.0%} of capacity"
    outside = f", and on open decks at {_OPEN_DECK_DENSITY:g} persons/m²" if open_decks else ""
    return parties + counterflow, [f"Passengers in {where}{outside}: {passengers:,}.", *notes]


def halved(parties: list[Party]) -> list[Party]:
    shares = apportion(sum(party.count for party in parties) // 2, dict(enumerate(party.count for party in parties)))
    return [replace(parties[index], count=count) for index, count in shares.items()]


def _posted(crew: int, twelfths: dict[str, int]) -> dict[str, int]:
    """Those left over go to the posts with the largest remainders."""
    posted = {post: crew * share // 12 for post, share in twelfths.items()}
    for post in sorted(twelfths, key=lambda post: -(crew * twelfths[post] % 12))[: crew - sum(posted.values())]:
        posted[post] += 1
    return posted


def _passengers(layout: Layout, ship: Accommodation, night: bool, open_decks: bool) -> dict[int, float]:
    wanted: dict[int, float] = {}
    for index, room in enumerate(ship.rooms):
        if night:
            wanted[index] = room.berths
        elif room.use == "public":
            wanted[index] = _PUBLIC_FILLING * room.capacity
        elif room.use == "open-deck" and open_decks:
            wanted[index] = _OPEN_DECK_DENSITY * layout.ship.rooms[index].shape.area
    return {index: count for index, count in wanted.items() if count}


def _crew_rooms(
    layout: Layout, ship: Accommodation, post: str, passengers: dict[int, float]
) -> tuple[Mapping[int, float], str]:
    """The weight of each room of the post, or of the next best that the ship has, and a name for those rooms."""

    def used_as(use: str) -> dict[int, float]:
        return {i: layout.spaces[i].clear_floor.area for i, room in enumerate(ship.rooms) if room.use == use}

    berths = {index: float(room.crew_berths) for index, room in enumerate(ship.rooms) if room.crew_berths}
    choices = {
        "cabins": ("their cabins", berths),
        "accommodation": ("crew accommodation", used_as("crew") | {i: layout.spaces[i].floor.area for i in berths}),
        "service": ("service spaces", used_as("service")),
        "public": ("public spaces", used_as("public")),
        "other": ("the passengers' rooms", passengers),
    }
    name, rooms = next(choices[key] for key in (post, "service", "public", "other") if choices[key][1])
    proper, _ = choices[post]
    return rooms, name if name == proper else f"{name}, for want of {proper.replace('their', 'crew')}"


def _counterflow(layout: Layout, ship: Accommodation, passengers: list[Party], count: int) -> list[Party]:
    """Shares the crew among the goals as the passengers are."""
    ways = ways_out(layout)
    farthest: dict[int, int] = {}
    for room in sorted(ways, key=lambda room: (ship.rooms[room].berths > 0, ways[room].length)):
        if ship.rooms[room].berths or ship.rooms[room].use == "public":
            farthest[ways[room].goal] = room
    starts = {goal: rooms_of_goal(layout, goal) for goal in farthest}
    served: collections.Counter[int] = collections.Counter()
    for party in passengers:
        if party.room in ways and (goal := ways[party.room].goal) in farthest and farthest[goal] not in starts[goal]:
            served[goal] += party.count
    return [
        Party(starts[goal][0], share, crew=True, goal=goal, walk_to=farthest[goal])
        for goal, share in apportion(count, served).items()
    ]
