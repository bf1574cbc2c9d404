"""Polygons and lines typed as WKT in a TOML table."""

import math

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry, BaseMultipartGeometry

from files.toml import Table
from sim.ship.model import Line

_MOST_VERTICES = 50_000
_FARTHEST = 1e7  # m from the origin, which admits map coordinates
_LONGEST = 20_000.0  # m
_STRAIGHT_WITHIN = 0.01  # m


def read_polygon(table: Table, key: str) -> Polygon:
    """A valid polygon, wound so that its inside lies to the left of every edge."""
    example = "POLYGON ((0 0, 3 0, 3 4, 0 4, 0 0))"
    shape = _read(table, key, example)
    if not isinstance(shape, Polygon):
        table.fail(f'"{key}" must be one polygon, such as "{example}", not a {shape.geom_type}.')
    if not shape.is_valid:
        table.fail(f'"{key}" is not a valid polygon: {shapely.is_valid_reason(shape)}. Mend the outline there.')
    return shapely.orient_polygons(shapely.remove_repeated_points(shapely.force_2d(shape)))


def read_line(table: Table, key: str) -> Line:
    example = "LINESTRING (1 4, 1.9 4)"
    shape = _read(table, key, example)
    if not isinstance(shape, LineString):
        table.fail(f'"{key}" must be a line, such as "{example}", not a {shape.geom_type}.')
    start, *_, end = ((x, y) for x, y in shapely.get_coordinates(shape).tolist())
    if math.dist(start, end) < _STRAIGHT_WITHIN or shape.length - math.dist(start, end) > _STRAIGHT_WITHIN:
        table.fail(f'"{key}" must be one straight line between two different points, such as "{example}".')
    return start, end


def _read(table: Table, key: str, example: str) -> BaseGeometry:
    text = table.text(key)
    if text.count(",") > _MOST_VERTICES or text.upper().count("COLLECTION") > 1:
        table.fail(f'"{key}" is too complex. The limit is one shape of {_MOST_VERTICES:,} points.')
    try:
        with np.errstate(all="ignore"):
            parsed = shapely.from_wkt(text, on_invalid="fix") or shapely.from_wkt(text)
    except (shapely.errors.ShapelyError, NotImplementedError) as error:
        table.fail(f'"{key}" is not valid WKT ({str(error).strip()}). Write it like "{example}".')
    shape: BaseGeometry = parsed
    if isinstance(parsed, BaseMultipartGeometry) and len(parsed.geoms) == 1:
        shape = parsed.geoms[0]
    points = shapely.get_coordinates(shape).tolist()
    if not points:
        table.fail(f'"{key}" is empty. Write it like "{example}".')
    xs, ys = zip(*points, strict=True)
    if not all(map(math.isfinite, xs + ys)):
        table.fail(f'"{key}" has a coordinate that is NaN or infinite. Write it like "{example}".')
    if not all(abs(value) <= _FARTHEST for value in xs + ys) or max(max(xs) - min(xs), max(ys) - min(ys)) > _LONGEST:
        table.fail(
            f'"{key}" must be at most {_LONGEST:,.0f} m across and within {_FARTHEST:,.0f} m of the origin. '
            "Are its numbers in metres?"
        )
    return shape
