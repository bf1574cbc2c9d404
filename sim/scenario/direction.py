"""Reads orders, announcements and barriers, a `[[director]]` and a `[[duty]]`."""

import math
from collections.abc import Callable, Sequence

from files.toml import Names, Table
from sim.commands import ORDERS, Announce, GiveOrder, SetBarrier
from sim.crowd.placement import standing_point
from sim.scenario.model import Group
from sim.scenario.places import Places
from sim.scenario.roles import Advice, Call, Director, Duty, Guide, Sweep, Task
from sim.ship.walls import Place

MOST_DIRECTORS = 100

_VOICE_KEYS = ("deck", "position", "radius", "near_chance", "far_chance", "compliance", "duration")
ORDER_KEYS = ("order", "heading_deg", "towards", *_VOICE_KEYS)
ANNOUNCEMENT_KEYS = ("text", "evacuate", "use", "avoid", "decks")
BARRIER_KEYS = ("door", "exit", "stair", "deck")
_ADVICE_KEYS = ("use", "avoid", "dangers")
_FACE_TO_FACE = ("stop", "go-on", "make-way")
_FARTHEST = 1000  # m


class WalkAgainstFlow(Sweep):
    """The one duty of plain behaviour: to walk into a room, and leave the run there."""


def read_order(table: Table, places: Places) -> GiveOrder:
    """As an event, which has a voice but no body."""
    order = table.choice("order", ORDERS)
    if order == "follow-me":
        table.fail('there is nobody to follow. Give "follow-me" as a [[duty]] of a group of crew.')
    return _order(table, places, order)


def read_announcement(table: Table, places: Places) -> Announce:
    advice = _advice(table, places)
    decks = table.indices("decks", places.decks)
    evacuate = table.flag("evacuate", False)
    return Announce(table.text("text"), evacuate, advice.use, advice.avoid, advice.avoid_openings, decks)


def read_barriers(table: Table, places: Places, *, up: bool) -> list[SetBarrier]:
    """A stair is taped at both ends, or at the one on `deck`."""
    layout = places.layout
    if sum(key in table for key in ("door", "exit", "stair")) != 1:
        table.fail('needs one of "door", "exit" and "stair", and no more.')
    if "door" in table:
        openings = [table.index("door", places.doors)]
    elif "exit" in table:
        openings = [layout.exit_opening(table.index("exit", places.exits))]
    else:
        openings = list(places.stair_ends(table.index("stair", places.stairs)))
    if "deck" in table:
        openings = [each for each in openings if layout.spaces[layout.openings[each].left].deck == places.deck(table)]
        if not openings:
            table.fail(f'that way does not open on deck "{table.text("deck")}". Remove "deck".')
    return [SetBarrier(opening, up) for opening in openings]


def read_director(table: Table, places: Places) -> Director:
    table.allow(
        "name", "deck", "position", "mode", *_ADVICE_KEYS, "radius", "effectiveness", "cooperates", "start", "until"
    )
    advice, assigns = _advice(table, places), table.choice("mode", ("alert", "assign"), "alert") == "assign"
    if advice == Advice():
        table.fail('has nothing to say. Give "use", "avoid" or "dangers".')
    if assigns and not advice.use:
        others = tuple(goal for goal in range(len(places.goals.names)) if goal not in advice.avoid)
        advice = Advice(others, advice.avoid, advice.avoid_openings, advice.dangers)
    start = table.number("start", 0, low=0)
    return Director(
        place=read_place(table, places),
        advice=advice,
        assigns=assigns,
        cooperates=table.flag("cooperates", True),
        radius=_optional(table, "radius", _FARTHEST),
        effectiveness=_optional(table, "effectiveness", 1),
        start=start,
        until=table.number("until", low=start) if "until" in table else math.inf,
    )


def read_duty(table: Table, places: Places, groups: Sequence[Group]) -> Duty:
    if "do" not in table:
        table.allow("name", "group", "do", *(key for keys, _ in _TASKS.values() for key in keys))
    keys, read = _TASKS[table.choice("do", _TASKS)]
    table.allow("name", "group", "do", *keys)
    names = [group.name for group in groups]
    number = table.index("group", Names("group", names))
    if names.count(names[number]) > 1:
        table.fail(f'several groups are called "{names[number]}". Give each a name of its own.')
    return Duty(number, read(table, places, groups[number]))


def _sweep(table: Table, places: Places, group: Group) -> Sweep:
    return Sweep(read_rooms_to_search(table, places, group.deck))


def read_rooms_to_search(table: Table, places: Places, deck: int) -> tuple[int, ...]:
    """With no rooms named, the cabins of the deck, or every room of a deck that has none."""
    rooms, corridors = places.layout.ship.rooms, table.indices("corridors", places.rooms)
    cabins = [number for number, room in enumerate(rooms) if room.kind == "cabin"]
    if "rooms" not in table and "corridors" not in table:
        on_deck = [number for number, room in enumerate(rooms) if room.deck == deck]
        return tuple(sorted(set(on_deck) & set(cabins)) or on_deck)
    sides = [(opening.left, opening.right) for opening in places.layout.openings]
    beside = {room for pair in sides if set(pair) & set(corridors) for room in pair}
    swept = {*table.indices("rooms", places.rooms), *beside.intersection(cabins)}
    if not swept:
        table.fail('has no room to search. Name "rooms", or "corridors" that rooms of kind "cabin" open on.')
    return tuple(sorted(swept))


def _guide(table: Table, places: Places, group: Group) -> Guide:
    order = _order(table, places, "go-that-way" if "towards" in table else "evacuate")
    return Guide(order, _advice(table, places), table.number("until", low=0) if "until" in table else None)


def _call(table: Table, places: Places, group: Group) -> Call:
    return Call(_order(table, places, table.choice("order", ORDERS)))


def _counterflow(table: Table, places: Places, group: Group) -> WalkAgainstFlow:
    rooms = table.indices("rooms", places.rooms)
    if len(rooms) != 1:
        table.fail('"rooms" must name the one room that the group walks to.')
    if group.goal is None:
        table.fail(f'group "{group.name}" has no "exit". Give it the exit or muster station at which it is counted.')
    return WalkAgainstFlow(rooms)


_TASKS: dict[str, tuple[tuple[str, ...], Callable[[Table, Places, Group], Task]]] = {
    "sweep": (("rooms", "corridors"), _sweep),
    "guide": ((*_VOICE_KEYS, "towards", *_ADVICE_KEYS, "until"), _guide),
    "order": (ORDER_KEYS, _call),
    "counterflow": (("rooms",), _counterflow),
}


def _order(table: Table, places: Places, order: str) -> GiveOrder:
    place = read_place(table, places)
    if order in _FACE_TO_FACE and "heading_deg" not in table:
        table.fail(f'"{order}" needs "heading_deg", the direction from the speaker to those who are addressed.')
    if (order == "go-that-way") != ("towards" in table):
        table.fail('"go-that-way" needs "towards", and no other order takes it.')
    pointing = read_pointing(table, places, place) if "towards" in table else None
    facing_those_who_come_deg = math.degrees(pointing or 0.0) + 180
    return GiveOrder(
        order,
        place,
        math.radians(table.number("heading_deg", facing_those_who_come_deg, low=-360, high=360)),
        pointing,
        radius=_optional(table, "radius", _FARTHEST),
        near_chance=_optional(table, "near_chance", 1),
        far_chance=_optional(table, "far_chance", 1),
        compliance=_optional(table, "compliance", 1),
        duration=table.span("duration", low=0, high=86_400) if "duration" in table else None,
    )


def read_pointing(table: Table, places: Places, place: Place) -> float:
    """At a point, or at a door, a stair or an exit of the speaker's room."""
    if isinstance(table.raw("towards"), list):
        x, y = table.numbers("towards", 2)
    else:
        openings = [each for each in places.layout.openings if place.space in (each.left, each.right)]
        ways = Names(
            f'door, stair or exit of room "{places.rooms.names[place.space]}" called', (each.name for each in openings)
        )
        x, y = openings[table.index("towards", ways)].middle
    if (x, y) == (place.x, place.y):
        table.fail('"towards" is where the speaker stands. Give a point in the direction that is meant.')
    return math.atan2(y - place.y, x - place.x)


def read_place(table: Table, places: Places) -> Place:
    room, point = places.position(table)
    return Place(room, *standing_point(places.layout, room, point), places.layout.spaces[room].elevation)


def _advice(table: Table, places: Places) -> Advice:
    """A name to avoid means every exit, muster station, door and stair that has it."""
    use, goals, openings = table.indices("use", places.goals), [], []
    everything = Names(
        "exit, muster station, door or stair",
        dict.fromkeys((*places.goals.names, *places.doors.names, *places.stairs.names)),
    )
    for name in (everything.names[number] for number in table.indices("avoid", everything)):
        if name in places.goals.names:
            goals.append(places.goals.names.index(name))
        if name in places.doors.names:
            openings.append(places.doors.names.index(name))
        if name in places.stairs.names:
            openings += places.stair_ends(places.stairs.names.index(name))
    for goal in set(use) & set(goals):
        table.fail(f'"{places.goals.names[goal]}" is in both "use" and "avoid". Remove it from one.')
    return Advice(use, tuple(goals), tuple(openings), table.indices("dangers", places.rooms))


def _optional(table: Table, key: str, high: float) -> float | None:
    return table.number(key, low=0, high=high) if key in table else None
