"""Paints one deck from above: floors, water, smoke, crowding, walls, doors and people."""

from typing import NamedTuple

import moderngl
import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from sim.hazard.grid import SmokeVolume
from sim.ship.layout import Layout, OpeningKind
from sim.ship.model import DoorState
from sim.snapshot import PersonState, RoomTag, Snapshot
from sim.traffic.tally import CONGESTED
from vr_app.station.census import COLOURS, standings
from vr_app.station.gui import VERTEX, Gui
from vr_app.station.plan_smoke import PlanSmoke

_Vertices = NDArray[np.void]

_SEA = 0.04, 0.05, 0.07, 1.0
_FLOORS = {"cabin": (38, 45, 58, 255), "stair": (84, 78, 56, 255)}
_FLOOR, _WATER, _WALL, _MUSTER = (50, 59, 74, 255), (30, 90, 150, 255), (150, 162, 180, 255), (40, 130, 85, 110)
_SHUT, _BARRED, _EXIT = (190, 160, 100, 255), (255, 70, 70, 255), (80, 215, 150, 255)
_TAGS = {RoomTag.CLEAR: (80, 215, 150, 255), RoomTag.OCCUPIED: (255, 170, 40, 255)}
_NO_RADIO, _WET_NO_RADIO = (92, 52, 104, 255), (70, 64, 170, 255)
_FIRE = 255, 110, 20, 220
_BREATHING_HEIGHT = 1.7  # m
_SQUARE, _CROWDED = 2.0, 1.0  # m, and the persons/m² from which a square is tinted
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)], np.float32)
_PEOPLE = np.pad(COLOURS, ((0, 0), (0, 1)), constant_values=255)
_PACKED = np.dtype([("position", "c8"), ("uv", "c8"), ("tint", "u4")])  # a VERTEX, which numpy fills much faster so
_PACKED_CORNERS = _CORNERS.view(np.complex64).ravel()


class Framing(NamedTuple):
    deck: int
    middle: tuple[float, float]
    scale: float  # points to the metre
    size: tuple[float, float]  # in points
    smoke: bool
    density: bool


class _Drawing(NamedTuple):
    floors: _Vertices
    floor_spaces: NDArray[np.intp]  # of each of those vertices
    stations: _Vertices
    walls: _Vertices
    doors: NDArray[np.intp]  # the openings that are doors or exits
    leaves: _Vertices  # (doors, 6)


class PlanPicture:
    def __init__(self, gui: Gui, layout: Layout) -> None:
        self._gui, self._layout = gui, layout
        self._decks = np.array([space.deck for space in layout.spaces])
        self._elevations = np.array([space.elevation for space in layout.spaces])
        self._marks = shapely.get_coordinates(shapely.point_on_surface([space.floor for space in layout.spaces]))
        self._drawings = [_draw_deck(layout, deck) for deck in range(len(layout.ship.decks))]
        self._floors = [gui.keep(np.concatenate([deck.floors, deck.stations])) for deck in self._drawings]
        self._walls = [gui.keep(deck.walls, moderngl.LINES) for deck in self._drawings]
        corners = [np.column_stack([deck.floors["position"], deck.floor_spaces]) for deck in self._drawings]
        self._smoke = PlanSmoke(gui.ctx, corners)
        self._white = gui.texture((1, 1), np.full(4, 255, np.uint8))
        self._disc = gui.texture((32, 32), _disc(32))
        self._disc.build_mipmaps()

    def draw(
        self, framebuffer: moderngl.Framebuffer, view: Framing, snapshot: Snapshot, smoke: tuple[SmokeVolume, ...]
    ) -> None:
        paint, drawing, people = self._gui.paint, self._drawings[view.deck], snapshot.people
        across, up = (2 * view.scale / side for side in view.size)
        framebuffer.clear(*_SEA)
        mapping = across, up, -view.middle[0] * across, -view.middle[1] * up
        self._gui.use(framebuffer, mapping)
        if snapshot.water_levels is None and not snapshot.radio_dead:
            self._floors[view.deck].paint(self._white)
        else:
            floors = drawing.floors.copy()
            silent = np.isin(drawing.floor_spaces, snapshot.radio_dead)
            floors["tint"][silent] = _NO_RADIO
            if snapshot.water_levels is not None:
                wet = (snapshot.water_levels > self._elevations)[drawing.floor_spaces]
                floors["tint"][wet], floors["tint"][wet & silent] = _WATER, _WET_NO_RADIO
            paint(floors, self._white)
            paint(drawing.stations, self._white)
        for volume in smoke if view.smoke else ():
            self._smoke.draw(
                volume, view.deck, self._layout.ship.decks[view.deck].elevation + _BREATHING_HEIGHT, mapping
            )
        aboard = (people.state != PersonState.ABSENT) & (people.state != PersonState.EXITED)
        here = np.flatnonzero(aboard & (self._decks.take(people.space) == view.deck))
        places = people.position.take(here, axis=0)[:, :2]
        if view.density:
            paint(_crowded_squares(places), self._white)
        self._walls[view.deck].paint(self._white)
        paint(self._doors(drawing, snapshot), self._white)
        if tags := [(room, _TAGS[tag]) for room, tag in snapshot.room_tags if tag and self._decks[room] == view.deck]:
            rooms, tints = zip(*tags, strict=True)
            paint(_squares(self._marks[list(rooms)], 0.5, tints), self._white)
        if fires := [fire.position[:2] for fire in snapshot.fires if self._decks[fire.space] == view.deck]:
            paint(_squares(fires, max(0.7, 8 / view.scale), _FIRE), self._disc)
        colours = _PEOPLE.take(standings(people).take(here), axis=0)
        paint(_squares(places, max(0.24, 2.2 / view.scale), colours), self._disc)

    def release(self) -> None:
        for shape in (*self._floors, *self._walls):
            shape.release()
        self._smoke.release()
        self._gui.drop(self._white)
        self._gui.drop(self._disc)

    def _doors(self, drawing: _Drawing, snapshot: Snapshot) -> _Vertices:
        leaves, count = drawing.leaves.view(np.uint8).copy().view(_PACKED), len(snapshot.door_states)
        barred = ~snapshot.passable
        barred[:count] = snapshot.door_states == DoorState.LOCKED
        barred[[*snapshot.wrecked, *snapshot.barriers]] = True
        leaves["tint"][(drawing.doors < count) & (snapshot.ajar[drawing.doors] < 0.5)] = _packed(_SHUT)
        leaves["tint"][barred[drawing.doors]] = _packed(_BARRED)
        return leaves.view(VERTEX)


def _crowded_squares(places: NDArray[np.float64]) -> _Vertices:
    squares, heads = np.unique(
        np.floor(places / _SQUARE).astype(np.int32, order="C").view(np.int64), return_counts=True
    )
    density = heads / _SQUARE**2
    squares, share = squares[density >= _CROWDED], np.minimum(density[density >= _CROWDED] / CONGESTED, 1)[:, None]
    middles = (squares.view(np.int32).reshape(-1, 2) + 0.5) * _SQUARE
    return _squares(middles, _SQUARE / 2, (1 - share) * (255, 255, 60, 40) + share * (255, 30, 30, 220))


def _draw_deck(layout: Layout, deck: int) -> _Drawing:
    stairs = layout.ship.stairs
    reaching = {len(layout.ship.rooms) + number for number, stair in enumerate(stairs) if stair.upper.deck == deck}
    spaces = {number: space for number, space in enumerate(layout.spaces) if space.deck == deck or number in reaching}
    floors = [_filled(space.floor, _FLOORS.get(space.kind, _FLOOR)) for space in spaces.values()]
    stations = [_filled(station.area, _MUSTER) for station in layout.ship.muster_stations if station.deck == deck]
    walls = [_vertices(space.edges[space.edge_openings < 0].reshape(-1, 2), _WALL) for space in spaces.values()]
    doors = [number for number, opening in enumerate(layout.openings) if layout.spaces[opening.left].deck == deck]
    lines = np.array([layout.openings[door].line for door in doors]).reshape(-1, 2, 1, 2)
    along = lines[:, 1] - lines[:, 0]
    thickness = 0.3 * along[..., ::-1] * (-1, 1) / np.linalg.norm(along, axis=-1, keepdims=True)
    corners = lines[:, 0] + _CORNERS[:, :1] * along + (_CORNERS[:, 1:] - 0.5) * thickness
    leaves = _vertices(corners, 0)
    leaves["tint"][[layout.openings[door].kind == OpeningKind.EXIT for door in doors]] = _EXIT
    none = np.zeros(0, VERTEX)
    return _Drawing(
        np.concatenate([none, *floors]),
        np.repeat(np.array(list(spaces), np.intp), [len(floor) for floor in floors]),
        np.concatenate([none, *stations]),
        np.concatenate([none, *walls]),
        np.array(doors, np.intp),
        leaves,
    )


def _filled(shape: shapely.Polygon, tint: ArrayLike) -> _Vertices:
    rings = shapely.get_coordinates(shapely.constrained_delaunay_triangles(shape)).reshape(-1, 4, 2)
    return _vertices(rings[:, :3].reshape(-1, 2), tint)


def _squares(middles: ArrayLike, half: float, tints: ArrayLike) -> _Vertices:
    points = np.ascontiguousarray(middles, np.float32).reshape(-1, 2).view(np.complex64)
    vertices = np.empty((len(points), len(_CORNERS)), _PACKED)
    vertices["position"], vertices["uv"] = points + (2 * _PACKED_CORNERS - (1 + 1j)) * half, _PACKED_CORNERS
    vertices["tint"] = _packed(tints)
    return vertices.view(VERTEX)


def _packed(tints: ArrayLike) -> NDArray[np.uint32]:
    return np.ascontiguousarray(tints, np.uint8).reshape(-1, 4).view(np.uint32)


def _vertices(positions: NDArray[np.floating], tint: ArrayLike) -> _Vertices:
    vertices = np.empty(positions.shape[:-1], VERTEX)
    vertices["position"], vertices["uv"], vertices["tint"] = positions, 0.5, tint
    return vertices


def _disc(side: int) -> NDArray[np.uint8]:
    offsets = np.arange(side) + 0.5 - side / 2
    picture = np.full((side, side, 4), 255, np.uint8)
    picture[..., 3] = 255 * np.clip(side / 2 - np.hypot(offsets, offsets[:, None]), 0, 1)
    return picture
