"""The trainees as figures, moving smoothly between snapshots."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from render.scene import Hand, Pose, ShownBody
from sim.clock import STEP
from sim.commands import Limb
from sim.feed import Reading
from sim.security.sides import is_detained
from sim.ship.walls import Place
from sim.snapshot import Avatar, PersonState
from vr_app.company.signals import ARMED_CURL
from vr_app.company.turns import axes_of, turn_between

_LEAP = 1.0  # m in a tick, which is a placing and no walk
_EASING = 0.08  # s, the time constant that smooths limbs, which come ten times a second
_PACE_EASING = 0.15  # likewise for speed, as a network delivers poses unevenly
_LONGEST_GAP = 0.5  # s between frames, beyond which nothing is carried over
_NECK = math.radians(55)  # that the head turns before the body follows
_ON_THE_MOVE = 0.3  # m/s
_CRAWLING_EYES = 1.05  # m
_UNSEEN = PersonState.ABSENT, PersonState.EXITED


def look_of(avatar: Avatar) -> int:
    """By name, as each guest numbers the avatars differently."""
    return zlib.crc32(avatar.name.encode(errors="replace"))


@dataclass
class _Memory:
    torso: float  # its heading
    speed: float
    limbs: tuple[Limb | None, ...]
    walked: float = 0.0


class Company:
    def __init__(self, without: int | None = None) -> None:
        """`without` is the viewer's own avatar."""
        self._without, self._time = without, -math.inf
        self._memories: dict[int, _Memory] = {}

    def figures(self, reading: Reading) -> dict[int, ShownBody]:
        """Of those who are aboard, by their avatars' numbers. Call it for each picture."""
        elapsed, self._time = reading.time - self._time, reading.time
        known, self._memories = self._memories if 0 <= elapsed <= _LONGEST_GAP else {}, {}
        return {
            number: self._figure(reading, number, known.get(number), elapsed)
            for number, avatar in enumerate(reading.latest.avatars)
            if number != self._without and avatar.state not in _UNSEEN
        }

    def _figure(self, reading: Reading, number: int, memory: _Memory | None, elapsed: float) -> ShownBody:
        now = reading.latest.avatars[number]
        place, heading, (vx, vy) = whereabouts(reading, number)
        fallen, speed = now.state == PersonState.DEAD, math.hypot(vx, vy)
        limbs = (None, None, None) if fallen or is_detained(now) else (now.head, now.left, now.right)
        if memory is None:
            memory = _Memory(heading, speed, limbs)
        else:
            _follow(memory, limbs, heading, (vx, vy), elapsed)
        self._memories[number] = memory
        head, left, right = memory.limbs
        return ShownBody(
            place,
            memory.torso if head else heading,
            memory.speed,
            memory.walked,
            crawling=head is not None and head.offset[2] < _CRAWLING_EYES,
            person_type=now.person_type,
            look=look_of(now),
            fallen=fallen,
            head=_pose(head, place) if head else None,
            left=Hand(_pose(left, place), True, left.curl, left.pointing, armed=is_armed(now, now.left))
            if left
            else None,
            right=Hand(_pose(right, place), False, right.curl, right.pointing, armed=is_armed(now, now.right))
            if right
            else None,
        )


def whereabouts(reading: Reading, number: int) -> tuple[Place, float, tuple[float, float]]:
    """An avatar's place, heading and velocity at the reading's moment."""
    before, now = reading.previous.avatars[number], reading.latest.avatars[number]
    span, back = max(reading.latest.time - reading.previous.time, STEP), 1 - reading.blend
    dx, dy, dz = (end - start for start, end in zip(before.place[1:], now.place[1:], strict=True))
    if before.placings != now.placings or before.state in _UNSEEN or math.hypot(dx, dy, dz) > _LEAP * span / STEP:
        return now.place, now.heading, (0.0, 0.0)
    space, x, y, z = now.place
    heading = now.heading - math.remainder(now.heading - before.heading, math.tau) * back
    return Place(space, x - back * dx, y - back * dy, z - back * dz), heading, (dx / span, dy / span)


def _follow(
    memory: _Memory, limbs: tuple[Limb | None, ...], heading: float, velocity: tuple[float, float], elapsed: float
) -> None:
    speed, pull = math.hypot(*velocity), -math.expm1(-elapsed / _PACE_EASING)
    memory.speed += pull * (speed - memory.speed)
    memory.walked += speed * elapsed
    twist = math.remainder(memory.torso - heading, math.tau)
    if speed > _ON_THE_MOVE:  # the body lies along its course, forwards or backwards
        twist += pull * (math.remainder(math.atan2(velocity[1], velocity[0]) - heading, math.pi) - twist)
    memory.torso = heading + min(max(twist, -_NECK), _NECK)
    memory.limbs = tuple(_eased(memory.limbs, limbs, -math.expm1(-elapsed / _EASING)))


def _eased(shown: tuple[Limb | None, ...], latest: tuple[Limb | None, ...], share: float) -> Iterator[Limb | None]:
    for old, new in zip(shown, latest, strict=True):
        if old is None or new is None:
            yield new
            continue
        x, y, z = (start + share * (end - start) for start, end in zip(old.offset, new.offset, strict=True))
        curl = old.curl + share * (new.curl - old.curl)
        yield Limb((x, y, z), turn_between(old.turn, new.turn, share), curl, new.pointing)


def is_armed(avatar: Avatar, hand: Limb | None) -> bool:
    in_play = bool(avatar.team) and avatar.state == PersonState.WALKING and not avatar.away
    return in_play and hand is not None and hand.curl >= ARMED_CURL and not hand.pointing


def _pose(limb: Limb, place: Place) -> Pose:
    return Pose(np.add(place[1:], limb.offset), axes_of(limb.turn))
