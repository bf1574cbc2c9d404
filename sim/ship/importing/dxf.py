"""Reads the model space of a DXF drawing, with its blocks opened and its curves made straight."""

import itertools
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from files.errors import InputError
from sim.ship.importing.sketch import Sketch, Stroke

try:
    import ezdxf.path
    import ezdxf.recover
    from ezdxf.filemanagement import readfile
    from ezdxf.lldxf.encoding import decode_dxf_unicode
    from ezdxf.lldxf.validator import is_binary_dxf_file
    from ezdxf.math import Matrix44
except ImportError as missing:
    raise InputError('Reading DXF needs ezdxf. Install it with: python -m pip install "ezdxf>=1.4"') from missing

_UNITS = {1: 0.0254, 2: 0.3048, 4: 0.001, 5: 0.01, 6: 1.0, 7: 1000.0, 10: 0.9144, 14: 0.1}  # m, by $INSUNITS
_CURVES = {"LINE", "LWPOLYLINE", "POLYLINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE", "SOLID", "TRACE", "3DFACE"}
_SAGITTA = 1 / 2000  # of a curve's size, since the units are not yet known
_DEEPEST = 16  # blocks within blocks
_MOST_ENTITIES = 500_000
_MOST_BYTES = 64 * 2**20  # ezdxf takes up to some twenty times as much memory
_ENTITY = re.compile(rb"\n *0\r?\n[A-Z]")  # the group code that begins one, in a drawing that is text
_SAVE_LESS = "Save the layers that matter in a drawing of their own."


def read_dxf(path: Path) -> Sketch:
    logging.getLogger("ezdxf").setLevel(logging.CRITICAL)
    try:
        _refuse_excess(path)
        document = readfile(path) if is_binary_dxf_file(str(path)) else ezdxf.recover.readfile(path)[0]
        reader = _Reader(str(path), document)
        strokes = list(reader.strokes(document.modelspace(), "0", Matrix44(), 0))
    except InputError:
        raise
    except MemoryError:
        raise InputError(f"{path}: does not fit in this computer's memory. {_SAVE_LESS}") from None
    except Exception as error:  # a damaged drawing makes ezdxf raise almost anything
        reason = getattr(error, "strerror", None) or str(error) or "it ends too soon"
        raise InputError(f"{path}: cannot be read as DXF ({reason}). Save it again from your CAD program.") from error
    remarks = [f"{path}: left out {what} ({count})." for what, count in reader.passed_over.items()]
    return Sketch(str(path), strokes, _UNITS.get(document.units), remarks)


def _refuse_excess(path: Path) -> None:
    """Before it is parsed, which would take minutes. Blocks are counted again as they are opened."""
    if path.stat().st_size > _MOST_BYTES:
        raise InputError(f"{path}: is larger than the limit of {_MOST_BYTES // 2**20} MiB. {_SAVE_LESS}")
    if sum(1 for _ in _ENTITY.finditer(path.read_bytes())) > _MOST_ENTITIES:
        raise InputError(f"{path}: has over {_MOST_ENTITIES:,} entities. {_SAVE_LESS}")


class _Reader:
    def __init__(self, source: str, document: Any) -> None:
        self._source = source
        self._hidden = {layer.dxf.name.casefold() for layer in document.layers if layer.is_frozen() or layer.is_off()}
        self._frozen = {layer.dxf.name.casefold() for layer in document.layers if layer.is_frozen()}
        self._count = 0
        self.passed_over: Counter[str] = Counter()

    def strokes(self, entities: Iterable[Any], inherited: str, to_world: Matrix44, depth: int) -> Iterator[Stroke]:
        """Blocks are placed by matrix, as ezdxf's own copies lose the spacing of an array in a scaled block."""
        for entity in entities:
            self._count_one(depth)
            if not entity.is_alive or not entity.dxf.is_supported("layer") or entity.dxf.get("invisible", 0):
                continue
            # What is drawn on layer 0 of a block takes the layer on which the block is inserted.
            layer = inherited if entity.dxf.layer == "0" else decode_dxf_unicode(entity.dxf.layer)
            kind = entity.dxftype()
            # A frozen layer hides a whole block, but one that is off hides only what is on that layer.
            if layer.casefold() in (self._hidden if kind != "INSERT" else self._frozen - {"0"}):
                self.passed_over[f'what is on layer "{layer}", which is frozen or off'] += 1
            elif kind == "INSERT":
                yield from self._block(entity, layer, to_world, depth)
            elif kind == "MLINE":
                yield from _multiline(entity, layer, to_world)
            elif kind in ("TEXT", "MTEXT", "ATTRIB"):
                yield from _text(entity, layer, to_world)
            elif kind == "POINT":
                x, y, z = to_world.transform(entity.dxf.location).xyz
                yield Stroke(layer, Point(x, y), z)
            elif kind in ("HATCH", "MPOLYGON"):
                yield from _hatch(entity, layer, to_world)
            elif kind in _CURVES and not (kind == "POLYLINE" and (entity.is_polygon_mesh or entity.is_poly_face_mesh)):
                yield from _curve(entity, layer, to_world)
            elif kind != "ATTDEF":
                self.passed_over[f'each {kind} on layer "{layer}"'] += 1

    def _count_one(self, depth: int) -> None:
        self._count += 1
        if self._count > _MOST_ENTITIES or depth > _DEEPEST:
            raise InputError(
                f"{self._source}: has over {_MOST_ENTITIES:,} entities, or a block that holds itself. {_SAVE_LESS}"
            )

    def _block(self, insert: Any, layer: str, to_world: Matrix44, depth: int) -> Iterator[Stroke]:
        if insert.block() is None or insert.is_xref():
            self.passed_over[f'block "{insert.dxf.name}", which is not in this file'] += 1
            return
        for copy in insert.multi_insert() if insert.mcount > 1 else [insert]:
            self._count_one(depth)
            yield from self.strokes(insert.block(), layer, copy.matrix44() @ to_world, depth + 1)
            yield from self.strokes(copy.attribs, layer, to_world, depth + 1)


def _flattened(path: Any) -> np.ndarray:
    controls = np.array([point.xyz for point in path.control_vertices()]).reshape(-1, 3)
    if not len(controls) or not np.isfinite(controls).all():
        return np.empty((0, 3))
    size = float(np.ptp(controls, axis=0).max())
    return np.array([point.xyz for point in path.flattening(max(size * _SAGITTA, 1e-9))]).reshape(-1, 3)


def _curve(entity: Any, layer: str, to_world: Matrix44) -> Iterator[Stroke]:
    points, kind = _flattened(ezdxf.path.make_path(entity).transform(to_world)), entity.dxftype()
    if len(points) > 1:
        is_arc = kind == "ARC" or (kind == "ELLIPSE" and entity.dxf.ratio > 0.95)  # as exploded blocks leave arcs
        width = _width(entity) * to_world.ux.magnitude
        yield Stroke(layer, LineString(points[:, :2]), float(points[:, 2].min()), is_arc=is_arc, width=width)


def _width(entity: Any) -> float:
    if entity.dxftype() == "LWPOLYLINE":
        return float(entity.dxf.const_width or min(min(widths) for widths in entity.get_points("se")))
    return float(entity.dxf.default_start_width) if entity.dxftype() == "POLYLINE" else 0.0


def _multiline(entity: Any, layer: str, to_world: Matrix44) -> Iterator[Stroke]:
    """A wall: what lies between the outermost lines."""
    mitres = [
        [to_world.transform(vertex.location + vertex.miter_direction * line[0]).xyz for line in vertex.line_params]
        for vertex in entity.vertices
    ]
    pairs = itertools.pairwise(mitres + mitres[:1] if entity.is_closed else mitres)
    body = shapely.union_all([shapely.force_2d(shapely.MultiPoint(a + b)).convex_hull for a, b in pairs])
    for part in shapely.get_parts(body):
        if part.length:
            yield Stroke(layer, part, mitres[0][0][2], is_wall=part.area > 0)


def _text(entity: Any, layer: str, to_world: Matrix44) -> Iterator[Stroke]:
    spot = entity.dxf.insert if entity.dxftype() == "MTEXT" else entity.ocs().to_wcs(entity.get_placement()[1])
    spot = to_world.transform(spot)
    if words := " ".join(decode_dxf_unicode(entity.plain_text()).split()):
        yield Stroke(layer, Point(spot.x, spot.y), spot.z, words.encode(errors="replace").decode())


def _hatch(entity: Any, layer: str, to_world: Matrix44) -> Iterator[Stroke]:
    paths = (path.transform(to_world) for path in ezdxf.path.from_hatch(entity))
    rings = [points for path in paths if len(points := _flattened(path)) > 2]
    filled: shapely.Geometry = Polygon()
    for ring in rings:
        filled = shapely.symmetric_difference(filled, shapely.make_valid(Polygon(ring[:, :2]), method="structure"))
    for part in shapely.get_parts(filled):
        if part.area > 0:
            yield Stroke(layer, part, float(rings[0][:, 2].min()))
