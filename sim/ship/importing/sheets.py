"""Sorts a sketch into decks, and brings them to metres and near the origin."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from files.errors import InputError
from sim.ship.importing.areas import faces_of, is_ring
from sim.ship.importing.layers import FLOOR_ROLES, Layers
from sim.ship.importing.sketch import Sheet, Sketch, Stroke

UNITS = {"m": 1.0, "mm": 0.001, "cm": 0.01, "in": 0.0254, "ft": 0.3048}
_LIKELY_LENGTH = (3.0, 600.0)  # m, of a deck whose units are guessed
_POSSIBLE_LENGTH = (2.0, 1000.0)  # m, of one whose units are declared
_LIKELY_DOOR = (0.5, 4.0)  # m
_STRAY_BEYOND = 20  # times the size of the largest area
_FAR = 1000.0  # m from the origin
_LEAST_RISE = 1.8  # m between the heights of two decks


def sort_into_sheets(sketch: Sketch, layers: Layers, units: str | None) -> list[Sheet]:
    """Adds what it assumes to the sketch's remarks."""
    meanings = {layer: layers.read(layer) for layer in dict.fromkeys(stroke.layer for stroke in sketch.strokes)}
    drawn = list(dict.fromkeys(stroke.layer for stroke in sketch.strokes if stroke.shape.length))
    if not any(meanings[layer][0] in FLOOR_ROLES for layer in drawn):
        unknown = [layer for layer in drawn if meanings[layer][0] is None]
        if len(unknown) != 1:
            raise InputError(
                f"{sketch.source}: no layer is known to hold the floor. Name one with --layer NAME=walkablearea or "
                f"--layer NAME=rooms. Its layers with lines in model space are: {_quoted(drawn) or 'none'}."
                + "".join(f"\n{remark}" for remark in sketch.remarks)
            )
        has_doors = any(meanings[layer][0] == "doors" for layer in drawn)
        meanings[unknown[0]] = "rooms" if has_doors else "walkablearea", meanings[unknown[0]][1]
        sketch.remarks.append(f'{sketch.source}: took layer "{unknown[0]}" for the floor, as no other can be.')
    if unknown := [layer for layer, (role, _) in meanings.items() if role is None]:
        sketch.remarks.append(f"{sketch.source}: left out layers {_quoted(unknown)}. Use one with --layer NAME=ROLE.")
    decks: dict[str | None, dict[str, list[Stroke]]] = defaultdict(lambda: defaultdict(list))
    for stroke in sketch.strokes:
        role, deck = meanings[stroke.layer]
        if role not in (None, "ignore"):
            decks[deck][str(role)].append(stroke)
    unit = UNITS[units] if units else _unit(sketch, list(decks.values()))
    if len(decks) > 1 and None in decks:
        _share_out(sketch, decks.pop(None), list(decks.values()))
    sheets = [
        Sheet(sketch.source, deck or Path(sketch.source).stem, unit, decks[deck])
        for deck in sorted(decks, key=lambda name: [part.zfill(9) for part in re.split(r"(\d+)", name or "")])
    ]
    for sheet in sheets:
        _transform(sheet, unit, (0.0, 0.0))
    return _by_height(sheets[0]) if len(sheets) == 1 else sheets


def align(sheets: Sequence[Sheet], keep_origin: bool) -> list[str]:
    """Moves each deck's `origin` marker to (0, 0), or else a far plan as a whole, and says so."""
    marked = [sheet for sheet in sheets if sheet.strokes("origin")]
    if marked and len(marked) < len(sheets):
        marked[0].refuse(marked[0].strokes("origin")[0], "only some decks have an origin. Mark it on all, or on none.")
    for sheet in marked:
        x, y = shapely.union_all([stroke.shape for stroke in sheet.strokes("origin")]).envelope.centroid.coords[0]
        _transform(sheet, 1.0, (x, y))
    floors = [shape for sheet in sheets for shape in main_floor(sheet.strokes(*FLOOR_ROLES))]
    if marked or keep_origin or not floors:
        return []
    west, south, east, north = shapely.total_bounds(floors)
    if max(west, south, -east, -north) < _FAR:
        return []
    for sheet in sheets:
        _transform(sheet, 1.0, (math.floor(west), math.floor(south)))
    return [f"The plan is far from its origin, so ({math.floor(west)}, {math.floor(south)}) m became (0, 0)."]


def main_floor(strokes: Sequence[Stroke]) -> list[BaseGeometry]:
    """The floor roughly, in any units, without strays."""
    shapes = [stroke.shape for stroke in strokes if stroke.shape.length]
    closed = [bool(shape.area) or is_ring(shape, shape.length / 100) for shape in shapes]
    areas = [shape.convex_hull for shape in itertools.compress(shapes, closed)]
    if loose := [shape for shape, is_closed in zip(shapes, closed, strict=True) if not is_closed]:
        areas += faces_of(loose, float(np.median(shapely.length(loose))) / 50)
    return without_strays([area for area in areas if area.area] or shapes)


def without_strays(shapes: list[BaseGeometry]) -> list[BaseGeometry]:
    if not shapes:
        return []
    largest = max(shapes, key=lambda shape: shape.area)
    return [shape for shape in shapes if shape.distance(largest) <= _STRAY_BEYOND * _size(largest)]


def _unit(sketch: Sketch, decks: list[dict[str, list[Stroke]]]) -> float:
    floors = [main_floor([stroke for role in FLOOR_ROLES for stroke in deck.get(role, [])]) for deck in decks]
    length = max(_size(shapely.GeometryCollection(floor)) for floor in floors if floor)
    doors = [_size(stroke.shape) for deck in decks for stroke in deck.get("doors", []) if stroke.shape.length]
    door = float(np.percentile(doors, 75)) if doors else None

    def fits(unit: float, lengths: tuple[float, float], by_doors: bool) -> bool:
        has_doors = not by_doors or door is None or _LIKELY_DOOR[0] <= door * unit <= _LIKELY_DOOR[1]
        return has_doors and lengths[0] <= length * unit <= lengths[1]

    declared = [(sketch.unit, _POSSIBLE_LENGTH)] if sketch.unit else []
    choices = [*declared, *((unit, _LIKELY_LENGTH) for unit in UNITS.values()), (1.0, (1.0, 3.0))]
    unit = next((unit for strict in (True, False) for unit, lengths in choices if fits(unit, lengths, strict)), None)
    if unit is None:
        raise InputError(
            f"{sketch.source}: the floor is {length:g} units long, which suits no usual unit. "
            f"Give --units ({', '.join(UNITS)})."
        )
    names = {size: name for name, size in UNITS.items()}
    said = "names no units"
    if sketch.unit:
        said = f"says {names.get(sketch.unit, f'units of {sketch.unit:g} m')}"
        said += "" if unit == sketch.unit else f", which would make the floor {length * sketch.unit:g} m long"
    sketch.remarks.append(
        f"{sketch.source}: {said}. Read in {names.get(unit, 'those')}, the floor is {length * unit:.1f} m long. "
        "If that is wrong, give --units."
    )
    return unit


def _share_out(sketch: Sketch, shared: dict[str, list[Stroke]], decks: list[dict[str, list[Stroke]]]) -> None:
    """A layer that names no deck, in a drawing of several, can only hold labels or what is alike on all."""
    for role, strokes in shared.items():
        if role not in ("labels", "stairs", "obstacles", "origin") and len(decks) > 1:
            Sheet(sketch.source, "", 1.0, {}).refuse(
                strokes[0], f'names no deck, as other layers do. Rename it like "deck1-{role}", or map it to ignore.'
            )
        sketch.remarks.append(f'{sketch.source}: layer "{strokes[0].layer}" names no deck, so it is used on each.')
        for deck in decks:
            deck[role] += strokes


def _by_height(sheet: Sheet) -> list[Sheet]:
    """Floors that are drawn one above another are decks."""
    levels: list[float] = []
    for z in sorted({s.z for s in sheet.strokes(*FLOOR_ROLES) if s.shape.length}):
        if not levels or z - levels[-1] >= _LEAST_RISE:
            levels.append(z)
    if len(levels) < 2:
        return [sheet]
    decks = [Sheet(sheet.source, f"deck-{n}", sheet.unit, {}, z) for n, z in enumerate(levels, 1)]
    for role, strokes in sheet.roles.items():
        for stroke in strokes:
            decks[int(np.abs(np.subtract(levels, stroke.z)).argmin())].roles.setdefault(role, []).append(stroke)
    return decks


def _transform(sheet: Sheet, scale: float, origin: tuple[float, float]) -> None:
    sheet.origin = origin
    sheet.roles = {
        role: [
            replace(stroke, shape=shapely.transform(stroke.shape, lambda xy: xy * scale - origin), z=stroke.z * scale)
            for stroke in strokes
        ]
        for role, strokes in sheet.roles.items()
    }


def _size(shape: BaseGeometry) -> float:
    west, south, east, north = shape.bounds
    return float(max(east - west, north - south))


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
