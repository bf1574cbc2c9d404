"""The scripted trainees in a security incident. They know a red mark when they see one, and no tactics."""

import math
from typing import NamedTuple

import numpy as np

from sim.demeanour import Stance
from sim.scenario.security import RED
from sim.security.hits import BODY_RADIUS
from sim.ship.walls import Place
from sim.snapshot import PersonState
from training.bots import first_aid, rooms
from training.bots.actor import Actor, Script

_CHEST = 1.2  # m
_CLEAR_OF_THE_LINE = 0.9  # m that anyone else must be
_SURE_DISTANCE = 9.0  # m
_ARMS_LENGTH = 1.2  # m
_LEG = 0.8  # s of walking between two looks
_LONGEST_PURSUIT = 90.0  # s
_WILD_SHOTS = 6


class _Red(NamedTuple):
    place: Place
    standing: bool


def contain(actor: Actor) -> Script[bool]:
    """Detains every red in the post's rooms, gets people moving, and triages."""
    complete = True
    for room in rooms.nearest_first(actor, actor.card.rooms or (actor.lookout.me.place.space,)):
        complete &= bool((yield from rooms.enter(actor, room))) and (yield from _detain_all(actor))
        yield from actor.face(*rooms.middle_of(actor, room))
        yield from actor.order("evacuate")
    return (yield from first_aid.attend(actor)) and complete if actor.carries("triage-tag") else complete


def shoot_wildly(actor: Actor) -> Script[None]:
    """At whoever is nearest, and it detains nobody."""
    for room in rooms.nearest_first(actor, actor.card.rooms):
        yield from actor.go(room, rooms.middle_of(actor, room), within=math.inf)
        for _ in range(_WILD_SHOTS):
            people = actor.lookout.snapshot.people
            alive = [each for each in actor.lookout.people_in_sight() if people.state[each] <= PersonState.WALKING]
            for person in alive[:1]:
                x, y, z = people.position[person].tolist()
                yield from actor.shoot((x, y, z + (_CHEST if people.stance[person] == Stance.STANDING else 0.25)))


def attack(actor: Actor) -> Script[bool]:
    """As the red bot does, but it fires at nobody."""
    for room in actor.card.rooms:
        if (yield from actor.go(room, rooms.middle_of(actor, room), _ARMS_LENGTH)):
            for offer in [offer for task in ("start-fire", "set-off-charge") if (offer := actor.offer(task))][:1]:
                yield from actor.perform(offer.task)
    return True


def _detain_all(actor: Actor) -> Script[bool]:
    end, held = actor.time + _LONGEST_PURSUIT, set()
    while actor.time < end and (reds := {row: red for row, red in _reds_in_sight(actor).items() if row not in held}):
        if (offer := actor.offer("detain")) and (yield from actor.perform("detain", offer.subject)):
            held.add(offer.subject)
            continue
        row, ((space, x, y, z), standing) = next(iter(reds.items()))
        if standing and actor.lookout.has_heard_shots and _line_is_clear(actor, row, x, y):
            yield from actor.shoot((x, y, z + _CHEST))
        looks_at = actor.time + _LEG
        yield from actor.go(space, (x, y), _ARMS_LENGTH, lambda: actor.time >= looks_at)  # noqa: B023 (used at once)
        yield None
    return actor.time < end


def _reds_in_sight(actor: Actor) -> dict[int, _Red]:
    """By row of the crowd, in which the avatars follow the people."""
    snapshot, here = actor.lookout.snapshot, actor.lookout.me.place.space
    people, found = snapshot.people, {}
    for row in actor.lookout.people_in_sight():
        if row in actor.lookout.red_rows and people.state[row] <= PersonState.WALKING:
            found[row] = _Red(Place(here, *people.position[row].tolist()), people.stance[row] == Stance.STANDING)
    for row, avatar in enumerate(snapshot.avatars, len(people.state)):
        if avatar.team == RED and avatar.place.space == here and avatar.state == PersonState.WALKING and avatar.pace:
            found[row] = _Red(avatar.place, standing=False)  # so that it never fires at a player
    return found


def _line_is_clear(actor: Actor, target: int, x: float, y: float) -> bool:
    """Of everyone else, both before the target and behind it."""
    people, me = actor.lookout.snapshot.people, actor.lookout.me.place
    if not BODY_RADIUS < (distance := actor.lookout.distance_to(x, y)) <= _SURE_DISTANCE:
        return False
    others = (np.abs(people.position[:, 2] - me.z) < _CHEST) & (people.stance <= Stance.SITTING)
    others[target] = False
    (dx, dy), ux, uy = (people.position[others, :2] - (me.x, me.y)).T, (x - me.x) / distance, (y - me.y) / distance
    return not ((dx * ux + dy * uy > 0) & (np.abs(dy * ux - dx * uy) < _CLEAR_OF_THE_LINE)).any()
