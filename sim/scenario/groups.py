"""Reads a `[[group]]` of people."""

from pathlib import Path

import numpy as np

from files.toml import Names, Table
from sim.crowd.population import PERSON_TYPES, PROFILES, RESPONSES, LogNormalResponse, Span
from sim.scenario.manifest import read_members
from sim.scenario.model import TEMPERAMENTS, Group, Member, PrivateLife
from sim.scenario.places import Places
from sim.ship.shapes import read_polygon

MOST_PEOPLE = 200_000
PASTIMES = ("stand", "sit", "sleep", "queue", "stroll")


def read_groups(tables: list[Table], places: Places, folder: Path = Path()) -> list[Group]:
    """Manifests are looked for from `folder`."""
    names = Names("group", (table.text("name", f"group-{number}") for number, table in enumerate(tables, 1)))
    groups: list[Group] = []
    people = 0
    for table, name in zip(tables, names.names, strict=True):
        groups.append(_group(table, places, name, names, folder))
        if (people := people + groups[-1].count) > MOST_PEOPLE:
            table.fail(f"brings the scenario to {people:,} people; the limit is {MOST_PEOPLE:,}.")
    for table, group in zip(tables, groups, strict=True):
        if group.private_life.parents is not None:
            _check_parents(table, group, groups[group.private_life.parents])
    return groups


def _group(table: Table, places: Places, name: str, groups: Names, folder: Path) -> Group:
    table.allow(
        "name", "deck", "count", "rooms", "area", "positions", "entry", "entry_times",
        "profile", "speed", "stair_speed", "response", "exit", "knows", "familiar",
        "pastime", "parents", "fetching", "cabins",
        "temperament", "preparedness", "manifest", "columns", "in_cabins",
    )  # fmt: skip
    profile = table.choice("profile", PROFILES, "imo-passenger")
    members = read_members(table, places, profile, folder)
    lodgings = _lodgings(members)
    deck = places.layout.ship.rooms[lodgings[0]].deck if lodgings and "deck" not in table else places.deck(table)
    positions = tuple((x, y) for x, y in table.rows("positions", 2)) if "positions" in table else ()
    if "positions" in table:
        if "area" in table:
            table.fail('has both "positions" and "area". Remove one.')
        if table.integer("count", len(positions)) != len(positions):
            table.fail(f'"count" differs from its {len(positions)} positions. Remove "count".')
        named = _rooms(table, places, deck)
        rooms = tuple(places.room_at(table, deck, point) for point in positions)
        if not set(rooms) <= set(named):
            table.fail('has "positions" outside its "rooms". Remove "rooms".')
    else:
        rooms = lodgings or _rooms(table, places, deck)
    count = len(positions) if "positions" in table else len(members) or table.integer("count", high=MOST_PEOPLE)
    return Group(
        name=name,
        deck=deck,
        count=count,
        rooms=rooms,
        area=read_polygon(table, "area") if "area" in table else None,
        positions=positions,
        profile=profile,
        speed=_speed(table, "speed"),
        stair_speed=_speed(table, "stair_speed"),
        response=_response(table, "papers" if profile == "papers" else "imo-day"),
        entry_times=_entry_times(table, count),
        goal=table.index("exit", places.goals) if "exit" in table else None,
        known_goals=tuple(table.find(name, places.goals) for name in table.texts("knows"))
        if "knows" in table
        else None,
        familiar_goal=table.index("familiar", places.goals) if "familiar" in table else None,
        temperament=table.choice("temperament", TEMPERAMENTS) if "temperament" in table else None,
        preparedness=table.span("preparedness", low=0, high=1) if "preparedness" in table else None,
        private_life=_private_life(table, places, groups),
        members=members,
    )


def _lodgings(members: tuple[Member, ...]) -> tuple[int, ...]:
    """The rooms that a manifest's people start in, if it gives one to each."""
    rooms = [member.room for member in members if member.room is not None]
    return tuple(dict.fromkeys(rooms)) if len(rooms) == len(members) else ()


def _private_life(table: Table, places: Places, groups: Names) -> PrivateLife:
    life = PrivateLife(
        pastime=table.choice("pastime", PASTIMES) if "pastime" in table else None,
        parents=table.index("parents", groups) if "parents" in table else None,
        fetching=table.number("fetching", low=0, high=1) if "fetching" in table else None,
        cabins=tuple(table.find(name, places.rooms) for name in table.texts("cabins")) if "cabins" in table else (),
    )
    if life.fetching and not life.cabins and all(room.kind != "cabin" for room in places.layout.ship.rooms):
        table.fail('has "fetching", but no room is of the kind "cabin". Name the rooms with lifejackets in "cabins".')
    return life


def _check_parents(table: Table, group: Group, parents: Group) -> None:
    if parents.members:
        table.fail(f'the families of group "{parents.name}" come from its manifest. List these children there.')
    if not any(kind.is_minor and kind.name in PROFILES[group.profile] for kind in PERSON_TYPES):
        table.fail('has "parents", but no children. Give it profile = "children", or remove "parents".')
    if not parents.count or not any(
        kind.can_be_parent and kind.name in PROFILES[parents.profile] for kind in PERSON_TYPES
    ):
        table.fail(f'group "{parents.name}" has nobody to be its "parents". Name a group of able adult passengers.')


def _rooms(table: Table, places: Places, deck: int) -> tuple[int, ...]:
    """The rooms that the group names, or else all on its deck."""
    rooms = places.layout.ship.rooms
    if "rooms" not in table:
        return tuple(index for index, room in enumerate(rooms) if room.deck == deck)
    named = table.indices("rooms", places.rooms)
    for room in (rooms[index] for index in named):
        if room.deck != deck:
            table.fail(
                f'room "{room.name}" is on deck "{places.decks.names[room.deck]}", '
                f'not "{places.decks.names[deck]}". Make one group for each deck.'
            )
    return named


def _speed(table: Table, key: str) -> Span | None:
    return table.span(key, low=0.05, high=3.0) if key in table else None


def _entry_times(table: Table, count: int) -> tuple[float, ...]:
    if "entry" in table and "entry_times" in table:
        table.fail('has both "entry" and "entry_times". Remove one.')
    if "entry" in table:
        return tuple(np.linspace(*table.span("entry", low=0), count).tolist())
    return table.numbers("entry_times", count, low=0) if "entry_times" in table else ()


def _response(table: Table, default: str) -> Span | LogNormalResponse:
    if "response" in table and not table.is_word("response"):
        return table.span("response", low=0)
    return RESPONSES[table.choice("response", RESPONSES, default)]
