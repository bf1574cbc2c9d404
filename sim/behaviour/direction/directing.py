"""All direction as one system of behaviour, which also takes the commands that direct people."""

import numpy as np

from sim.behaviour.direction.advice import announce
from sim.behaviour.direction.barriers import Barriers
from sim.behaviour.direction.crew import Crew
from sim.behaviour.direction.directors import Directors
from sim.behaviour.direction.orders import Orders
from sim.behaviour.direction.pointing import Bearings
from sim.behaviour.setting import Setting
from sim.commands import Announce, Direction, GiveOrder, SetBarrier
from sim.crowd.waypoints import NONE
from sim.kernel import Rows
from sim.ship.layout import OUTSIDE


class Directing:
    def __init__(self, setting: Setting) -> None:
        self._setting, bearings = setting, Bearings(setting)
        self._avatars = np.flatnonzero(setting.stage.people["is_avatar"]).tolist()
        self.orders, self.barriers, directors = Orders(setting, bearings), Barriers(setting), Directors(setting)
        self.crew = Crew(setting, self.orders, bearings)
        self._parts = (self.crew, self.orders, self.barriers, directors)
        commands = [event.command for event in setting.scenario.events]
        if self._avatars or setting.scenario.duties or any(isinstance(each, GiveOrder | Announce) for each in commands):
            self.orders.compile()
        if self._avatars or any(isinstance(each, SetBarrier) for each in commands):
            self.barriers.compile()
        directors.compile()

    def apply(self, command: Direction, tick: int) -> None:
        match command:
            case GiveOrder() if command.place.space != OUTSIDE:
                self.orders.give(command, NONE if command.avatar is None else self._avatars[command.avatar], tick)
            case Announce():
                announce(self._setting, command, tick)
            case SetBarrier():
                self.barriers.set(command)

    def step(self, tick: int) -> None:
        for part in self._parts:
            part.step(tick)

    def changing_arrays(self) -> tuple[Rows, ...]:
        return tuple(array for part in self._parts for array in part.changing_arrays())
