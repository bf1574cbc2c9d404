"""The scripted trainees in a security incident. They know no tactics."""

import math
from typing import NamedTuple

import numpy as np

from sim.demeanour import Stance
from sim.scenario.security import RED
from sim.security.hits import BODY_RADIUS
from sim.security.sides import is_detained
from sim.ship.layout import OUTSIDE
from sim.ship.walls import Place
from sim.snapshot import PersonState
from training.bots import first_aid, rooms
from training.bots.actor import Actor, Script

_CHEST = 1.2  # m
_CLEAR_OF_THE_LINE = 0.9  # m that anyone else must be
_SURE_DISTANCE = 9.0  # m
_ARMS_LENGTH = 1.2  # m
_LEG = 0.8  # s of walking between two looks
_LONGEST_PURSUIT = 150.0  # s
_WILD_SHOTS = 6


class _Red(NamedTuple):
    place: Place
    standing: bool
    is_bot: bool  # a player is never fired at


def contain(actor: Actor) -> Script[bool]:
    """Goes to each red's room, of which the bridge tells it. Then it gets people moving, and triages."""
    end, held = actor.time + _LONGEST_PURSUIT, set[int]()
    while actor.time < end and (reds := {row: red for row, red in _reds(actor).items() if row not in held}):
        row = min(reds, key=lambda row: math.dist(reds[row].place[1:], actor.lookout.me.place[1:]))
        if (yield from _close_in(actor, row, reds[row])):
            held.add(row)
    complete = actor.time < end
    yield from actor.face(*rooms.middle_of(actor, actor.lookout.me.place.space))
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
    yield from rooms.go_to_post(actor)
    yield from actor.wait(math.inf)
    return True


def _close_in(actor: Actor, row: int, red: _Red) -> Script[bool]:
    """By one short leg. Says whether that red is a bot that is now detained, by anyone."""
    lookout, (space, x, y, z) = actor.lookout, red.place
    if offer := actor.offer("detain"):  # a guest numbers the avatars otherwise, so the offer names the row
        return bool((yield from actor.perform("detain", offer.subject))) and red.is_bot and offer.subject == row
    if lookout.me.place.space == space:
        if not red.standing and lookout.distance_to(x, y) <= _ARMS_LENGTH:
            return True
        if red.standing and red.is_bot and lookout.has_heard_shots and _line_is_clear(actor, row, x, y):
            yield from actor.shoot((x, y, z + _CHEST))
    looks_at = actor.time + _LEG
    yield from actor.go(space, (x, y), _ARMS_LENGTH, lambda: actor.time >= looks_at and lookout.me.place.space == space)
    yield None
    return False


def _reds(actor: Actor) -> dict[int, _Red]:
    """By row of the crowd, in which the avatars follow the people."""
    snapshot = actor.lookout.snapshot
    people, found = snapshot.people, {}
    for row in actor.lookout.red_rows:
        if people.state[row] in (PersonState.WAITING, PersonState.WALKING):
            place = Place(int(people.space[row]), *people.position[row].tolist())
            found[row] = _Red(place, people.stance[row] != Stance.LYING, is_bot=True)
    for row, avatar in enumerate(snapshot.avatars, len(people.state)):
        if avatar.team == RED and avatar.state == PersonState.WALKING and not (avatar.away or is_detained(avatar)):
            found[row] = _Red(avatar.place, standing=True, is_bot=False)
    return {row: red for row, red in found.items() if red.place.space != OUTSIDE}


def _line_is_clear(actor: Actor, target: int, x: float, y: float) -> bool:
    """Of everyone else, both before the target and behind it."""
    people, me = actor.lookout.snapshot.people, actor.lookout.me.place
    if not BODY_RADIUS < (distance := actor.lookout.distance_to(x, y)) <= _SURE_DISTANCE:
        return False
    others = (np.abs(people.position[:, 2] - me.z) < _CHEST) & (people.stance <= Stance.SITTING)
    others[target] = False
    (dx, dy), ux, uy = (people.position[others, :2] - (me.x, me.y)).T, (x - me.x) / distance, (y - me.y) / distance
    return not ((dx * ux + dy * uy > 0) & (np.abs(dy * ux - dx * uy) < _CLEAR_OF_THE_LINE)).any()
