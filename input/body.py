"""The trainee's body, moved at frame rate against the same walls as the crowd.

In a headset the body stands under the head. The play space is pinned to the ship at that point, so when a wall stops
the body, a head that goes on pushes the play space back, and never sees through the wall. In a teleport the two part:
the view stays behind, with the play space, while the body walks.
"""

import math

import numpy as np
from numpy.typing import NDArray

from input.comfort import Comfort
from input.intent import Control, Intent
from input.leaning import Leaning
from input.tracking import Tracked, turned
from sim.avatar import STANDING_EYE_HEIGHT
from sim.commands import MoveAvatar
from sim.kernel import kernel
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.model import Point
from sim.ship.walls import Place, Walls, walk
from sim.snapshot import Avatar, People, PersonState, Snapshot
from sim.strides import CROUCHING_EYES, full_speed

_SQUEEZE_PACE = 0.3  # share of the speed towards a passenger that is left once they touch
_TOUCHING = 0.42  # m between two bodies' centres
_CROUCH_TIME = 0.25  # s to go down or come up
_DUCKED = 0.75  # share of the tallest that the head has been, below which the trainee is really crouching
_LOWEST_EYES = 0.25
_HEADROOM = 0.15  # m that the eyes stay below the deckhead
_JUMP_SPEED = 2.6  # m/s, which lifts the feet 0.34 m
_GRAVITY = 9.81
_STEEPEST_LOOK = math.radians(85)
_SNAP_PUSH, _SNAP_RELEASE = 0.7, 0.3  # far apart, so that a trembling stick snaps once
_TRACKING_JUMP = 1.0  # m in one frame, which is the runtime recentring and not a step
_DARKEST_PUSH = 0.15  # m of head travel refused by a wall
_FADE_TIME = 0.4  # s for the view to clear again


class Body:
    def __init__(self, layout: Layout, walls: Walls, start: Snapshot, avatar: int = 0) -> None:
        self.layout, self.walls, self._avatar = layout, walls, avatar
        self.comfort = Comfort()
        # A first step loads the compiled code, which no frame should wait for.
        self.place = walk(walls, start.passable, start.avatars[avatar].place, 0.0, 0.0)
        self.left_behind: Place | None = None  # where the view waits while the body walks on
        self.speed = self.walked = 0.0  # m/s, and metres so far
        self.leaning = Leaning()
        self.pitch = 0.0
        self.fade = 0.0  # how dark the view should be, from 0 to 1
        self._facing = start.avatars[avatar].heading  # of the play space's x axis in the ship
        self._head: Tracked | None = None
        self._anchor: Point = (0.0, 0.0)  # the point of the play space at which the body stands
        self._ahead = 0.0  # the heading in the play space that the head had when it was last centred
        self._seat: float | None = None  # m by which a seated trainee is lifted to a standing height
        self._tallest = 0.0
        self._crouch = 0.0  # 0 to 1
        self._lift, self._rise = 0.0, 0.0  # m off the floor, and m/s
        self._snap_ready = True
        self._wish: Point = (0.0, 0.0)
        self._running = False
        self._past(start.people, (0.0, 0.0))  # loads its kernel, which would hold up the first step

    @property
    def heading(self) -> float:
        return math.remainder(self._facing + (self._head.heading if self._head else 0.0), math.tau)

    @property
    def eye_height(self) -> float:
        real = self._real_eyes
        height = real - self._crouch * max(real - CROUCHING_EYES, 0.0) + self._lift
        if self.place.space != OUTSIDE:
            height = min(height, self.layout.spaces[self.place.space].height - _HEADROOM)
        return max(height, _LOWEST_EYES)

    @property
    def eye(self) -> tuple[float, float, float]:
        _, x, y, z = self.left_behind or self.place
        return x, y, z + self.eye_height

    @property
    def course(self) -> float:
        """The way that the body goes, or else the way that it looks."""
        return math.atan2(self._wish[1], self._wish[0]) if self.moving else self.heading

    @property
    def tracked(self) -> bool:
        return self._head is not None

    @property
    def moving(self) -> bool:
        return self._wish != (0.0, 0.0)

    def in_ship(self, pose: Tracked) -> Tracked:
        """Where something in the play space, such as an eye or a hand, is in the ship."""
        turn, height = self.leaning.turn @ turned(self._facing), self._real_eyes - (self._seat or 0.0)
        return Tracked(self.eye + turn @ (pose.position - (*self._anchor, height)), turn @ pose.axes)

    def avatar_in(self, snapshot: Snapshot) -> Avatar:
        return snapshot.avatars[self._avatar]

    def command(self) -> MoveAvatar:
        return MoveAvatar(
            self._avatar, self.place, self.heading, self.eye_height, self._wish, self._running, self._lift > 0
        )

    def follow(self, head: Tracked, snapshot: Snapshot, seconds: float) -> None:
        """Keeps the body under a tracked head."""
        x, y, _ = head.position.tolist()
        if self._head is None:
            self._facing -= head.heading
            self._anchor, self._ahead = (x, y), head.heading
        self._head = head
        if self.comfort.seated != (self._seat is not None):
            self.measure()
        self._tallest = max(self._tallest, self._real_eyes)
        self.fade = max(self.fade - seconds / _FADE_TIME, 0.0)
        if self.place.space == OUTSIDE:
            return
        dx, dy = _rotated((x - self._anchor[0], y - self._anchor[1]), self._facing)
        self._anchor = x, y
        if 0 < math.hypot(dx, dy) < _TRACKING_JUMP:
            before = self.left_behind or self.place
            after = walk(self.walls, snapshot.passable, before, dx, dy)
            refused = math.hypot(before.x + dx - after.x, before.y + dy - after.y)
            self.fade = min(self.fade + refused / _DARKEST_PUSH, 1.0)
            if self.left_behind:
                self.left_behind = after
            else:
                self.place = after

    def face(self, heading: float) -> None:
        self._facing += heading - self.heading

    def recentre(self) -> None:
        """What lay ahead when the head was last centred does so again, and the head's height is taken afresh."""
        self.pitch = 0.0
        if self._head is not None:
            self._facing -= self._head.heading - self._ahead
            self._ahead, self.fade = self._head.heading, 1.0
            self.measure()

    def measure(self) -> None:
        """Takes the head's present height for that of a trainee who stands, or sits, upright."""
        seated = self.comfort.seated
        self._seat = STANDING_EYE_HEIGHT - float(self._head.position[2]) if self._head and seated else None
        self._tallest = self._real_eyes

    def rejoin(self) -> None:
        """Brings a view that was left behind to the body, in a blink."""
        if self.left_behind:
            self.left_behind, self.fade = None, 1.0

    def move(self, intent: Intent, snapshot: Snapshot, seconds: float) -> None:
        avatar = self.avatar_in(snapshot)
        self._turn(intent)
        self._bend_and_jump(intent, avatar, seconds)
        going = bool(intent.forward or intent.left)
        self._running = going and Control.RUN in intent.controls and avatar.can_run and not self.crouched
        speed = self.full_speed(avatar)
        self._wish = _rotated((intent.forward * speed, intent.left * speed), self.heading)
        velocity = self._wish[0] + avatar.drift[0], self._wish[1] + avatar.drift[1]
        self.speed = 0.0
        if velocity == (0.0, 0.0):
            return
        vx, vy = self._past(snapshot.people, velocity)
        reached = walk(self.walls, snapshot.passable, self.place, vx * seconds, vy * seconds)
        if avatar.can_climb or reached.z <= self.place.z + 1e-9:
            if going and seconds:
                stride = math.dist(reached[1:3], self.place[1:3])
                self.speed, self.walked = stride / seconds, self.walked + stride
            self.place = reached

    def full_speed(self, avatar: Avatar) -> float:
        """In m/s, at the present gait."""
        return full_speed(self.layout, self.place, avatar, crouched=self.crouched, running=self._running)

    @property
    def crouched(self) -> bool:
        return self._crouch > 0.5 or self._real_eyes < _DUCKED * self._tallest

    @property
    def _real_eyes(self) -> float:
        return float(self._head.position[2]) + (self._seat or 0.0) if self._head else STANDING_EYE_HEIGHT

    def _turn(self, intent: Intent) -> None:
        self._facing += intent.turn
        self.pitch = min(max(self.pitch + intent.tilt, -_STEEPEST_LOOK), _STEEPEST_LOOK)
        if abs(intent.snap) < _SNAP_RELEASE:
            self._snap_ready = True
        elif abs(intent.snap) > _SNAP_PUSH and self._snap_ready:
            self._facing += math.copysign(math.radians(self.comfort.snap_deg), intent.snap)
            self._snap_ready = False

    def _bend_and_jump(self, intent: Intent, avatar: Avatar, seconds: float) -> None:
        bend = seconds / _CROUCH_TIME if Control.CROUCH in intent.controls else -seconds / _CROUCH_TIME
        self._crouch = min(max(self._crouch + bend, 0.0), 1.0)
        if Control.JUMP in intent.controls and avatar.can_run and self._lift == 0:
            self._rise = _JUMP_SPEED
        self._lift = max(self._lift + (self._rise - _GRAVITY * seconds / 2) * seconds, 0.0)
        self._rise = self._rise - _GRAVITY * seconds if self._lift > 0 else 0.0

    def _past(self, people: People, velocity: Point) -> Point:
        """The velocity that is left after shouldering the nearest passenger, who slows the body but never traps it."""
        space, *at = self.place
        x, y = _way_to_nearest(people.position, people.space, people.state, int(space), *map(float, at))
        lost = max(velocity[0] * x + velocity[1] * y, 0.0) * (1 - _SQUEEZE_PACE)
        return velocity[0] - lost * x, velocity[1] - lost * y


def _rotated(vector: Point, angle: float) -> Point:
    cos, sin = math.cos(angle), math.sin(angle)
    return vector[0] * cos - vector[1] * sin, vector[0] * sin + vector[1] * cos


@kernel
def _way_to_nearest(
    positions: NDArray[np.float64],
    spaces: NDArray[np.int32],
    states: NDArray[np.uint8],
    space: int,
    x: float,
    y: float,
    z: float,
) -> Point:
    """Of unit length, to the nearest upright passenger within touch, or zero if there is none."""
    way, least = (0.0, 0.0), _TOUCHING
    for index in range(len(positions)):
        if spaces[index] == space and PersonState.WAITING.value <= states[index] <= PersonState.MUSTERED.value:
            dx, dy, dz = positions[index, 0] - x, positions[index, 1] - y, positions[index, 2] - z
            distance = math.sqrt(dx * dx + dy * dy + dz * dz)
            if 1e-5 < distance < least:
                way, least = (dx / distance, dy / distance), distance
    return way
