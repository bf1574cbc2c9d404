"""Draws a ship's decks in plan, as its file gives them. The ship need not fit together."""

import re
import textwrap
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.path
import numpy as np
import shapely
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from shapely import Polygon

from files.output import replacing
from sim.ship.model import Line, Point, Room, Ship

_FLOOR, _WALL, _SOLID, _STAIR, _MUSTER = "#fbf8f0", "#30343a", "#d5d9de", "#b9a5dc", "#a9dcb4"
_DOOR, _EXIT, _ERROR, _WARNING = "#1f78d1", "#0a8f3c", "#d01c1c", "#c96a00"
_DPI = 110
_INCHES_PER_METRE = 0.16
_NARROWEST, _WIDEST, _TALLEST = 11.0, 30.0, 10.0  # inches, of a deck
_MOST_PIXELS = 16_000  # down a sheet
_SIDE, _TITLE, _AXIS, _KEY, _TEXT_LINE = 0.7, 0.45, 0.4, 0.45, 0.19  # inches
_NAME_POINTS = 8
_MOST_CAPTIONS, _MOST_MARKS, _MOST_NAMES = 25, 200, 1000  # for one deck; each takes milliseconds to draw


@dataclass(frozen=True)
class Mark:
    """Something to point out. Marks are numbered from 1 in the order given."""

    deck: int
    place: Point
    caption: str = ""
    is_error: bool = False
    shape: shapely.Geometry | None = None  # floor to tint, or a line to trace


def deck_pictures(ship: Ship, stem: Path) -> list[Path]:
    """Where `draw_decks` writes: STEM-DECK.png for each deck."""
    names = [re.sub(r"[^\w.]+", "-", deck.name).strip("-.")[:60] or "deck" for deck in ship.decks]
    if len({name.casefold() for name in names}) < len(names):
        names = [f"{number}-{name}" for number, name in enumerate(names, 1)]
    return [stem.with_name(f"{stem.name}-{name}.png") for name in names]


def draw_decks(ship: Ship, stem: Path, marks: Sequence[Mark] = ()) -> list[Path]:
    """A picture of each deck, in place of any file of that name."""
    paths = deck_pictures(ship, stem)
    for deck, path in enumerate(paths):
        draw_sheet(ship, path, [deck], marks)
    return paths


def draw_sheet(ship: Ship, path: Path, decks: Iterable[int], marks: Sequence[Mark] = ()) -> None:
    """These decks in one picture, to one scale and the highest first. The suffix gives the format."""
    shown = sorted(decks, key=lambda deck: -ship.decks[deck].elevation)
    west, south, east, north = _bounds(ship, shown, marks)
    width = min(max((east - west) * _INCHES_PER_METRE, _NARROWEST), _WIDEST)
    scale = min(width / (east - west), _TALLEST / (north - south))
    tall = (north - south) * scale
    numbered = {deck: [(n, mark) for n, mark in enumerate(marks, 1) if mark.deck == deck] for deck in shown}
    captions = {deck: _captions(numbered[deck], int(width * 13)) for deck in shown}
    height = _KEY + sum(_TITLE + tall + _AXIS + len(captions[deck]) * _TEXT_LINE for deck in shown)
    # A name is text, even with dollars in it or letters that the font lacks.
    with rc_context({"text.parse_math": False, "font.size": 9}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, top = Figure(figsize=(width + 2 * _SIDE, height)), height
        for deck in shown:
            top -= _TITLE + tall
            whole = figure.get_figwidth()
            axes = figure.add_axes((_SIDE / whole, top / height, (east - west) * scale / whole, tall / height))
            axes.set(xlim=(west, east), ylim=(south, north), facecolor=_SOLID)
            axes.ticklabel_format(useOffset=False, style="plain")
            title = f"{ship.name}: {ship.decks[deck].name}, at {ship.decks[deck].elevation:g} m"
            axes.set_title(title, loc="left", weight="bold")
            _draw_deck(axes, ship, deck, scale)
            _draw_marks(axes, numbered[deck][:_MOST_MARKS], scale)
            top -= _AXIS
            for line, colour in captions[deck]:
                figure.text(_SIDE, top, line, color=colour, va="top", transform=figure.dpi_scale_trans)
                top -= _TEXT_LINE
        _draw_key(figure)
        with replacing(path) as scratch:
            figure.savefig(scratch, dpi=min(_DPI, _MOST_PIXELS / height))


def as_paths(shapes: Sequence[shapely.Geometry]) -> list[matplotlib.path.Path]:
    """One for each polygon among the shapes, with its holes open."""
    paths = []
    for part in shapely.get_parts(shapely.orient_polygons(shapes)):
        if isinstance(part, Polygon) and not part.is_empty:
            rings = [matplotlib.path.Path(shapely.get_coordinates(r), closed=True) for r in shapely.get_rings(part)]
            paths.append(matplotlib.path.Path.make_compound_path(*rings))
    return paths


def _bounds(ship: Ship, decks: list[int], marks: Sequence[Mark]) -> tuple[float, float, float, float]:
    shapes: list[shapely.Geometry] = [room.shape for room in ship.rooms if room.deck in decks]
    shapes += [shapely.Point(mark.place) for mark in marks if mark.deck in decks]
    for stair in ship.stairs:
        if stair.lower.deck in decks or stair.upper.deck in decks:
            shapes.append(shapely.MultiPoint([*stair.lower.line, *stair.upper.line]))
    west, south, east, north = shapely.total_bounds(shapes or [room.shape for room in ship.rooms]).tolist()
    margin = max(1.0, 0.02 * max(east - west, north - south))
    return west - margin, south - margin, east + margin, north + margin


def _draw_deck(axes: Axes, ship: Ship, deck: int, scale: float) -> None:
    rooms = [room for room in ship.rooms if room.deck == deck]
    floors = as_paths([room.shape for room in rooms])
    axes.add_collection(PathCollection(floors, facecolor=_FLOOR, edgecolor="none"), autolim=False)
    for station in ship.muster_stations:
        if station.deck == deck:
            _fill(axes, [station.area], facecolor=_MUSTER, edgecolor=_EXIT, linestyle=":")
            west, _, east, north = station.area.bounds
            _write(axes, ((west + east) / 2, north - 0.12 / scale), station.name, _EXIT)
    for stair in ship.stairs:
        for end, other, way in ((stair.lower, stair.upper, "up"), (stair.upper, stair.lower, "down")):
            if end.deck == deck:
                flight = shapely.MultiPoint([*end.line, *other.line]).convex_hull
                _fill(axes, [flight], facecolor=_STAIR, edgecolor=_WALL, linewidth=0.4, alpha=0.7)
                _trace(axes, [end.line], "#5b3a9e")
                # Near its own end, since the flight up often stands over the flight down.
                _write(axes, 0.72 * np.mean(end.line, axis=0) + 0.28 * np.mean(other.line, axis=0), way, _WALL)
    axes.add_collection(PathCollection(floors, facecolor="none", edgecolor=_WALL, linewidth=0.8), autolim=False)
    _trace(axes, [door.line for door in ship.doors if door.deck == deck], _DOOR)
    for way_out in ship.exits:
        if way_out.deck == deck:
            _trace(axes, [way_out.line], _EXIT, 4.5)
            x, y = np.mean(way_out.line, axis=0)
            along, across = np.ptp(way_out.line, axis=0)
            beside = (x + 0.12 / scale, y) if across > along else (x, y + 0.12 / scale)
            _write(axes, beside, way_out.name, _EXIT, upright=across > along)
    _name_rooms(axes, rooms, scale)


def _name_rooms(axes: Axes, rooms: list[Room], scale: float) -> None:
    """The largest, where their names fit."""
    for room in sorted(rooms, key=lambda room: -room.shape.area)[:_MOST_NAMES]:
        west, south, east, north = room.shape.bounds
        needed = len(room.name) * 0.6 * _NAME_POINTS / 72 / scale
        if needed < max(east - west, north - south) and min(east - west, north - south) * scale > 0.13:
            _write(axes, room.shape.representative_point().coords[0], room.name, "#6a6f77", needed > east - west)


def _draw_marks(axes: Axes, numbered: list[tuple[int, Mark]], scale: float) -> None:
    crowding: Counter[tuple[int, int]] = Counter()  # numbers that would hide each other fan out
    for number, mark in numbered:
        colour = _colour(mark)
        if isinstance(mark.shape, shapely.LineString):
            axes.plot(*mark.shape.xy, color=colour, linewidth=3, solid_capstyle="butt", zorder=4)
        elif mark.shape is not None:
            _fill(axes, [mark.shape], facecolor=colour, edgecolor="none", alpha=0.3)
        cell = round(mark.place[0] * scale / 0.4), round(mark.place[1] * scale / 0.4)
        angle = 0.8 + 1.3 * crowding[cell]
        crowding[cell] += 1
        axes.annotate(
            str(number),
            mark.place,
            (24 * np.cos(angle), 24 * np.sin(angle)),
            textcoords="offset points",
            color="white",
            weight="bold",
            ha="center",
            va="center",
            zorder=6,
            bbox={"boxstyle": "circle,pad=0.25", "facecolor": colour, "edgecolor": "white"},
            arrowprops={"arrowstyle": "-", "color": colour, "shrinkA": 0, "shrinkB": 0},
        )


def _captions(numbered: list[tuple[int, Mark]], columns: int) -> list[tuple[str, str]]:
    captioned = [(number, mark) for number, mark in numbered if mark.caption]
    lines = [
        (line, _colour(mark))
        for number, mark in captioned[:_MOST_CAPTIONS]
        for line in textwrap.wrap(f"{number}. {mark.caption}", columns, subsequent_indent="    ", max_lines=3)
    ]
    more = len(captioned) - _MOST_CAPTIONS
    return [*lines, (f"... and {more} more.", _WALL)] if more > 0 else lines


def _draw_key(figure: Figure) -> None:
    handles = [
        Patch(facecolor=_FLOOR, edgecolor=_WALL, label="floor"),
        Patch(facecolor=_SOLID, label="solid or outside"),
        Line2D([], [], color=_DOOR, linewidth=3, label="door"),
        Line2D([], [], color=_EXIT, linewidth=4.5, label="exit"),
        Patch(facecolor=_STAIR, label="stair"),
        Patch(facecolor=_MUSTER, label="muster station"),
        Patch(visible=False, label="Axes in metres"),
    ]
    figure.legend(handles=handles, loc="lower center", ncols=len(handles), frameon=False)


def _colour(mark: Mark) -> str:
    return _ERROR if mark.is_error else _WARNING


def _fill(axes: Axes, shapes: Sequence[shapely.Geometry], **style: Any) -> None:
    axes.add_collection(PathCollection(as_paths(shapes), **style), autolim=False)


def _trace(axes: Axes, lines: Sequence[Line], colour: str, width: float = 3.0) -> None:
    axes.add_collection(LineCollection(lines, colors=colour, linewidths=width, zorder=3), autolim=False)


def _write(axes: Axes, place: Sequence[float], text: str, colour: str, upright: bool = False) -> None:
    x, y = place
    axes.text(x, y, text, color=colour, size=_NAME_POINTS, ha="center", va="center", rotation=90 * upright, zorder=5)
