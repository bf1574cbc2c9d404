"""Reads a WKT plan: its polygons are floor, and its lines are exits."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry, BaseMultipartGeometry

from files.errors import InputError
from files.text import read_text
from sim.ship.importing.sketch import Sketch, Stroke

_NOT_GEOMETRY = re.compile(r"(^|(?<=\)))[ \t;]*(#|--|//).*|SRID=\d+\s*;", re.IGNORECASE | re.MULTILINE)
_KEYWORD = re.compile(r"(?<![a-z])[a-z]*(point|string|linearring|polygon|collection|curve)[\szm]*\(", re.IGNORECASE)
_UNBRACKETED = re.compile(r"(string|polygon)[\szm]+-?[\d.]+ +-?\d", re.IGNORECASE)
_DEEPEST = 16  # brackets
_EXAMPLE = "POLYGON ((0 0, 9 0, 9 8, 0 8, 0 0))"


def read_wkt(path: Path) -> Sketch:
    shapes: list[BaseGeometry] = []
    for number, text in enumerate(_geometries(path, _NOT_GEOMETRY.sub("", read_text(path))), 1):
        try:
            with np.errstate(all="ignore"):
                shape = shapely.from_wkt(text, on_invalid="fix") or shapely.from_wkt(text)
        except (shapely.errors.ShapelyError, NotImplementedError) as error:
            raise InputError(
                f"{path}: shape {number} is not valid WKT ({str(error).strip()}). Write it like {_EXAMPLE}."
            ) from error
        if not np.isfinite(shapely.get_coordinates(shape)).all():
            raise InputError(f"{path}: shape {number} has a coordinate that is not a number. Mend it.")
        shapes += _parts(shape)
    if not any(shape.length for shape in shapes):
        raise InputError(f"{path}: holds no polygon or line. Write the floor like {_EXAMPLE}.")
    closed = [shape.geom_type == "Polygon" or shape.is_closed for shape in shapes]
    strokes = [
        Stroke(
            "walkablearea" if is_closed or not any(closed) else "exits",
            shapely.force_2d(shape),
            float(np.nan_to_num(shapely.get_coordinates(shape, include_z=True)[:, 2]).min()),
        )
        for shape, is_closed in zip(shapes, closed, strict=True)
    ]
    return Sketch(str(path), strokes)


def _geometries(path: Path, text: str) -> Iterator[str]:
    """Each runs from its keyword to where its brackets close. Around them may be the other columns of a table."""
    start = depth = 0
    between = " \t\n,;\"'"
    text = text.replace("\xa0", " ")
    if slip := _UNBRACKETED.search(text):
        raise InputError(f'{path}: "{slip[0]}" lacks its brackets. Write it like {_EXAMPLE}.')
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth > _DEEPEST:
            raise InputError(f"{path}: its brackets nest too deeply. Write the floor like {_EXAMPLE}.")
        if depth == 0:
            keyword = _KEYWORD.search(text, start, bracket.end())
            yield text[keyword.start() if keyword else start : bracket.end()].strip(between)
            start = bracket.end()
    if depth:
        yield text[start:].strip(between)


def _parts(shape: BaseGeometry) -> Iterator[BaseGeometry]:
    if isinstance(shape, BaseMultipartGeometry):
        for part in shape.geoms:
            yield from _parts(part)
    elif not shape.is_empty:
        yield shape
