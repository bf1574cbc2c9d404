"""Plans of the decks, with where trainees and passengers went, laid out for the page to draw as SVG."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from sim.ship.layout import OUTSIDE, Layout, OpeningKind, Space
from sim.ship.outline import WALL
from sim.snapshot import PersonState, RoomTag
from training.debrief.charts import round_step
from training.log import DrillLog
from training.metrics.reading import everyones_tags

MAP_WIDTH = 1000  # px
HOTSPOTS_SHOWN = 8  # of each kind
STAY_LEVELS = (1, 3, 10, 30)  # s in a square, from which each shade begins
CROWD_LEVELS = (1, 5, 20, 60, 180)  # person-seconds per m²

_TALLEST, _MARGIN = 420, 24  # px
_LETTER, _LABEL_HEIGHT = 5.6, 14  # px, of a room's name
_SQUARE = 12  # px, unless that is less than
_LEAST_SQUARE = 1.0  # m
_MOST_MARKED = 2000  # people of one kind on a deck
_LONGEST_STRIDE = 8.0  # m in a second; whoever goes farther was put there
_TAGS = {"tag-clear": RoomTag.CLEAR, "tag-occupied": RoomTag.OCCUPIED}

Track = NDArray[np.float64]  # rows of time, deck, x and y


@dataclass(frozen=True)
class Mark:
    x: float
    y: float
    style: str  # a class of the page's style sheet
    text: str = ""
    title: str = ""


@dataclass(frozen=True)
class Layer:
    """What one map shows on its plan. Shapes are SVG paths."""

    shades: list[str]  # one for each level of a heat map, the faintest first
    paths: list[tuple[str, str]]  # each with its style
    marks: list[Mark]


@dataclass(frozen=True)
class DeckMap:
    name: str
    height: int
    floors: str
    shapes: list[tuple[str, str]]  # each with its style
    labels: list[Mark]
    scale_bar: tuple[float, float]  # m and px
    trainees: Layer | None  # None if nobody was on this deck
    crowd: Layer | None
    each_trainee: Sequence[Layer | None] = ()  # of a team, one by one


def deck_maps(log: DrillLog, bot: DrillLog | None) -> list[DeckMap]:
    layout, maps = log.scenario.layout, []
    own, bots, crowd = _tracks(log), _tracks(bot) if bot else [], _walkers(log)
    for deck in range(len(layout.ship.decks)):
        if any(room.deck == deck for room in layout.ship.rooms):
            plan = Plan(layout, deck)
            drawn = plan.draw(_trainees_layer(plan, log, dict(enumerate(own)), bots), _crowd_layer(plan, log, crowd))
            apart = [_trainees_layer(plan, log, {avatar: track}, []) for avatar, track in enumerate(own) if own[1:]]
            maps.append(replace(drawn, each_trainee=apart))
    return maps


class Plan:
    """One deck on the page: the bow to the right, and port at the top."""

    def __init__(self, layout: Layout, deck: int) -> None:
        self.layout, self.deck = layout, deck
        stairs = enumerate(layout.ship.stairs, len(layout.ship.rooms))
        arriving = {index for index, stair in stairs if stair.upper.deck == deck}
        self.spaces = {index for index, space in enumerate(layout.spaces) if space.deck == deck} | arriving
        west, south, east, north = shapely.total_bounds([space.floor for space in layout.spaces]).tolist()
        self.scale = min((MAP_WIDTH - 2 * _MARGIN) / (east - west), _TALLEST / (north - south))
        self.height = math.ceil((north - south) * self.scale) + 2 * _MARGIN
        self._origin = np.array([MAP_WIDTH / 2 - self.scale * (west + east) / 2, _MARGIN + self.scale * north])
        self.square = max(_SQUARE / self.scale, _LEAST_SQUARE)

    def path(self, lines: Iterable[ArrayLike]) -> str:
        return "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in self._place(line).tolist()) for line in lines)

    def outline(self, polygons: Sequence[shapely.Polygon]) -> str:
        return self.path(shapely.get_coordinates(ring) for polygon in polygons for ring in shapely.get_rings(polygon))

    def mark(self, point: ArrayLike, style: str, text: str = "", title: str = "") -> Mark:
        x, y = self._place(point).round(1).tolist()
        return Mark(x, y, style, text, title)

    def shades(self, points: NDArray[np.float64], weight: float, levels: Sequence[float]) -> list[str]:
        cells = np.floor(points / self.square)
        squares, counts = np.unique(cells[:, 0] + 1j * cells[:, 1], return_counts=True)  # far quicker than by rows
        corners = self._place(np.column_stack([squares.real, squares.imag + 1]) * self.square)
        level, side = np.digitize(counts * weight, levels), f"{self.square * self.scale:.2f}"
        return [
            "".join(f"M{x:.2f},{y:.2f}h{side}v{side}h-{side}z" for x, y in corners[level == number].tolist())
            for number in range(1, len(levels) + 1)
        ]

    def draw(self, trainees: Layer | None, crowd: Layer | None) -> DeckMap:
        ship, spaces = self.layout.ship, [self.layout.spaces[index] for index in sorted(self.spaces)]
        stations = [station for station in ship.muster_stations if station.deck == self.deck]
        exits = [way for way in self.layout.openings if way.kind == OpeningKind.EXIT and way.left in self.spaces]
        flights = [space.flight for space in spaces if space.flight]
        treads = (tread for flight in flights for tread in np.linspace(flight.foot, flight.head, 8))
        shapes = [
            ("station", self.outline([station.area for station in stations])),
            ("tread", self.path(treads)),
            ("wall", self.path(edge for space in spaces for edge in space.edges[space.edge_openings == WALL])),
            ("exit", self.path(way.line for way in exits)),
        ]
        labels = [label for space in spaces if not space.flight and (label := self._room_label(space))]
        labels += [self.mark(way.middle, "goal", way.name) for way in exits]
        labels += [self.mark(station.area.centroid.coords[0], "goal", station.name) for station in stations]
        bar = round_step(60 / self.scale)
        floors, name = self.outline([space.floor for space in spaces]), ship.decks[self.deck].name
        return DeckMap(name, self.height, floors, shapes, labels, (bar, round(bar * self.scale, 1)), trainees, crowd)

    def _room_label(self, space: Space) -> Mark | None:
        """Near the room's port side, if there is room for it."""
        west, south, east, north = space.floor.bounds
        x, y = (west + east) / 2, north - _LABEL_HEIGHT / 2 / self.scale
        half_width, half_height = _LETTER * len(space.name) / 2 / self.scale, 0.4 * _LABEL_HEIGHT / self.scale
        box = shapely.box(x - half_width, y - half_height, x + half_width, y + half_height)
        fits = space.floor.covers(box) and (north - south) * self.scale > 3 * _LABEL_HEIGHT
        return self.mark((x, y), "room", space.name) if fits else None

    def _place(self, points: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.multiply(points, (self.scale, -self.scale)) + self._origin)


def _trainees_layer(plan: Plan, log: DrillLog, tracks: dict[int, Track], bots: list[Track]) -> Layer | None:
    """Of the trainees whose tracks are given, by avatar."""
    own = list(tracks.values())
    here = [track[track[:, 1] == plan.deck] for track in own]
    if not any((track[:, 1] == plan.deck).any() for track in (*own, *bots)):
        return None
    paths = [*_tagged_rooms(plan, log, None if len(own) == len(log.trainees) else next(iter(tracks)))]
    paths += [("bot", plan.path(_legs(track, plan.deck))) for track in bots]
    paths += [("own", plan.path(_legs(track, plan.deck))) for track in own]
    marks = _fires(plan, log)
    for avatar, track in tracks.items():
        for row, style in ((track[-1], "finish"), (track[0], "start")) if len(track) else ():
            if row[1] == plan.deck:
                marks.append(plan.mark(row[2:], style, str(avatar + 1) if len(own) > 1 else ""))
    return Layer(plan.shades(np.concatenate(here)[:, 2:], 1.0, STAY_LEVELS), paths, marks)


def _crowd_layer(plan: Plan, log: DrillLog, crowd: NDArray[np.float64]) -> Layer | None:
    people, name = log.snapshots[-1].people, plan.layout.ship.decks[plan.deck].name
    on_deck = np.isin(people.space, list(plan.spaces))
    dead = on_deck & (people.state == PersonState.DEAD)
    left = on_deck & np.isin(people.state, (PersonState.WAITING, PersonState.WALKING))
    here = crowd[np.isin(crowd[:, 0], list(plan.spaces)), 1:]
    if not (len(here) or dead.any() or left.any()):
        return None
    marks = [plan.mark(point, "left") for point in people.position[left, :2][:_MOST_MARKED]]
    marks += [plan.mark(point, "dead") for point in people.position[dead, :2][:_MOST_MARKED]] + _fires(plan, log)
    for kind in ("congestion", "bottlenecks"):
        worst = enumerate(log.summary.get(kind, [])[:HOTSPOTS_SHOWN], 1)
        marks += [
            plan.mark(spot["position"], "hotspot", f"{kind[0].upper()}{number}", spot["name"])
            for number, spot in reversed(list(worst))  # so that the worst lies on top
            if spot["deck"] == name
        ]
    return Layer(plan.shades(here, plan.square**-2, CROWD_LEVELS), [], marks)


def _tagged_rooms(plan: Plan, log: DrillLog, avatar: int | None) -> Iterator[tuple[str, str]]:
    """As one trainee left them, or with None as they were at the end."""
    deeds = everyones_tags(log)
    tags = dict(log.snapshots[-1].room_tags)
    if avatar is not None:
        deeds = [deed for deed in deeds if deed.avatar == avatar]
        tags = {deed.subject: _TAGS[deed.task] for deed in deeds if deed.subject is not None}
    cleared = (deed for deed in deeds if deed.task == "tag-clear" and deed.avatar is not None)
    wrong = {deed.subject for deed in cleared if deed.claimed != deed.truth}
    for room, tag in tags.items():
        if room in plan.spaces:
            style = "occupied" if tag == RoomTag.OCCUPIED else "not-clear" if room in wrong else "clear"
            yield style, plan.outline([plan.layout.spaces[room].floor])


def _fires(plan: Plan, log: DrillLog) -> list[Mark]:
    seats = {fire.position[:2] for snapshot in log.snapshots for fire in snapshot.fires if fire.space in plan.spaces}
    return [plan.mark(seat, "fire") for seat in sorted(seats)]


def _tracks(log: DrillLog) -> list[Track]:
    """Of each trainee, a row a second until they are safe or overcome. A stair belongs to its lower deck."""
    spaces, tracks = log.scenario.layout.spaces, []
    for avatar in range(len(log.snapshots[0].avatars)):
        rows, deck = [], 0
        for snapshot in log.snapshots:
            body = snapshot.avatars[avatar]
            if not log.is_present(snapshot, avatar):
                continue
            deck = deck if body.place.space == OUTSIDE else spaces[body.place.space].deck
            rows.append((snapshot.time, deck, body.place.x, body.place.y))
            if body.state != PersonState.WALKING:
                break
        tracks.append(np.array(rows).reshape(-1, 4))
    return tracks


def _legs(track: Track, deck: int) -> list[NDArray[np.float64]]:
    """The unbroken parts of a track on one deck."""
    steps = np.diff(track, axis=0)
    breaks = (steps[:, 0] > 1) | (steps[:, 1] != 0) | (np.hypot(steps[:, 2], steps[:, 3]) > _LONGEST_STRIDE)
    return [leg[:, 2:] for leg in np.split(track, np.flatnonzero(breaks) + 1) if len(leg) and leg[0, 1] == deck]


def _walkers(log: DrillLog) -> NDArray[np.float64]:
    """Space, x and y of each passenger who was under way, each second."""
    crowds = (snapshot.people for snapshot in log.snapshots)
    return np.concatenate(
        [np.column_stack([crowd.space, crowd.position[:, :2]])[crowd.state == PersonState.WALKING] for crowd in crowds]
    )
