"""The engine's players as avatars of the world. The engine says where they are, and the world does not argue."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from net.crowd_server.floors import Floors
from net.crowd_server.requests import Add, Face, Gesture, Move, RefusalError
from sim.avatar import STANDING_EYE_HEIGHT, Body
from sim.commands import GiveOrder, MoveAvatar
from sim.crowd.person import ABSENT, DEAD, MUSTERED, WALKING, halt
from sim.harm import CAUSES
from sim.kernel import Row
from sim.ship.walls import Place
from sim.world import World

MOST_AVATARS = 32
SENDER = "engine"

_MOST_GESTURES = 16  # of one avatar, waiting to start
_LATEST_START = 600.0  # s ahead
_TURN = math.radians(30)  # after which a gesture addresses other people
_JUMP = 1.0  # m in one move, which the crowd must not take for a run
_SLOWEST = 0.01  # m/s


@dataclass
class _Player:
    slot: int  # among the world's avatars
    place: Place
    heading: float = 0.0
    velocity: tuple[float, float] = (0.0, 0.0)
    known_dead: bool = False
    waiting: list[Gesture] = field(default_factory=list)
    gesture: Gesture | None = None  # the latest to start
    gesture_ends: float = 0.0
    gesture_heading: float = 0.0


class Avatars:
    def __init__(self, world: World, earlier: "Avatars | None" = None) -> None:
        """Those of an earlier world begin again in this one, where they stood."""
        self._world, self._floors = world, Floors(world.scenario.layout, world.walls)
        self._players: dict[int, _Player] = {}
        for slot in range(MOST_AVATARS):
            self._vacate(slot)
        for number, player in earlier._players.items() if earlier else ():
            self._board(number, player.place)

    def __contains__(self, number: int) -> bool:
        return number in self._players

    def add(self, number: int, request: Add) -> None:
        if len(self._players) == MOST_AVATARS:
            raise RefusalError(f"add: there are {MOST_AVATARS} avatars already. Delete one first.")
        self._board(number, self._floors.nearest(request.position_x, request.position_y, request.position_z))

    def move(self, request: Move) -> None:
        player, x, y, z = self._players[request.avatar_id], request.position_x, request.position_y, request.position_z
        if self._row(player.slot)["state"] == DEAD:
            return
        start = player.place
        player.place = self._floors.reached(start, x, y) if z is None else self._floors.nearest(x, y, z)
        if math.dist(start[1:], player.place[1:]) > _JUMP:
            self._put(player)
        moving = math.hypot(request.velocity_x, request.velocity_y) >= _SLOWEST
        player.velocity = (request.velocity_x, request.velocity_y) if moving else (0.0, 0.0)
        if not self._is_gesturing(player):
            _turn(player, *player.velocity)

    def face(self, request: Face) -> None:
        _turn(self._players[request.avatar_id], request.direction_x, request.direction_y)

    def gesture(self, request: Gesture) -> None:
        player = self._players[request.avatar_id]
        if self._row(player.slot)["state"] == DEAD:
            raise RefusalError(f"gesture: avatar {request.avatar_id} is dead.")
        if request.avatar_min_duration > request.avatar_max_duration:
            raise RefusalError("gesture: avatar_min_duration is above avatar_max_duration. Swap them.")
        if request.start_time > self._world.time + _LATEST_START:
            raise RefusalError(f"gesture: start_time is far ahead of the time, {self._world.time:g}. Give 0 for now.")
        if len(player.waiting) == _MOST_GESTURES:
            raise RefusalError(f"gesture: avatar {request.avatar_id} has {_MOST_GESTURES} waiting to start already.")
        player.waiting.append(request)

    def kill(self, number: int) -> None:
        player = self._players[number]
        player.known_dead = True
        strike_down(self._world, self._world.trainees[player.slot].index)

    def delete(self, number: int) -> None:
        self._vacate(self._players.pop(number).slot)

    def drive(self) -> None:
        """Tells the world, before a tick, what each is doing."""
        for player in self._players.values():
            row = self._row(player.slot)
            if row["state"] == MUSTERED:  # which would end a trainee's drill
                row["state"] = WALKING
            if row["state"] == WALKING:
                self._make_gestures(player)
                self._world.send(_pose(player), SENDER)

    def new_deaths(self) -> Iterator[tuple[int, int]]:
        """Each avatar that the world has just killed, and the cause's number from 1."""
        for number, player in self._players.items():
            if not player.known_dead and self._row(player.slot)["state"] == DEAD:
                player.known_dead = True
                doses = self._world.harm.doses[self._world.trainees[player.slot].index]
                yield number, 1 + CAUSES.index(max(CAUSES, key=doses.__getitem__))

    def _make_gestures(self, player: _Player) -> None:
        time = self._world.time
        due = [gesture for gesture in player.waiting if gesture.start_time <= time]
        player.waiting = [gesture for gesture in player.waiting if gesture.start_time > time]
        for gesture in due:
            player.gesture, player.gesture_ends = gesture, time + gesture.duration
            _turn(player, gesture.direction_x, gesture.direction_y)
            self._give(player, gesture, self._floors.reached(player.place, gesture.position_x, gesture.position_y))
        turned = abs(math.remainder(player.heading - player.gesture_heading, math.tau)) >= _TURN
        if player.gesture and turned and self._is_gesturing(player):
            self._give(player, player.gesture, player.place)

    def _give(self, player: _Player, gesture: Gesture, place: Place) -> None:
        player.gesture_heading = player.heading
        order = GiveOrder(
            gesture.gesture_id,
            place,
            player.heading,
            avatar=player.slot,
            radius=gesture.radius,
            near_chance=gesture.probability_close,
            far_chance=gesture.probability_far,
            compliance=gesture.compliance,
            duration=(gesture.avatar_min_duration, gesture.avatar_max_duration),
        )
        self._world.send(order, SENDER)

    def _is_gesturing(self, player: _Player) -> bool:
        return self._world.time < player.gesture_ends

    def _board(self, number: int, place: Place) -> None:
        slot = min(set(range(MOST_AVATARS)) - {player.slot for player in self._players.values()})
        player = self._players[number] = _Player(slot, place)
        trainee = self._world.trainees[slot]
        trainee.body = Body(_pose(player))
        self._world.harm.doses[trainee.index] = 0
        self._row(slot)["state"] = WALKING
        self._put(player)

    def _put(self, player: _Player) -> None:
        row = self._row(player.slot)
        row["space"], row["x"], row["y"], row["z"] = player.place

    def _vacate(self, slot: int) -> None:
        row = self._row(slot)
        row["state"], row["entry_time"] = ABSENT, math.inf
        halt(row)

    def _row(self, slot: int) -> Row:
        return self._world.crowd.rows[self._world.trainees[slot].index]


def strike_down(world: World, index: int) -> None:
    """Kills whoever has this row of the crowd, even at a muster station."""
    row = world.crowd.rows[index]
    row["state"], row["outcome_time"] = DEAD, world.time
    world.harm.doses["struck"][index] = 1.0
    halt(row)


def _pose(player: _Player) -> MoveAvatar:
    return MoveAvatar(player.slot, player.place, player.heading, STANDING_EYE_HEIGHT, player.velocity)


def _turn(player: _Player, x: float, y: float) -> None:
    if x or y:
        player.heading = math.atan2(y, x)
