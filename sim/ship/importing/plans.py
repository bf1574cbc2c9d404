"""Imports plans: reads them, sorts them into decks, and drafts the ship."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from files.errors import InputError
from files.toml import fold
from sim.ship.draft import Draft
from sim.ship.importing.areas import GRID, close_up, polygons
from sim.ship.importing.floor import Floor, find_floors
from sim.ship.importing.layers import Layers
from sim.ship.importing.openings import Walls, find_doors, find_exits
from sim.ship.importing.sheets import align, sort_into_sheets
from sim.ship.importing.sketch import Sheet, Sketch
from sim.ship.importing.stairs import find_flights
from sim.ship.importing.wkt import read_wkt

_DECK_PLATE = 0.2  # m between a deckhead and the floor above
_LABEL_REACH = 1.0  # m from a door, exit or station to its name


@dataclass(frozen=True)
class Options:
    layers: Mapping[str, str] = field(default_factory=dict)  # a layer's name, or a pattern, to its role
    units: str | None = None
    decks: Sequence[tuple[str, float | None]] = ()  # names and elevations, from the lowest
    height: float = 2.6
    gap: float = 0.05  # m across which loose lines are joined
    keep_origin: bool = False


@dataclass(frozen=True)
class Imported:
    toml: str
    remarks: tuple[str, ...]  # what was assumed, mended or left out
    start_areas: tuple[tuple[int, Polygon], ...]  # each with its deck


def import_plans(paths: Sequence[Path], name: str, options: Options) -> Imported:
    """The plans are the decks, from the lowest up. One plan may hold several."""
    layers, sketches = Layers(options.layers), [_read(path) for path in paths]
    sheets = sort_into_sheets(sketches, layers, options.units)
    remarks = [remark for sketch in sketches for remark in sketch.remarks]
    remarks += [f"--layer {pattern} matches no layer." for pattern in sorted(layers.unused)]
    remarks += align(sheets, options.keep_origin)
    ship = _Drafter(name, options.gap)
    remarks += ship.stack(sheets, options)
    floors = [find_floors(sheet, options.gap) for sheet in sheets]
    for flight in find_flights(sheets, floors, options.gap):
        lower, upper = sheets[flight.lower], sheets[flight.lower + 1]
        ship.draft.stair(ship.name("stair"), lower.name, flight.foot, upper.name, flight.head)
    starts = []
    for deck, sheet in enumerate(sheets):
        ship.add_deck(sheet, floors[deck])
        starts += [(deck, area) for area in _areas(sheet, "distributions", options.gap)]
        remarks += sheet.remarks()
    return Imported(ship.draft.toml(), tuple(remarks), tuple(starts))


def _read(path: Path) -> Sketch:
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if path.suffix.lower() == ".dwg" or start.startswith(b"AC10"):
        raise InputError(f"{path}: is a DWG drawing. Save it as DXF from your CAD program.")
    if path.suffix.lower() == ".dxf" or re.search(rb"^\s*SECTION\s*$|^AutoCAD Binary", start, re.MULTILINE):
        from sim.ship.importing.dxf import read_dxf  # which needs an extra

        return read_dxf(path)
    return read_wkt(path)


def _areas(sheet: Sheet, role: str, gap: float) -> list[Polygon]:
    areas, loose = close_up(sheet, sheet.strokes(role), gap)
    for stroke in loose:
        sheet.remark(stroke, "left out a line that encloses nothing.")
    return [part for area in areas for part in polygons(shapely.set_precision(area.shape, GRID))]


class _Drafter:
    def __init__(self, name: str, gap: float) -> None:
        self.draft = Draft(name)
        self._gap = gap
        self._taken: set[tuple[str, str]] = set()
        self._numbers: Counter[str] = Counter()

    def name(self, table: str, label: str = "", stem: str = "") -> str:
        """The label if it is free, or else the label or the stem with a number."""
        family, name = "exit" if table == "muster" else table, label
        stem = label or stem or table
        while not name or (family, fold(name)) in self._taken:
            self._numbers[stem] += 1
            name = f"{stem}-{self._numbers[stem] + bool(label)}"
        self._taken.add((family, fold(name)))
        return name

    def stack(self, sheets: Sequence[Sheet], options: Options) -> list[str]:
        """Names the decks and gives them their elevations, and says which."""
        if options.decks and len(options.decks) != len(sheets):
            raise InputError(
                f"{len(options.decks)} decks are named by --deck, but the plans hold {len(sheets)}: "
                f"{', '.join(sheet.name for sheet in sheets)}. Give one for each, from the lowest."
            )
        levels: list[float] = []
        for sheet, (label, level) in zip(sheets, options.decks or itertools.repeat(("", None)), strict=False):
            sheet.name = self.name("deck", label or sheet.name)
            level = sheet.elevation if level is None else level
            levels.append((levels[-1] + options.height + _DECK_PLATE if levels else 0.0) if level is None else level)
        for sheet, level, above in zip(sheets, levels, [*levels[1:], float("inf")], strict=True):
            if above - level < 1 + _DECK_PLATE:
                raise InputError(f'The deck after "{sheet.name}" is not above it. List the decks from the lowest up.')
            self.draft.deck(sheet.name, level, round(min(options.height, above - level - _DECK_PLATE), 3))
        listed = ", ".join(f'"{sheet.name}" at {level:g} m' for sheet, level in zip(sheets, levels, strict=True))
        return [f"Decks, up to {options.height:g} m high: {listed}. To change them, give --deck and --height."]

    def add_deck(self, sheet: Sheet, floors: list[Floor]) -> None:
        for floor in floors:
            kind = {"kind": floor.kind} if floor.kind else {}
            self.draft.room(self.name("room", floor.label, floor.kind or ""), sheet.name, floor.shape, **kind)
        walls = Walls([floor.shape for floor in floors])
        exits, inland = find_exits(sheet, walls, self._gap)
        for line in find_doors(sheet, walls, exits):
            self.draft.door(self.name("door", _label(sheet, "doors", LineString(line))), sheet.name, line)
        for line in exits:
            self.draft.exit(self.name("exit", _label(sheet, "exits", LineString(line))), sheet.name, line)
        for role, areas in (("exits", inland), ("muster", _areas(sheet, "muster", self._gap))):
            for area in areas:
                if not any(floor.shape.intersection(area).area > GRID for floor in floors):
                    stroke = min(sheet.strokes(role), key=lambda stroke: stroke.shape.distance(area))
                    sheet.refuse(stroke, "a muster station is in no room. Move it into one.")
                self.draft.muster(self.name("muster", _label(sheet, role, area)), sheet.name, area)


def _label(sheet: Sheet, role: str, shape: BaseGeometry) -> str:
    distance, text = min(((shape.distance(text.shape), text.text) for text in sheet.texts(role)), default=(0, ""))
    return text if distance <= _LABEL_REACH else ""
