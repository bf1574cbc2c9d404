"""What a trainee sees besides the ship and its people: team mates, marks, their own figure and what they hold."""

import math

from input.body import Body
from input.locomotion import Locomotion
from input.weapon import Weapon
from render.scene import Scene
from sim.feed import Reading
from sim.hazard.grid import SmokeVolume
from vr_app.company.names import name_tags
from vr_app.company.seeing import Company
from vr_app.company.signals import armed_hand
from vr_app.display import Frame
from vr_app.incident_marks import IncidentMarks, sight
from vr_app.marks import beam, figure, ring, torch_pose

_OWN_FIGURE_GAP = 0.6  # m that the body walks from a view left behind before it is drawn
_TAG_RANGE = 20.0  # m


class Outlook:
    def __init__(self, body: Body, locomotion: Locomotion, weapon: Weapon) -> None:
        self._body, self._locomotion, self._weapon = body, locomotion, weapon
        self._company = Company(without=0)
        self.incident: IncidentMarks | None = None
        self.torch = False
        self.frame: Frame | None = None  # the latest, which has the hands

    def scene(self, reading: Reading, smoke: tuple[SmokeVolume, ...]) -> Scene:
        body, frame, landing = self._body, self.frame, self._locomotion.landing
        aim = body.in_ship(frame.aim) if frame and frame.aim else None
        marks = [ring(landing)] if landing else []
        if marks and aim and self._locomotion.aiming:
            marks += beam(aim.position, marks[0].pose.position, body.eye, on_top=False)
        if self.incident:
            marks += self.incident.panels(reading, body.eye, without=0)
            marks += sight(self._weapon, body.layout, reading.latest, body.place, body.eye)
        seen = body.left_behind and math.dist(body.left_behind[1:], body.place[1:]) > _OWN_FIGURE_GAP
        others = self._company.figures(reading)
        armed = armed_hand(body, self._weapon, frame.grips) if frame else None
        return Scene(
            reading,
            smoke,
            panels=(*name_tags(reading.latest, others, body.eye, _TAG_RANGE), *marks),
            hands=(armed,) if armed else (),
            bodies=(*others.values(), *([figure(body, reading.latest)] if seen else [])),
            torch=torch_pose(body, aim) if self.torch else None,
            fade=body.fade,
            vignette=self._locomotion.vignette,
        )
