"""Reads a ship file. Faults of geometry, such as a door on no wall, are found when its layout is made."""

from collections.abc import Iterable
from pathlib import Path

from files.toml import Names, Table, read_toml
from sim.ship.accommodation import ROOM_KEYS, SHIP_KEYS, read_accommodation
from sim.ship.limits import refuse_excess
from sim.ship.model import ROOM_KINDS, Deck, Door, DoorState, Exit, MusterStation, Room, Ship, Stair, StairEnd
from sim.ship.shapes import read_line, read_polygon

FORMAT = 1
_MOST_DECKS = 100
_MOST_ROOMS = 20_000
_DOOR_HEIGHT = 2.0


def read_ship(path: Path) -> Ship:
    file = read_toml(path)
    file.check_format(FORMAT)
    file.allow("format", "name", "deck", "room", "door", "stair", "exit", "muster", *SHIP_KEYS)
    decks = tuple(_deck(table) for table in file.tables("deck", most=_MOST_DECKS))
    if not decks:
        file.fail("has no [[deck]]. Add one, with a name, an elevation and a height.")
    _refuse_repeats(file, "deck", (deck.name for deck in decks))
    reader = _Reader(decks)
    ship = Ship(
        name=file.text("name", path.stem),
        source=str(path),
        decks=decks,
        rooms=tuple(map(reader.room, file.tables("room", most=_MOST_ROOMS))),
        doors=tuple(map(reader.door, file.tables("door"))),
        stairs=tuple(map(reader.stair, file.tables("stair"))),
        exits=tuple(map(reader.exit, file.tables("exit"))),
        muster_stations=tuple(map(reader.muster_station, file.tables("muster"))),
    )
    if not ship.rooms:
        file.fail("has no [[room]]. Add one, with a name, a deck and a shape.")
    refuse_excess(file, ship.rooms)
    _refuse_repeats(file, "room", (room.name for room in ship.rooms))
    _refuse_repeats(file, "door", (door.name for door in ship.doors))
    _refuse_repeats(file, "stair", (stair.name for stair in ship.stairs))
    _refuse_repeats(file, "exit or muster station", ship.goals)
    read_accommodation(file, ship)  # so that a slip there is refused by every command
    return ship


def _deck(table: Table) -> Deck:
    table.allow("name", "elevation", "height")
    return Deck(
        table.text("name"),
        table.number("elevation", low=-10_000, high=10_000),
        table.number("height", low=1, high=50),
    )


def _refuse_repeats(file: Table, kind: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            file.fail(f'more than one {kind} is named "{name}". Give each its own name.')
        seen.add(name)


class _Reader:
    """Reads the things that stand on a deck."""

    def __init__(self, decks: tuple[Deck, ...]) -> None:
        self._decks = decks
        self._names = Names("deck", (deck.name for deck in decks))

    def room(self, table: Table) -> Room:
        table.allow("name", "deck", "kind", "shape", "furnished", *ROOM_KEYS)
        return Room(
            table.text("name"),
            table.index("deck", self._names),
            table.choice("kind", ROOM_KINDS, "plain"),
            read_polygon(table, "shape"),
            table.flag("furnished", True),
        )

    def door(self, table: Table) -> Door:
        table.allow("name", "deck", "line", "height", "state")
        deck = table.index("deck", self._names)
        state = table.choice("state", (state.name.lower() for state in DoorState), "open")
        line = read_line(table, "line")
        return Door(table.text("name"), deck, line, self._height(table, deck), DoorState[state.upper()])

    def stair(self, table: Table) -> Stair:
        table.allow("name", "lower", "upper")
        lower, upper = self._stair_end(table.table("lower")), self._stair_end(table.table("upper"))
        if self._decks[lower.deck].elevation >= self._decks[upper.deck].elevation:
            table.fail('its "upper" deck is not above its "lower" deck. Swap them, or mend the elevations.')
        return Stair(table.text("name"), lower, upper)

    def exit(self, table: Table) -> Exit:
        table.allow("name", "deck", "line", "height")
        deck = table.index("deck", self._names)
        return Exit(table.text("name"), deck, read_line(table, "line"), self._height(table, deck))

    def muster_station(self, table: Table) -> MusterStation:
        table.allow("name", "deck", "area")
        return MusterStation(table.text("name"), table.index("deck", self._names), read_polygon(table, "area"))

    def _stair_end(self, table: Table) -> StairEnd:
        table.allow("deck", "line")
        return StairEnd(table.index("deck", self._names), read_line(table, "line"))

    def _height(self, table: Table, deck: int) -> float:
        headroom = self._decks[deck].height
        return table.number("height", min(_DOOR_HEIGHT, headroom), low=0.5, high=headroom)
