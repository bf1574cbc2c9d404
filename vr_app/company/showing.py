"""What a trainee tells the team of their own head and hands."""

import math

import numpy as np

from input.body import Body
from input.gestures import Grips
from input.tracking import Tracked
from render.scene import Hand, Pose
from sim.commands import Limb, ShowLimbs
from vr_app.company.signals import SECONDS, SIGNALS, signalling
from vr_app.company.turns import turn_of

_INTERVAL = 0.1  # s
_REMINDER = 1.0  # s after which what has not changed is sent again, as a dropped link may have lost it
_FLAT, _AT_EASE, _POINTING = 0.05, 0.3, 0.9  # curls


class Showing:
    def __init__(self, body: Body) -> None:
        self._body = body
        self._sent: ShowLimbs | None = None
        self._since = math.inf
        self._signal, self._signal_age = "", math.inf
        self._way: float | None = None

    def signal(self, name: str, way: float | None = None) -> None:
        """Makes the arm signal of an order or a task, if it has one and the hands are not tracked."""
        if name in SIGNALS:
            self._signal, self._signal_age, self._way = name, 0.0, way

    def command(
        self, head: Tracked | None, grips: Grips, seconds: float, gesture: str | None, armed: Hand | None = None
    ) -> ShowLimbs | None:
        """Call every frame, with the order that the tracked hands are making and the hand with a weapon, if any."""
        self._since += seconds
        self._signal_age += seconds
        if self._since < _INTERVAL - seconds / 2:
            return None
        body = self._body
        eyes = Pose(*body.in_ship(head)) if head else Pose.facing(body.eye, body.heading, body.pitch)
        hands = list(self._hands(grips, gesture))
        if armed:
            hands[0 if armed.left else 1] = armed
        left, right = (self._limb(hand.grip, hand.curl, hand.pointing) if hand else None for hand in hands)
        limbs = ShowLimbs(0, self._limb(eyes), left, right)
        if limbs == self._sent and self._since < _REMINDER:
            return None
        self._sent, self._since = limbs, 0.0
        return limbs

    def _hands(self, grips: Grips, gesture: str | None) -> tuple[Hand | None, ...]:
        body = self._body
        if not any(grip is not None for grip in grips):
            if self._signal_age >= SECONDS:
                return None, None
            way = body.heading if self._way is None else self._way
            return signalling(self._signal, self._signal_age, body.eye, body.heading, way)
        pointing = gesture == "go-that-way"
        curl = _POINTING if pointing else _FLAT if gesture else _AT_EASE
        return tuple(
            None if grip is None else Hand(Pose(*body.in_ship(grip)), side == 0, curl, pointing)
            for side, grip in enumerate(grips)
        )

    def _limb(self, pose: Pose, curl: float = 0.0, pointing: bool = False) -> Limb:
        """In a teleport the view stays behind, and the limbs go with the body all the same."""
        x, y, z = np.round(pose.position - (self._body.left_behind or self._body.place)[1:], 3).tolist()
        i, j, k, w = (round(part, 4) for part in turn_of(pose.axes))
        return Limb((x, y, z), (i, j, k, w), curl, pointing)
