"""Finds the flights between decks. A flight is drawn as its outline, or as a line at its foot and one at its head."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import LineString, Polygon

from sim.ship.importing.areas import NARROWEST, close_up, polygons
from sim.ship.importing.floor import Floor, cut_out
from sim.ship.importing.openings import ON_WALL, Walls, line_between, straight
from sim.ship.importing.sketch import Sheet, Stroke
from sim.ship.model import Line

_RUN = (1.0, 15.0)  # m in plan between the lines of one flight
_STEP = 0.3  # m, a step onto or off a flight


@dataclass(frozen=True)
class Flight:
    """Each line has its own deck's floor on the left."""

    lower: int
    foot: Line
    head: Line

    @property
    def outline(self) -> Polygon:
        return Polygon([*self.foot, *self.head])


def find_flights(sheets: Sequence[Sheet], floors: list[list[Floor]], gap: float) -> list[Flight]:
    """Where a flight stands within a room, it is cut out of `floors`."""
    drawn = [_drawn(sheet, gap) for sheet in sheets]
    if len(sheets) == 1:
        for stroke in drawn[0][0] + drawn[0][1]:
            sheets[0].remark(stroke, "left out a stair, as there is no other deck. Import the decks together.")
        return []
    decks = [shapely.union_all([floor.shape for floor in deck]) for deck in floors]
    flights: list[Flight] = []
    for deck, (outlines, _) in enumerate(drawn):
        for stroke in outlines:
            arrives = any(f.lower == deck - 1 and _alike(f.outline, stroke.shape) for f in flights)
            goes_on = deck + 1 < len(drawn) and any(_alike(s.shape, stroke.shape) for s in drawn[deck + 1][0])
            if goes_on or not arrives:
                flights.append(_from_outline(sheets[deck], stroke, deck, decks))
    flights += _from_lines(sheets, [lines for _, lines in drawn], decks)
    for deck, sheet in enumerate(sheets):
        ends = [(f.foot if f.lower == deck else f.head, f) for f in flights if deck in (f.lower, f.lower + 1)]
        walls = Walls([floor.shape for floor in floors[deck]])
        if within := [flight.outline for line, flight in ends if walls.on_left(line, ON_WALL) is None]:
            floors[deck] = cut_out(sheet, floors[deck], list(within))
    return flights


def _drawn(sheet: Sheet, gap: float) -> tuple[list[Stroke], list[Stroke]]:
    """The outlines, with their treads and arrows gone, and the lines that stand alone."""
    areas, loose = close_up(sheet, sheet.strokes("stairs"), gap)
    treads = [area.shape for area in areas if area.shape.buffer(-_STEP).is_empty]
    whole = [area for area in areas if not area.shape.buffer(-_STEP).is_empty]
    for part in polygons(shapely.union_all(treads).buffer(0.001, join_style="mitre")):
        if not part.buffer(-_STEP).is_empty and not any(area.shape.contains(part.centroid) for area in whole):
            whole.append(replace(areas[0], shape=part))
    alone = [s for s in loose if straight(s.shape) and not any(a.shape.distance(s.shape) < gap for a in whole)]
    return whole, list({shapely.set_precision(s.shape, 0.01).normalize(): s for s in alone}.values())


def _alike(one: shapely.Geometry, other: shapely.Geometry) -> bool:
    return bool(shapely.area(shapely.intersection(one, other)) > 0.7 * shapely.area(shapely.union(one, other)))


def _lands(line: Line, deck: shapely.Geometry) -> bool:
    """Whether there is floor a step to the left of the line."""
    step = LineString(line).offset_curve(_STEP)
    return bool(step.intersection(deck).length > 0.9 * step.length)


def _from_outline(sheet: Sheet, stroke: Stroke, deck: int, decks: Sequence[shapely.Geometry]) -> Flight:
    box = shapely.orient_polygons(shapely.oriented_envelope(stroke.shape), exterior_cw=True)
    if stroke.shape.area < 0.9 * box.area:
        sheet.refuse(stroke, "a stair is not one straight flight. Draw each flight as a rectangle.")
    corners = shapely.get_coordinates(box)
    sides = [line_between(corners[side], corners[side + 1]) for side in range(4)]
    for lower in (lower for lower in (deck, deck - 1) if 0 <= lower < len(decks) - 1):
        ways = [Flight(lower, sides[side], sides[side - 2]) for side in range(4)]
        ways = [way for way in ways if _lands(way.foot, decks[lower]) and _lands(way.head, decks[lower + 1])]
        ways = [way for way in ways if math.dist(*way.foot) < min(math.dist(*w.foot) for w in ways) + 0.01]
        for text in sheet.texts("stairs", "labels"):
            word = text.text.casefold().strip(".")
            if len(ways) > 1 and word in ("up", "down", "dn") and text.shape.distance(box) < 1:
                ways = [min(ways, key=lambda w: text.shape.distance(LineString(w.foot if word == "up" else w.head)))]
        if ways:
            break
    if len(ways) > 1:
        sheet.refuse(stroke, 'a stair could rise either way. Write "UP" at its foot, on the same layer.')
    if not ways:
        sheet.refuse(
            stroke,
            "a stair does not lead from a room at one end to a room of the next deck at the other. "
            "Check that the decks are in order and share one origin.",
        )
    return ways[0]


def _from_lines(sheets: Sequence[Sheet], lines: list[list[Stroke]], decks: Sequence[shapely.Geometry]) -> list[Flight]:
    pairs = [
        (foot.shape.centroid.distance(head.shape.centroid), foot, head, flight)
        for lower in range(len(sheets) - 1)
        for foot in lines[lower]
        for head in lines[lower + 1] + lines[lower]
        if (flight := _between(lower, foot, head))
        and _lands(flight.foot, decks[lower])
        and _lands(flight.head, decks[lower + 1])
    ]
    used: set[int] = set()
    flights = []
    # A head on the deck above is likelier than one that is drawn beside its foot.
    for _, foot, head, flight in sorted(pairs, key=lambda p: (any(p[2] is s for s in lines[p[3].lower]), p[0])):
        if not used & {id(foot), id(head)}:
            used |= {id(foot), id(head)}
            flights.append(flight)
    for sheet, strokes, floor in zip(sheets, lines, decks, strict=True):
        for stroke in strokes:
            if id(stroke) in used or any(flight.outline.distance(stroke.shape) < ON_WALL for flight in flights):
                continue
            if stroke.shape.length < NARROWEST or stroke.shape.distance(floor) > _RUN[1]:
                sheet.remark(stroke, "left out a stray line.")
            else:
                sheet.refuse(stroke, "a stair's line faces none on the next deck. Draw both ends, or its outline.")
    return flights


def _between(lower: int, foot: Stroke, head: Stroke) -> Flight | None:
    """The flight, if the lines face each other."""
    outline = shapely.orient_polygons(shapely.union(foot.shape, head.shape).convex_hull, exterior_cw=True)
    run, width = foot.shape.distance(head.shape), max(foot.shape.length, head.shape.length)
    if not _RUN[0] <= run <= _RUN[1] or outline.area < 0.8 * width * foot.shape.centroid.distance(head.shape.centroid):
        return None

    def outward(stroke: Stroke) -> Line:
        start, end = shapely.get_coordinates(stroke.shape)[[0, -1]]
        (dx, dy), (x, y) = end - start, np.array(outline.centroid.coords[0]) - start
        return line_between(start, end) if dx * y - dy * x < 0 else line_between(end, start)

    return Flight(lower, outward(foot), outward(head))
