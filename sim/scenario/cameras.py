"""CCTV cameras: those that a scenario gives, and where to hang them on a ship that has none."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from files.toml import Names, Table
from sim.scenario.model import NamedView
from sim.scenario.places import Places
from sim.ship.layout import Layout, Space
from sim.ship.model import Point

MOST_CAMERAS = 200

_MOST_PLACED = 24
_BELOW_DECKHEAD, _OFF_THE_WALL = 0.25, 0.35  # m
_LOOKED_AT = 0.9  # m above the floor
_LEAST_DIP = 0.3  # as a tangent, or the deckhead would fill half the picture
_RANGE = 18.0  # m within which a person is large enough to make out
_SAMPLES = 12  # a side, of the grid of points that a camera should see
_MOST_CORNERS = 24


@dataclass(frozen=True)
class Cctv(NamedView):
    """A named view, so `shot` and a replay's film can look through it too."""


def read_cameras(tables: list[Table], places: Places, views: tuple[NamedView, ...]) -> tuple[Cctv, ...]:
    cameras: list[Cctv] = []
    for table in tables:
        table.allow("name", "deck", "position", "look")
        room, position = places.position(table)
        space, name = places.layout.spaces[room], table.text("name")
        if Names("camera", (view.name for view in (*views, *cameras))).find(name) is not None:
            table.fail(f'another camera or view is named "{name}". Give each a name of its own.')
        x, y = table.numbers("look", 2) if "look" in table else _best_view(space.floor, space.floor, [position])[1]
        cameras.append(_hung(name, space, position, (x, y)))
    return tuple(cameras)


def places_to_watch(layout: Layout) -> list[tuple[str, int, shapely.Polygon]]:
    """Names, rooms and areas: the muster stations, then the largest rooms of each deck in turn. No cabin or store."""
    found, rooms = [], layout.spaces[: len(layout.ship.rooms)]
    for station in layout.ship.muster_stations:
        room = layout.room_at(station.deck, *station.area.point_on_surface().coords[0][:2])
        if room is not None:
            found.append((station.name, room, station.area))
    by_size = sorted(range(len(rooms)), key=lambda room: -rooms[room].floor.area)
    public = [room for room in by_size if rooms[room].kind not in ("cabin", "store")] or by_size
    decks = [[room for room in public if rooms[room].deck == deck] for deck in range(len(layout.ship.decks))]
    in_turn = sorted((rank, room) for deck in decks for rank, room in enumerate(deck))
    return [*found, *((rooms[room].name, room, rooms[room].floor) for _, room in in_turn)][:_MOST_PLACED]


def place_camera(layout: Layout, name: str, room: int, area: shapely.Polygon) -> Cctv:
    """In the corner of the room from which most of the area can be seen."""
    space = layout.spaces[room]
    inner = space.floor.buffer(-_OFF_THE_WALL, join_style="mitre").simplify(_OFF_THE_WALL / 2)
    corners = shapely.get_coordinates(space.floor.point_on_surface() if inner.is_empty else inner)
    corners = corners[:: math.ceil(len(corners) / _MOST_CORNERS)]
    return _hung(name, space, *_best_view(space.floor, area, [(x, y) for x, y in corners.tolist()]))


def _best_view(floor: shapely.Polygon, area: shapely.Polygon, eyes: list[Point]) -> tuple[Point, Point]:
    """One of the eyes, and the middle of what it sees. What is far counts for less."""
    left, near, right, far = area.bounds
    shares = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
    grid = np.array(np.meshgrid(left + shares * (right - left), near + shares * (far - near))).reshape(2, -1).T
    points = np.vstack([grid[shapely.contains_xy(area, *grid.T)], area.point_on_surface().coords[0][:2]])
    lines = np.stack(np.broadcast_arrays(np.array(eyes)[:, None], points), axis=2)
    distances = np.linalg.norm(lines[:, :, 1] - lines[:, :, 0], axis=-1)
    worth = shapely.covers(floor, shapely.linestrings(lines)) * _RANGE / np.maximum(distances, _RANGE) + 1e-9
    best = int(worth.sum(axis=1).argmax())
    x, y = np.average(points, axis=0, weights=worth[best]).tolist()
    return eyes[best], (x, y)


def _hung(name: str, space: Space, position: Point, look: Point) -> Cctv:
    eye = *position, space.elevation + space.height - _BELOW_DECKHEAD
    drop = max(eye[2] - space.elevation - _LOOKED_AT, _LEAST_DIP * math.dist(position, look))
    return Cctv(name, 0.0, eye, (*look, eye[2] - drop))
