"""People who leave and come in before the alarm. Each who leaves makes room for a newcomer, so the count holds."""

import math

import numpy as np
from numpy.typing import NDArray

from sim.behaviour.behaviour import Behaviour
from sim.behaviour.people.pastimes import Pastimes
from sim.chance import stream
from sim.clock import STEP
from sim.crowd.person import ABSENT, WAITING, WALKING, halt
from sim.crowd.placement import standing_point
from sim.crowd.spares import free_places
from sim.crowd.waypoints import NONE
from sim.ship.layout import Layout
from sim.ship.walls import Place
from sim.world import World

_INSIDE = 0.6  # m from an exit's line, where people appear and vanish
_THERE, _DOORWAY = 1.0, 3.0  # m
_TURNOVER = 1.0  # s between one person's leaving and the next one's coming, in which the row's mind drops its plan


class Flow:
    def __init__(self, world: World, behaviour: Behaviour) -> None:
        layout = world.scenario.layout
        self.per_minute = 0.0
        self._world, self._people = world, world.crowd.passengers
        self._minds = behaviour.stage.minds[: len(self._people)]
        self._pastimes = next(system for system in behaviour.systems if isinstance(system, Pastimes))
        self._homes = [Place(*place) for place in self._people[["space", "x", "y", "z"]].tolist()]
        exits = map(layout.exit_opening, range(len(layout.ship.exits)))
        self._gates = {opening: _inside(layout, opening) for opening in exits}
        self._generator = stream(world.scenario.seed, "flow")
        self._leaving: dict[int, Place] = {}
        self._coming: set[int] = set()
        self._due = 0.0  # people

    def step(self) -> None:
        if self._world.alarm_time is not None:
            return
        gates = [gate for opening, gate in self._gates.items() if not self._world.doors.barred[opening]]
        self._coming = {index for index in self._coming if not self._has_reached(index, self._homes[index])}
        for index, gate in list(self._leaving.items()):
            if not self._is_calm(index) or gate not in gates:
                del self._leaving[index]
            elif self._has_reached(index, gate):
                del self._leaving[index]
                self._replace(index, gates[self._generator.integers(len(gates))])
        self._due, due = math.modf(self._due + self.per_minute / 60 * STEP)
        if due and gates:
            self._send_off(int(due), gates)

    def _send_off(self, count: int, gates: list[Place]) -> None:
        """Crew, families and the infirm stay, as they have ties that a newcomer would inherit."""
        minds = self._minds
        free = self._is_calm(slice(None)) & (minds["party"] == NONE) & ~minds["is_crew"] & ~minds["needs_help"]
        free[[*self._leaving, *self._coming, *self._world.crewing.casualties.rows]] = False
        for index in self._generator.permutation(np.flatnonzero(free))[:count].tolist():
            here = self._people[["x", "y", "z"]][index].tolist()
            self._leaving[index] = gates[int(np.argmin([math.dist(gate[1:], here) for gate in gates]))]
            self._pastimes.send_strolling(index, self._leaving[index], self._world.tick)

    def _replace(self, index: int, gate: Place) -> None:
        """The newcomer appears beside whoever stands in the doorway."""
        rows, row = self._world.crowd.rows, self._people[index]
        near = rows[(np.hypot(rows["x"] - gate.x, rows["y"] - gate.y) < _DOORWAY) & (rows["state"] <= WALKING)]
        free = free_places(self._world.scenario.layout, gate.space, (gate.x, gate.y), near)
        halt(row)
        row["space"], row["z"] = gate.space, gate.z
        row["x"], row["y"] = free[0] if len(free) else (gate.x, gate.y)
        row["state"], row["entry_time"] = ABSENT, self._world.time + _TURNOVER
        row["elbow_room"] = row["walked"] = 0.0
        self._world.harm.doses[index] = 0
        self._coming.add(index)
        self._pastimes.send_strolling(index, self._homes[index], self._world.tick)

    def _is_calm(self, who: int | slice) -> NDArray[np.bool_]:
        return np.asarray((self._people["state"][who] == WAITING) & np.isinf(self._minds["start_at"][who]))

    def _has_reached(self, index: int, place: Place) -> bool:
        space, x, y, state = self._people[["space", "x", "y", "state"]][index].tolist()
        return bool(state != ABSENT and space == place.space and math.hypot(x - place.x, y - place.y) < _THERE)


def _inside(layout: Layout, opening: int) -> Place:
    way_out = layout.openings[opening]
    ((ax, ay), (bx, by)), (x, y), scale = way_out.line, way_out.middle, _INSIDE / way_out.width
    point = standing_point(layout, way_out.left, (x - (by - ay) * scale, y + (bx - ax) * scale))
    return Place(way_out.left, *point, way_out.sill)
