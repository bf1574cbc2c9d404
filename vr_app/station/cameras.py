"""Where the station's picture is taken from: a trainee's eyes, behind a trainee, or anywhere."""

import math
from enum import StrEnum

import numpy as np
import shapely

from input.sight import open_stretch
from render.scene import Hand, Pose, ShownBody
from sim.avatar import STANDING_EYE_HEIGHT
from sim.feed import Reading
from sim.scenario.model import Scenario
from sim.ship.layout import OUTSIDE
from training.roster import has_boarded
from vr_app.company.seeing import Company, whereabouts

_BOOM, _RISE, _CLEARANCE = 2.6, 0.45, 0.25  # m behind the eyes, above them, and from walls
_SHORTEST = 0.5  # m; any nearer, and the trainee's own head would fill the picture
_DIP = math.radians(-12)
_SWING = 4.0  # per second, at which the following camera comes round
_STEEPEST = math.radians(89)


class Shot(StrEnum):
    EYES = "Eyes"
    FOLLOW = "Follow"
    FLY = "Fly"
    CCTV = "CCTV"
    PLAN = "Plan"  # and no picture


class Cameras:
    def __init__(self, scenario: Scenario, has_trainee: bool) -> None:
        self.shot = Shot.EYES if has_trainee else Shot.FLY
        self._layout = layout = scenario.layout
        left, near, right, far = shapely.total_bounds([space.floor for space in layout.spaces])
        top = max(deck.elevation + deck.height for deck in layout.ship.decks)
        back = 0.36 * max(right - left, 3 * (far - near))
        self.eye = np.array([(left + right) / 2, (near + far) / 2 - 0.7 * back, top + back])
        self.heading, self._pitch = math.pi / 2, -math.atan2(back + 2, 0.7 * back)
        self._behind: float | None = None  # the following camera's heading
        self._company = Company()
        self.hands: tuple[Hand, ...] = ()  # of the trainee through whose eyes the last look was

    def stand_at(self, x: float, y: float, floor: float) -> None:
        self.shot, self.eye, self._pitch = Shot.FLY, np.array([x, y, floor + STANDING_EYE_HEIGHT]), 0.0

    def turn(self, leftwards: float, upwards: float) -> None:
        self.heading += leftwards
        self._pitch = min(max(self._pitch + upwards, -_STEEPEST), _STEEPEST)

    def fly(self, right: float, up: float, ahead: float) -> None:
        self.eye = self.eye + Pose.facing(self.eye, self.heading, self._pitch).axes @ (right, 0, -ahead) + (0, 0, up)

    def look(self, reading: Reading, seconds: float, whom: int = 0) -> tuple[Pose, dict[int, ShownBody]]:
        """The camera, and the trainees whom it sees from outside. `seconds` have passed since the last look."""
        figures, avatars = self._company.figures(reading), reading.latest.avatars
        self.hands = ()
        if self.shot not in (Shot.EYES, Shot.FOLLOW) or not avatars or not has_boarded(avatars[whom]):
            return Pose.facing(self.eye, self.heading, self._pitch), figures
        (space, x, y, z), heading, _ = whereabouts(reading, whom)
        eyes = x, y, z + STANDING_EYE_HEIGHT
        if self.shot == Shot.FOLLOW and space != OUTSIDE:
            behind = heading if self._behind is None else self._behind
            self._behind = behind = behind + math.remainder(heading - behind, math.tau) * min(_SWING * seconds, 1)
            rise = min(_RISE, self._layout.spaces[space].height - STANDING_EYE_HEIGHT - _CLEARANCE)
            boom = np.array([-_BOOM * math.cos(behind), -_BOOM * math.sin(behind), rise])
            share = open_stretch(self._layout, reading.latest, space, eyes, tuple((eyes + boom).tolist()))
            if (length := share * _BOOM - _CLEARANCE) >= _SHORTEST:
                return Pose.facing(eyes + boom * length / _BOOM, behind, _DIP), figures
        if (own := figures.pop(whom, None)) and own.head:
            self.hands = tuple(hand for hand in (own.left, own.right) if hand)
            return own.head, figures
        return Pose.facing(eyes, heading, 0.0), figures
