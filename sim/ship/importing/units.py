"""Works out a drawing's units from the size of its floor, doors and exits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from files.errors import InputError
from sim.ship.importing.areas import main_floor, size_of
from sim.ship.importing.layers import FLOOR_ROLES
from sim.ship.importing.sketch import Roles, Sketch

UNITS = {"m": 1.0, "mm": 0.001, "cm": 0.01, "in": 0.0254, "ft": 0.3048}  # the likeliest first
_IMPERIAL = (UNITS["in"], UNITS["ft"])
_POSSIBLE_LENGTH = (1.0, 1000.0)  # m, of a deck
_LIKELY_LENGTH = (3.0, 600.0)  # m, of one whose units are guessed
_ALIKE_WITHIN = 50  # times the length in drawing units, beyond which two decks may differ in units
_LEAST_BREADTH = 0.8  # m
_LEAST_AREA = 4.0  # m², and twice that where the units are guessed
_LIKELY_DOOR = (0.5, 4.0)  # m
_LIKELY_EXIT = (0.3, 25.0)  # m, which may be an area


class _Sizes(NamedTuple):
    """In the drawing's units."""

    length: float
    breadth: float
    door: float | None
    exit: float | None

    def doubts(self, unit: float, is_declared: bool) -> tuple[bool, int]:
        """Whether the doors speak against the unit, and how much else does."""
        length, breadth = self.length * unit, self.breadth * unit
        others = (
            not is_declared and not _within(length, _LIKELY_LENGTH),
            not is_declared and unit in _IMPERIAL and self.door is None,
            breadth < _LEAST_BREADTH,
            length * breadth < _LEAST_AREA * (1 if is_declared else 2),
            self.exit is not None and not _within(self.exit * unit, _LIKELY_EXIT),
        )
        return self.door is not None and not _within(self.door * unit, _LIKELY_DOOR), sum(others)


def find_units(drawings: Sequence[tuple[Sketch, Sequence[Roles]]]) -> list[float]:
    """Each drawing's unit in metres, from its decks. A small deck follows a larger one that is drawn like it."""
    sketches, sizes = [sketch for sketch, _ in drawings], [_measure(decks) for _, decks in drawings]
    units = []
    for sketch, own in zip(sketches, sizes, strict=True):
        alike = [
            size
            for other, size in zip(sketches, sizes, strict=True)
            if other.unit == sketch.unit and size.length <= _ALIKE_WITHIN * own.length
        ]
        units.append(_likeliest(sketch, max(alike, key=lambda size: size.length)))
        _remark(sketch, units[-1], own)
    return units


def _likeliest(sketch: Sketch, sizes: _Sizes) -> float:
    """The declared unit, unless less speaks against another."""
    choices = [
        unit for unit in (sketch.unit, *UNITS.values()) if unit and _within(sizes.length * unit, _POSSIBLE_LENGTH)
    ]
    if not choices:
        raise InputError(
            f"{sketch.source}: the floor is {sizes.length:g} units long, which suits no usual unit. "
            f"Give --units ({', '.join(UNITS)}). Degrees of latitude and longitude must be projected first."
        )
    return min(choices, key=lambda unit: sizes.doubts(unit, unit == sketch.unit))


def _remark(sketch: Sketch, unit: float, sizes: _Sizes) -> None:
    names = {size: name for name, size in UNITS.items()}
    said = "names no units"
    if sketch.unit:
        said = f"says {names.get(sketch.unit, f'units of {sketch.unit:g} m')}"
        said += "" if unit == sketch.unit else f", which would make the floor {sizes.length * sketch.unit:g} m long"
    sketch.remarks.append(
        f"{sketch.source}: {said}. Read in {names.get(unit, 'those')}, the floor is {sizes.length * unit:.1f} m long. "
        "If that is wrong, give --units."
    )


def _measure(decks: Sequence[Roles]) -> _Sizes:
    floors = [main_floor([stroke for role in FLOOR_ROLES for stroke in deck.get(role, [])]) for deck in decks]
    floor = max((shapely.GeometryCollection(floor) for floor in floors if floor), key=size_of)

    def usual(role: str) -> float | None:
        sizes = [size_of(stroke.shape) for deck in decks for stroke in deck.get(role, []) if stroke.shape.length]
        return float(np.percentile(sizes, 75, method="higher")) if sizes else None

    length = size_of(floor)
    return _Sizes(length, floor.convex_hull.area / length, usual("doors"), usual("exits"))


def _within(value: float, limits: tuple[float, float]) -> bool:
    return limits[0] <= value <= limits[1]
