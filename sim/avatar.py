"""A trainee's body in the world: health, stamina, doors pushed open and passengers bumped into.

Health and stamina follow section 4.2.3 of Kougioumtzoglou et al. Below half health a trainee can neither run nor
jump, and walks slowly. Running, jumping and climbing use stamina, and with none left they must wait.
"""

import math
from dataclasses import dataclass

import numpy as np

from sim.chance import stream
from sim.clock import STEP, TICKS_PER_SECOND
from sim.commands import MoveAvatar, StartFire
from sim.crowd.crowd import Crowd
from sim.crowd.muster import station_reached
from sim.crowd.person import EXITED, MUSTERED, WALKING, halt, is_standing
from sim.crowd.placement import standing_point
from sim.crowd.waypoints import ANY_GOAL, NONE
from sim.doors import Doors, hold_open
from sim.kernel import Row, Rows, kernel
from sim.scenario.model import Scenario, TraineeStart
from sim.ship.layout import OUTSIDE, Layout, OpeningKind
from sim.ship.outline import WALL
from sim.ship.walls import Place, Walls, edges_near, leaves_by, walk
from sim.snapshot import Avatar, Bump, PersonState
from sim.strides import WALK_SPEED

STANDING_EYE_HEIGHT = 1.65

_WEAK_HEALTH, _WEAK_PACE = 0.5, 0.5
_RUNNING_TIME, _RESTING_TIME = 20.0, 25.0  # s from full stamina to none, and back
_CLIMBABLE_HEIGHT = 20.0  # m on full stamina
_JUMP_STAMINA = 0.1
_RECOVERED = 0.2  # the stamina at which someone who ran out can go on
_SLOWEST_IN_CROWD, _DENSITY_FOR_SLOWEST = 0.3, 4.0
_TOUCH = 0.46  # m between centres
_DOOR_REACH = 0.6


@dataclass
class Body:
    pose: MoveAvatar
    health: float = 1.0
    stamina: float = 1.0
    winded: bool = False
    was_airborne: bool = False
    extinction: float = 0.0
    temperature: float = 20.0
    water_depth: float = 0.0


class Trainee:
    def __init__(self, number: int, scenario: Scenario, crowd: Crowd) -> None:
        start = scenario.trainee or _random_start(scenario, crowd, number)
        x, y = standing_point(scenario.layout, start.room, start.position)
        self._number, self._layout, self._crowd = number, scenario.layout, crowd
        self.is_on_duty = False  # and so not counted in at a muster station
        self.index = len(crowd.passengers) + number
        place = Place(start.room, x, y, scenario.layout.spaces[start.room].elevation)
        self.body = Body(MoveAvatar(number, place, start.heading, STANDING_EYE_HEIGHT))
        row = self._row
        row["state"], row["is_avatar"], row["flat_speed"] = WALKING, True, WALK_SPEED
        row["space"], row["x"], row["y"], row["z"] = place

    @property
    def state(self) -> PersonState:
        return PersonState(self._row["state"])

    def ask(self, pose: MoveAvatar) -> None:
        """Takes the pose to follow. A body that has left the ship stays out, whatever poses come after."""
        if self.state == PersonState.WALKING and self.body.pose.place.space != OUTSIDE:
            self.body.pose = pose

    def compile(self) -> None:
        rows, scene = self._crowd.rows.copy(), self._crowd.scene
        row, place = rows[self.index], self.body.pose.place
        _move_row(row, place.space, 0.0, 0.0, 0.0, 0.0, 0)
        row["x"], row["y"] = place.x, place.y
        station_reached(row, ANY_GOAL, scene.musters)
        _push_doors(row, 1.0, 0.0, scene.walls, scene.doors._replace(openings=scene.doors.openings.copy()))
        _new_contact(rows, row, 0)
        walk(scene.walls, scene.doors.passable, place, 0.0, 0.0)

    def follow_pose(self, tick: int) -> Bump | None:
        """Brings the crowd's row for this avatar to the trainee's latest pose."""
        if self.state != PersonState.WALKING:
            return None
        row, pose, scene = self._row, self.body.pose, self._crowd.scene
        self._tire(climbed=max(pose.place.z - float(row["z"]), 0.0))
        space, x, y, z = pose.place
        _move_row(row, int(space), float(x), float(y), float(z), float(pose.heading), tick)
        if pose.place.space == OUTSIDE:
            self._arrive(EXITED, _nearest_exit(self._layout, pose.place), tick)
            return None
        if not self.is_on_duty and (station := station_reached(row, ANY_GOAL, scene.musters)) != NONE:
            self._arrive(MUSTERED, scene.musters.stations["goal"][station], tick)
        if any(pose.wish):
            _push_doors(row, float(pose.wish[0]), float(pose.wish[1]), scene.walls, scene.doors)
        touched, bearing, speed = _new_contact(self._crowd.rows, row, tick)
        return Bump(tick * STEP, self._number, bearing, speed) if touched else None

    def view(self) -> Avatar:
        row, body = self._row, self.body
        strong = body.health >= _WEAK_HEALTH
        crowding = np.interp(row["density"], (1.0, _DENSITY_FOR_SLOWEST), (1.0, _SLOWEST_IN_CROWD))
        return Avatar(
            place=body.pose.place,
            heading=body.pose.heading,
            state=self.state,
            health=body.health,
            stamina=body.stamina,
            can_run=strong and not body.winded,
            can_climb=not body.winded,
            pace=float(row["pace"] * crowding * (1.0 if strong else _WEAK_PACE)),
            extinction=body.extinction,
            temperature=body.temperature,
            water_depth=body.water_depth,
            visibility=float(row["sight"]),
            drift=(float(row["drift_x"]), float(row["drift_y"])),
            way=(float(row["aim_x"]), float(row["aim_y"])) if row["has_aim"] else None,
        )

    @property
    def _row(self) -> Row:
        return self._crowd.rows[self.index]

    def _tire(self, climbed: float) -> None:
        body, pose = self.body, self.body.pose
        effort = climbed / _CLIMBABLE_HEIGHT
        effort += STEP / _RUNNING_TIME if pose.running and any(pose.wish) else 0.0
        effort += _JUMP_STAMINA if pose.airborne and not body.was_airborne else 0.0
        body.was_airborne = pose.airborne
        body.stamina = min(max(body.stamina - (effort or -STEP / _RESTING_TIME), 0.0), 1.0)
        body.winded = body.stamina == 0.0 or (body.winded and body.stamina < _RECOVERED)

    def _arrive(self, state: int, goal: int, tick: int) -> None:
        row = self._row
        row["state"], row["goal"], row["outcome_time"] = state, goal, tick * STEP
        halt(row)


def _random_start(scenario: Scenario, crowd: Crowd, number: int) -> TraineeStart:
    """In the middle of one of the rooms from which the way out is longest, and with no fire if one has none."""
    layout, nodes = scenario.layout, crowd.scene.roadmap.nodes
    costs = crowd.scene.routes.steps["cost"][0]
    way_out = np.zeros(len(layout.spaces))
    np.maximum.at(way_out, nodes["space"], np.where(np.isfinite(costs), costs, 0.0))
    rooms = way_out[: len(layout.ship.rooms)]
    burning = {event.command.room for event in scenario.events if isinstance(event.command, StartFire)}
    if len(burning) < len(rooms):
        rooms[list(burning)] = -math.inf
    generator = stream(scenario.seed, "trainee", number)
    room = int(generator.choice(np.flatnonzero(rooms >= 0.8 * rooms.max())))
    space = layout.spaces[room]
    middle = space.clear_floor.representative_point()
    openings = space.edges[space.edge_openings != WALL].mean(axis=1)
    dx, dy = openings[0] - (middle.x, middle.y) if len(openings) else (1.0, 0.0)
    return TraineeStart(room, (middle.x, middle.y), math.atan2(dy, dx))


def _nearest_exit(layout: Layout, place: Place) -> int:
    exits = [opening for opening in layout.openings if opening.kind == OpeningKind.EXIT]

    def detour(index: int) -> float:
        way_out = exits[index]
        past_ends = sum(math.dist(end, (place.x, place.y)) for end in way_out.line) - way_out.width
        return past_ends + abs(way_out.sill - place.z)

    return min(range(len(exits)), key=detour)


@kernel
def _move_row(row: Row, space: int, x: float, y: float, z: float, heading: float, tick: int) -> None:
    row.vx += 0.5 * ((x - row.x) / STEP - row.vx)
    row.vy += 0.5 * ((y - row.y) / STEP - row.vy)
    if space != OUTSIDE:
        row.space = space
    row.x, row.y, row.z = x, y, z
    row.ux, row.uy = math.cos(heading), math.sin(heading)
    row.next_choice = tick


@kernel
def _push_doors(row: Row, wish_x: float, wish_y: float, walls: Walls, doors: Doors) -> None:
    """Opens the closed door that the trainee is walking into."""
    scale = _DOOR_REACH / math.hypot(wish_x, wish_y)
    first, last = edges_near(walls, row.space, row.x, row.y)
    for slot in range(first, last):
        edge = walls.edges[walls.cell_edges[slot]]
        if edge.opening != WALL and leaves_by(edge, row.x, row.y, row.x + scale * wish_x, row.y + scale * wish_y):
            hold_open(doors.openings[edge.opening])


@kernel
def _new_contact(people: Rows, row: Row, tick: int) -> tuple[bool, float, float]:
    """Whether a passenger touches who has not within the last second, and if so the bearing and the closing speed."""
    touched, bearing, speed = False, 0.0, 0.0
    for slot in range(row.neighbour_count):
        other = people[row.neighbours[slot]]
        dx, dy = other.x - row.x, other.y - row.y
        distance = max(math.hypot(dx, dy), 1e-6)
        if not is_standing(other) or distance > 1.0:
            continue
        other.alert_until = max(other.alert_until, tick + TICKS_PER_SECOND)
        if distance > _TOUCH:
            continue
        if tick - other.last_touch > TICKS_PER_SECOND:
            if touched:
                continue  # it is reported on the next tick
            closing = ((row.vx - other.vx) * dx + (row.vy - other.vy) * dy) / distance
            touched, bearing, speed = True, math.atan2(dy, dx), max(closing, 0.0)
        other.last_touch = tick
    return touched, bearing, speed
