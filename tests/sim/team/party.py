"""The ward of `tests.sim.crewing.ward` with a searcher's post and a muster leader's, and a team that walks in it."""

import math

from sim.clock import STEP
from sim.commands import Board, MoveAvatar, Perform
from sim.ship.walls import Place
from sim.snapshot import Deed
from sim.world import World
from tests.sim.crewing import ward

SEARCH, MUSTER = 0, 1
POSTS = [
    {"name": "search", "role": "cabin-searcher", "position": [6, 5]},
    {"name": "muster", "role": "muster-leader", "position": ward.STATION},
]


def team_world(folder, places=4, **keys):
    keys = {"posts": POSTS, "trainee": {"position": [12, 5]}, "group": [ward.person(15, 2)], **keys}
    return World(ward.scenario(folder, **keys), avatars=places, team=True)


def tell(world, *commands):
    for command in commands:
        world.send(command, "guest")
    world.step()


def board(world, avatar, post=None, name=None):
    """And answers with a first pose, as a guest does."""
    tell(world, Board(avatar, name or f"Guest {avatar}", post))
    here = body(world, avatar)
    tell(world, MoveAvatar(avatar, here.place, here.heading, 1.65))


def body(world, avatar):
    return world.snapshot().avatars[avatar]


def pose(world, avatar, x, y, heading=0.0):
    return MoveAvatar(avatar, Place(world.scenario.layout.room_at(0, x, y), x, y, 0.0), heading, 1.65)


def way(start, *points, speed=3.0):
    """A point for each tick."""
    for end in points:
        steps = max(math.ceil(math.dist(start, end) / (speed * STEP)), 1)
        for step in range(1, steps + 1):
            yield tuple(a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
        start = end


def go(world, avatar, *points, heading=0.0):
    for x, y in way(body(world, avatar).place[1:3], *points):
        tell(world, pose(world, avatar, x, y, heading))


def events(world, kind):
    return [event for event in world.take_events() if isinstance(event, kind)]


def do(world, avatar, task, subject=None, answer=None):
    tell(world, Perform(avatar, task, subject, answer))
    return [deed for deed in events(world, Deed) if deed.avatar == avatar][-1]
