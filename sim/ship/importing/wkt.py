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

_NOT_GEOMETRY = re.compile(r"^\s*(#|--|//).*$|SRID=\d+\s*;", re.IGNORECASE | re.MULTILINE)
_DEEPEST = 16  # brackets
_EXAMPLE = "POLYGON ((0 0, 9 0, 9 8, 0 8, 0 0))"


def read_wkt(path: Path) -> Sketch:
    strokes = []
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
        for part in _parts(shape):
            z = float(np.nan_to_num(shapely.get_coordinates(part, include_z=True)[:, 2]).min())
            layer = "walkablearea" if part.geom_type == "Polygon" or part.is_closed else "exits"
            strokes.append(Stroke(layer, shapely.force_2d(part), z))
    if not strokes:
        raise InputError(f"{path}: holds no shape. Write the floor like {_EXAMPLE}.")
    return Sketch(str(path), strokes)


def _geometries(path: Path, text: str) -> Iterator[str]:
    """A file may list several, each of which ends where its brackets close."""
    start = depth = 0
    between = " \t\n,;\"'"
    text = text.replace("\xa0", " ")
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if depth > _DEEPEST:
            raise InputError(f"{path}: its brackets nest too deeply. Write the floor like {_EXAMPLE}.")
        if depth == 0:
            yield text[start : bracket.end()].strip(between)
            start = bracket.end()
    if rest := text[start:].strip(between):
        yield rest


def _parts(shape: BaseGeometry) -> Iterator[BaseGeometry]:
    if isinstance(shape, BaseMultipartGeometry):
        for part in shape.geoms:
            yield from _parts(part)
    elif not shape.is_empty:
        yield shape
