"""Sorts a sketch into decks, and brings them to metres and near the origin."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from files.errors import InputError
from sim.ship.importing.areas import main_floor
from sim.ship.importing.layers import FLOOR_ROLES, Layers
from sim.ship.importing.sketch import Roles, Sheet, Sketch, Stroke
from sim.ship.importing.units import UNITS, find_units

_WALLS = re.compile(r"(?<![a-z])(wall|bulkhead)s?$", re.IGNORECASE)
_FAR = 1000.0  # m from the origin
_LEAST_RISE = 1.8  # m between the heights of two decks


def sort_into_sheets(sketches: Sequence[Sketch], layers: Layers, units: str | None) -> list[Sheet]:
    """Adds what it assumes to the sketches' remarks."""
    drawings = [(sketch, _by_layer(sketch, layers)) for sketch in sketches]
    sizes = [UNITS[units]] * len(drawings) if units else find_units([(s, [*decks.values()]) for s, decks in drawings])
    return [sheet for drawing, unit in zip(drawings, sizes, strict=True) for sheet in _sheets(*drawing, unit)]


def _by_layer(sketch: Sketch, layers: Layers) -> dict[str | None, Roles]:
    """The strokes by the deck, if any, and the role that their layer names."""
    meanings = {layer: layers.read(layer) for layer in dict.fromkeys(stroke.layer for stroke in sketch.strokes)}
    drawn = list(dict.fromkeys(stroke.layer for stroke in sketch.strokes if stroke.shape.length))
    if not any(meanings[layer][0] in FLOOR_ROLES for layer in drawn):
        unknown = [layer for layer in drawn if meanings[layer][0] is None]
        unknown = [layer for layer in unknown if _WALLS.search(layer)] or unknown
        if len(unknown) != 1:
            raise InputError(
                f"{sketch.source}: no layer is known to hold the floor. Name one with --layer NAME=walkablearea or "
                f"--layer NAME=rooms. Its layers with lines in model space are: {_quoted(drawn) or 'none'}."
                + "".join(f"\n{remark}" for remark in sketch.remarks)
            )
        has_doors = any(meanings[layer][0] == "doors" for layer in drawn)
        meanings[unknown[0]] = "rooms" if has_doors else "walkablearea", meanings[unknown[0]][1]
        sketch.remarks.append(f'{sketch.source}: took layer "{unknown[0]}" for the floor, as no known layer holds it.')
    if unknown := [layer for layer, (role, _) in meanings.items() if role is None]:
        sketch.remarks.append(f"{sketch.source}: left out layers {_quoted(unknown)}. Use one with --layer NAME=ROLE.")
    decks: dict[str | None, Roles] = defaultdict(lambda: defaultdict(list))
    for stroke in sketch.strokes:
        role, deck = meanings[stroke.layer]
        if role not in (None, "ignore"):
            decks[deck][str(role)].append(stroke)
    return decks


def _sheets(sketch: Sketch, decks: dict[str | None, Roles], unit: float) -> list[Sheet]:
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


def _share_out(sketch: Sketch, shared: Roles, decks: list[Roles]) -> None:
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
    storeys: list[list[Stroke]] = []
    for stroke in sorted(sheet.strokes(*FLOOR_ROLES), key=lambda stroke: stroke.z):
        if not storeys or stroke.z - storeys[-1][0].z >= _LEAST_RISE:
            storeys.append([])
        storeys[-1].append(stroke)
    # Lines that enclose nothing at their own height were only snapped to something above the floor.
    levels = [storey[0].z for storey in storeys if any(shape.area for shape in main_floor(storey))]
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
            replace(
                stroke,
                shape=shapely.transform(stroke.shape, lambda xy: xy * scale - origin),
                z=stroke.z * scale,
                width=stroke.width * scale,
            )
            for stroke in strokes
        ]
        for role, strokes in sheet.roles.items()
    }


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
