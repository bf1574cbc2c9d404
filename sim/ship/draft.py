"""Drafts a ship file from code."""

from typing import Any

import shapely
from shapely import LineString, Polygon

from files.toml import format_toml
from sim.ship.file import FORMAT
from sim.ship.model import Line


class Draft:
    """Collects a ship's tables. Keyword arguments are further keys of the file."""

    def __init__(self, name: str, **keys: Any) -> None:
        self._name, self._keys = name, keys
        self._tables: dict[str, list[dict[str, Any]]] = {
            key: [] for key in ("deck", "room", "door", "stair", "exit", "muster")
        }

    def deck(self, name: str, elevation: float = 0.0, height: float = 2.6) -> None:
        self._add("deck", name=name, elevation=round(elevation, 6), height=height)

    def room(self, name: str, deck: str, shape: shapely.Geometry, **keys: Any) -> None:
        self._add("room", name=name, deck=deck, **keys, shape=wkt(shape))

    def door(self, name: str, deck: str, line: Line, **keys: Any) -> None:
        self._add("door", name=name, deck=deck, line=wkt(LineString(line)), **keys)

    def stair(self, name: str, lower: str, foot: Line, upper: str, head: Line) -> None:
        self._add(
            "stair",
            name=name,
            lower={"deck": lower, "line": wkt(LineString(foot))},
            upper={"deck": upper, "line": wkt(LineString(head))},
        )

    def exit(self, name: str, deck: str, line: Line, **keys: Any) -> None:
        self._add("exit", name=name, deck=deck, line=wkt(LineString(line)), **keys)

    def muster(self, name: str, deck: str, area: Polygon) -> None:
        self._add("muster", name=name, deck=deck, area=wkt(area))

    def toml(self) -> str:
        return format_toml({"format": FORMAT, "name": self._name, **self._keys, **self._tables})

    def _add(self, table: str, **keys: Any) -> None:
        self._tables[table].append(keys)


def one_room(shape: shapely.Geometry, **exits: Line) -> Draft:
    ship = Draft("One room")
    ship.deck("deck")
    ship.room("room", "deck", shape)
    for name, line in exits.items():
        ship.exit(name, "deck", line)
    return ship


def wkt(shape: shapely.Geometry) -> str:
    """The shape to a tenth of a millimetre."""
    return str(shapely.to_wkt(shape, rounding_precision=4))
