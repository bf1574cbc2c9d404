"""The arm signals that go with the orders of a trainee whose hands are not tracked, and the hand with a weapon."""

import math
from typing import NamedTuple

import numpy as np

from input.body import Body
from input.gestures import Grips
from input.tracking import turned
from input.weapon import Weapon
from render.scene import Hand, Pose
from render.sidearm import AIM_TO_GRIP
from render.skeleton import TO_GRIP, aim
from sim.team.touch import TAP

SECONDS = 1.6  # that a signal lasts
ARMED_CURL = 1.0  # no other hand is a whole fist, so this tells the team of a drawn weapon

_Vector = tuple[float, float, float]
_AHEAD, _LEFT, _RIGHT, _UP, _DOWN = (1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)
_HANGING = np.array([0.05, -0.25, -0.82])
_AT_THE_READY = np.array([0.15, -0.2, -0.48])  # m to the right of, above and behind the eyes
_LIFTING = 0.25  # s to raise the arm, and to drop it
_SHOULDER = np.array([0.0, -0.18, 0.0])
_AT_REST = aim(_DOWN, _LEFT).T  # the right hand's fingers and palm


class _Signal(NamedTuple):
    """Of the right hand, in metres ahead of the eyes, to their left and above them."""

    start: _Vector
    end: _Vector
    strokes: int  # from one to the other, or back
    fingers: _Vector
    palm: _Vector
    both: bool = False  # the left hand mirrors it
    pointing: bool = False


SIGNALS = {
    "stop": _Signal((0.4, -0.2, -0.08), (0.5, -0.2, -0.05), 1, (0.2, 0, 1), _AHEAD),
    "go-on": _Signal((0.42, -0.38, -0.3), (0.42, 0.02, -0.3), 4, (1, 0, 0.4), _LEFT),
    "evacuate": _Signal((0.12, -0.38, 0.25), (0.12, -0.12, 0.32), 4, _UP, _AHEAD),
    "get-down": _Signal((0.45, -0.22, -0.25), (0.42, -0.22, -0.6), 3, _AHEAD, _DOWN, both=True),
    "get-up": _Signal((0.4, -0.22, -0.6), (0.42, -0.22, -0.22), 3, _AHEAD, _UP, both=True),
    "make-way": _Signal((0.48, -0.08, -0.35), (0.3, -0.6, -0.35), 3, (1, -0.3, 0.2), _RIGHT, both=True),
    "follow-me": _Signal((0.52, -0.22, -0.2), (0.24, -0.22, -0.05), 3, (0.6, 0, 1), (-1, 0, 0.6)),
    "go-that-way": _Signal((0.5, -0.18, -0.26), (0.58, -0.18, -0.24), 1, _AHEAD, _LEFT, pointing=True),
    TAP: _Signal((0.56, -0.18, -0.17), (0.56, -0.18, -0.24), 4, _AHEAD, _DOWN),
}


def signalling(name: str, age: float, eye: _Vector, heading: float, way: float) -> tuple[Hand | None, Hand | None]:
    """The left and the right hand, `age` seconds into the signal. `way` is where "go-that-way" points."""
    signal, turn = SIGNALS[name], math.remainder(way - heading, math.tau)
    along = (1 - math.cos(math.pi * signal.strokes * age / SECONDS)) / 2
    raised = min(age, SECONDS - age, _LIFTING) / _LIFTING
    point = np.add(signal.start, along * np.subtract(signal.end, signal.start))

    def hand(left: bool) -> Hand:
        mirror, swing = np.diag([1, -1 if left else 1, 1]), turned(-turn if left else turn)
        place = _HANGING + raised * (_SHOULDER + swing @ (point - _SHOULDER) - _HANGING)
        axes = turned(heading) @ mirror @ swing @ aim(signal.fingers, signal.palm) @ _AT_REST @ mirror @ TO_GRIP.T
        return Hand(Pose(eye + turned(heading) @ mirror @ place, axes), left, float(signal.pointing), signal.pointing)

    leftwards = turn > 0.1
    return hand(True) if signal.both or leftwards else None, None if leftwards else hand(False)


def armed_hand(body: Body, weapon: Weapon, grips: Grips) -> Hand | None:
    """The main hand, while the weapon is drawn. It is turned so that the barrel lies along the aim."""
    if not weapon.drawn:
        return None
    left, (muzzle, direction) = body.comfort.hand == "left", weapon.line
    if weapon.aim and (grip := grips[0 if left else 1]):
        position, axes = body.in_ship(grip).position, body.in_ship(weapon.aim).axes
    else:
        axes = Pose.looking(muzzle, np.add(muzzle, direction)).axes
        position = muzzle + axes @ (_AT_THE_READY * (-1 if left else 1, 1, 1))
    return Hand(Pose(position, axes @ AIM_TO_GRIP), left, ARMED_CURL, armed=True)
