"""Checks the poses of a team drill, which come from other people's computers.

A body earns metres as time passes and spends them as it moves, so poses that a stall has held back may come all at
once. A teleport needs no allowance, since the body walks it. A body moves only to where a walk against the ship's walls
ends, so no place that a guest has named ever reaches a kernel.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from sim.avatar import Trainee
from sim.clock import STEP, tick_at
from sim.commands import Command, Limb, MoveAvatar, ShowLimbs
from sim.crowd.motion import Scene
from sim.interventions import CAUGHT_UP, Interventions
from sim.kernel import Rows, record
from sim.ship.layout import OUTSIDE
from sim.snapshot import PersonState
from sim.strides import RUN_SPEED
from sim.team.numbers import avatars_in
from sim.team.paths import find_walk

FASTEST = 1.5 * RUN_SPEED  # m/s; the rest is for real steps in the play space, and for a sloping deck

_MOST_SAVED = 2.5 * FASTEST  # m, for a stall of 2 s and the delay around it
_REMINDER_TICKS = tick_at(3.0)  # after which a side that still has not caught up is told again
_LARGEST = 1e6  # of any figure in a pose
_LONGEST_LIMB = 4.0  # m from the feet
_EYE_HEIGHTS = 0.1, 3.0
_ACCOUNT = record(metres="f8", placings="i4", placed_at="i4")


def is_sound(command: Command, avatars: int, spaces: int) -> bool:
    """Whether its avatar exists, and its figures could be a body's at all. Any other would spoil a recording."""
    if not all(0 <= avatar < avatars for avatar in avatars_in(command).values()):
        return False
    if isinstance(command, ShowLimbs):
        return all(_is_sound_limb(limb) for limb in (command.head, command.left, command.right) if limb)
    if not isinstance(command, MoveAvatar):
        return True
    space, *point = command.place
    figures = (*point, command.heading, command.eye_height, *command.wish)
    return (space == OUTSIDE or 0 <= space < spaces) and all(abs(figure) < _LARGEST for figure in figures)


def _is_sound_limb(limb: Limb) -> bool:
    return math.hypot(*limb.offset) <= _LONGEST_LIMB and abs(math.hypot(*limb.turn) - 1) < 0.1 and 0 <= limb.curl <= 1


class Umpire:
    def __init__(self, scene: Scene, trainees: Sequence[Trainee], interventions: Interventions) -> None:
        self._scene, self._trainees, self._interventions = scene, trainees, interventions
        self._accounts = np.zeros(len(trainees), _ACCOUNT)
        self._accounts["metres"] = _MOST_SAVED

    def changing_arrays(self) -> tuple[Rows, ...]:
        return (self._accounts,)

    def step(self) -> None:
        self._accounts["metres"] = np.minimum(self._accounts["metres"] + FASTEST * STEP, _MOST_SAVED)

    def judge(self, pose: MoveAvatar, tick: int) -> None:
        """Follows the pose, or puts the body back. Poses that were on their way by then are passed over."""
        trainee, account = self._trainees[pose.avatar], self._accounts[pose.avatar]
        here, doors = trainee.body.pose.place, self._scene.doors
        if trainee.state != PersonState.WALKING or here.space == OUTSIDE:
            return
        placing = self._interventions.placings[pose.avatar]
        if placing["count"] != account["placings"]:
            account["placings"], account["placed_at"] = placing["count"], tick
        overdue = tick >= account["placed_at"] + _REMINDER_TICKS
        longest = CAUGHT_UP if placing["awaited"] else float(account["metres"])
        found = (here, 0.0) if pose.place == here else None
        # A closed door counts as open, since the guest saw it a moment ago, and it opens for whoever comes.
        if found := found or find_walk(self._scene.walls, ~doors.barred, here, pose.place, longest):
            placing["awaited"], account["metres"] = False, max(account["metres"] - found[1], 0.0)
            eye_height = min(max(pose.eye_height, _EYE_HEIGHTS[0]), _EYE_HEIGHTS[1])
            trainee.ask(replace(pose, place=found[0], eye_height=eye_height))
        elif overdue or not placing["awaited"]:
            account["metres"] = min(account["metres"], CAUGHT_UP)
            self._interventions.put(pose.avatar, here)
