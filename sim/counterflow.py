"""Crew who walk against the flow to a room, and leave the run there, as the IMO cases have some do.

Each room that they make for has a route table after the crowd's own, which leads in through its openings.
"""

import numpy as np

from sim.crowd.crowd import Crowd
from sim.crowd.person import EXITED, NO_GOAL, WALKING, halt
from sim.crowd.routes import make_routes, work_out
from sim.crowd.waypoints import NONE
from sim.scenario.direction import WalkAgainstFlow
from sim.scenario.model import Scenario

_LOOK_TICKS = 5


class Counterflow:
    def __init__(self, scenario: Scenario, crowd: Crowd) -> None:
        self._crowd = crowd
        targets = {duty.group: duty.task.rooms[0] for duty in scenario.duties if isinstance(duty.task, WalkAgainstFlow)}
        people, scene = crowd.passengers, crowd.scene
        self._walkers = np.flatnonzero(np.isin(people["group"], list(targets)))
        self._targets = np.array([targets[group] for group in people["group"][self._walkers].tolist()], int)
        self._counted_at = people["bound_for"][self._walkers]
        self._rooms, tables = np.unique(self._targets, return_inverse=True)
        self._first_table = len(scene.routes.tables)
        self.versions = np.full(len(self._rooms), -1)  # of each table, when it was last led to its room
        if len(self._walkers):
            goals = [*scene.routes.tables["goal"][1:].tolist(), *[NO_GOAL] * len(self._rooms)]
            crowd.scene = scene._replace(routes=make_routes(scene.roadmap, goals))
            people["told_table"][self._walkers] = people["table"][self._walkers] = self._first_table + tables
            people["bound_for"][self._walkers] = NO_GOAL

    def step(self, tick: int, time: float) -> None:
        if not len(self._walkers):
            return
        versions = self._crowd.scene.routes.tables["version"][self._first_table :]
        for slot in (versions != self.versions).nonzero()[0].tolist():
            self._lead_to_room(slot)
            self.versions[slot] = versions[slot]
        if tick % _LOOK_TICKS == 0:
            people = self._crowd.passengers
            there = (people["space"][self._walkers] == self._targets) & (people["state"][self._walkers] == WALKING)
            for slot in there.nonzero()[0].tolist():
                person = people[self._walkers[slot]]
                halt(person)
                person["state"], person["goal"], person["outcome_time"] = EXITED, self._counted_at[slot], time

    def _lead_to_room(self, slot: int) -> None:
        """Works the table out as if the ways into the room were the ship's only exits."""
        scene = self._crowd.scene
        nodes = scene.roadmap.nodes.copy()
        leads_in = (nodes["twin"] != NONE) & (nodes["space"][nodes["twin"]] == self._rooms[slot])
        nodes["goal"] = np.where(leads_in, 0, NONE)
        routes = make_routes(scene.roadmap, ())
        work_out(routes, 0, scene.roadmap._replace(nodes=nodes), scene.walls, scene.doors.barred)
        routes.steps["goal"] = NONE
        scene.routes.steps[self._first_table + slot] = routes.steps[0]
