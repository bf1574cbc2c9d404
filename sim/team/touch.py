"""A hand on the shoulder: a tracked hand that comes to rest there, or a tap that is asked for at a desk."""

import math
from collections.abc import Iterator, Mapping

from sim.commands import MoveAvatar, ShowLimbs

TAP = "tap-shoulder"  # as a task, which every role may perform in a team drill

_BELOW_THE_EYES, _HALF_WIDTH = 0.22, 0.19  # m, of the shoulders
_ON, _OFF = 0.18, 0.3  # m from a shoulder; far apart, so that a trembling hand touches once
_ARMS_LENGTH = 1.2  # m between centres, for a tap
_LONGEST_REACH = 2.0  # m between centres, beyond which no hand is looked at
_AHEAD = math.radians(60)
_SAME_FLOOR = 1.0  # m

Bodies = Mapping[int, MoveAvatar]  # by avatar


def hands_on(limbs: ShowLimbs, bodies: Bodies, held: frozenset[int]) -> dict[int, float]:
    """Whose shoulders these hands are on, and the bearing from each to the hand. `held` are those of last time."""
    _, x, y, z = bodies[limbs.avatar].place
    hands = [(x + dx, y + dy, z + dz) for hand in (limbs.left, limbs.right) if hand for dx, dy, dz in [hand.offset]]
    return {
        other: math.atan2(hand[1] - body.place.y, hand[0] - body.place.x)
        for other, body in _beside(limbs.avatar, bodies, _LONGEST_REACH)
        for hand in hands
        if any(math.dist(hand, shoulder) < (_OFF if other in held else _ON) for shoulder in _shoulders(body))
    }


def within_a_tap(avatar: int, bodies: Bodies) -> tuple[int, float] | None:
    """The nearest who stands ahead, and the bearing from them to whoever taps."""
    own = bodies[avatar]
    ahead = [
        (math.dist(own.place[1:], body.place[1:]), other, math.remainder(towards + math.pi, math.tau))
        for other, body in _beside(avatar, bodies, _ARMS_LENGTH)
        for towards in [math.atan2(body.place.y - own.place.y, body.place.x - own.place.x)]
        if abs(math.remainder(towards - own.heading, math.tau)) <= _AHEAD
    ]
    return min(ahead)[1:] if ahead else None


def _beside(avatar: int, bodies: Bodies, reach: float) -> Iterator[tuple[int, MoveAvatar]]:
    """In the same space, so that nobody is touched through a wall."""
    space, x, y, z = bodies[avatar].place
    for other, body in bodies.items():
        near = body.place.space == space and math.hypot(body.place.x - x, body.place.y - y) <= reach
        if other != avatar and near and abs(body.place.z - z) < _SAME_FLOOR:
            yield other, body


def _shoulders(body: MoveAvatar) -> list[tuple[float, float, float]]:
    _, x, y, z = body.place
    left_x, left_y = -math.sin(body.heading) * _HALF_WIDTH, math.cos(body.heading) * _HALF_WIDTH
    return [(x + side * left_x, y + side * left_y, z + body.eye_height - _BELOW_THE_EYES) for side in (1, -1)]
