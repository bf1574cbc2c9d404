"""The results as far as a guest has seen them, for one who leaves before the end or loses the host."""

import math
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from files.output import write_csv
from sim.census import OUTCOMES
from sim.results import FORMAT, PEOPLE
from sim.scenario.manning import with_stand_in
from sim.scenario.model import Scenario
from sim.security.sides import bots_by_row, is_detained
from sim.snapshot import PersonState, Snapshot

_COLUMNS = "id", "group", "outcome", "exit", "time"
_SETTLED = PersonState.MUSTERED  # the states from here on are outcomes


class Witnessed:
    """Times are those of the snapshots that were seen, so whoever was out before the first of them has none."""

    def __init__(self, scenario: Scenario, first: Snapshot) -> None:
        self._scenario, self.latest = scenario, first
        self._times = np.full(len(first.people.state), math.nan)
        self._own_time: float | None = None

    def see(self, snapshot: Snapshot) -> None:
        before, self.latest = self.latest, snapshot
        if snapshot.tick > before.tick:
            self._times[(snapshot.people.state >= _SETTLED) & (before.people.state < _SETTLED)] = snapshot.time
            if snapshot.avatars and snapshot.avatars[0].state >= _SETTLED > before.avatars[0].state:
                self._own_time = snapshot.time

    def write_people(self, folder: Path) -> None:
        write_csv(folder / PEOPLE, _COLUMNS, self._people())

    def summary(self) -> dict[str, Any]:
        people = self._people()
        outcomes, exits = [person[2] for person in people], [person[3] for person in people]
        times = [time for _, _, outcome, _, time in people if outcome == "evacuated" and time is not None]
        return {
            "format": FORMAT,
            "scenario": self._scenario.name,
            "seed": self._scenario.seed,
            "simulated_time": self.latest.time,
            "alarm_time": self.latest.alarm_time,
            "people": len(people),
            **{outcome: outcomes.count(outcome) for outcome in ("evacuated", "dead", "remaining")},
            "evacuation_time": max(times, default=None),
            "exits": {goal: exits.count(goal) for goal in self._scenario.layout.ship.goals},
        }

    def own_fate(self) -> dict[str, Any]:
        """Of a trainee."""
        avatar = self.latest.avatars[0]
        return {
            "outcome": OUTCOMES.get(avatar.state, "remaining"),
            "exit": self._goal(avatar.state, *avatar.place[1:]),
            "time": self._own_time,
            "health": round(avatar.health, 3),
            "position": [round(value, 3) for value in avatar.place[1:]],
            **({"detained": True} if is_detained(avatar) else {}),
        }

    def _people(self) -> list[tuple[int, str, str, str | None, float | None]]:
        people = self.latest.people
        groups = [group.name for group in with_stand_in(self._scenario).groups for _ in range(group.count)]
        bots = bots_by_row(self._scenario, self.latest)  # one that is absent has been relieved by a trainee
        return [
            (
                row + 1,
                groups[row] if row < len(groups) else "placed",
                OUTCOMES.get(state := PersonState(people.state[row]), "remaining"),
                self._goal(state, *people.position[row].tolist()),
                None if math.isnan(self._times[row]) else float(self._times[row]),
            )
            for row in range(len(people.state))
            if (row < len(groups) and row not in bots) or people.state[row] != PersonState.ABSENT
        ]

    def _goal(self, state: PersonState, x: float, y: float, floor: float) -> str | None:
        """Snapshots do not name it, but whoever has reached one stays at it."""
        ship, point = self._scenario.layout.ship, shapely.Point(x, y)
        goals: dict[PersonState, list[tuple[str, int, shapely.LineString | shapely.Polygon]]] = {
            PersonState.EXITED: [(way.name, way.deck, shapely.LineString(way.line)) for way in ship.exits],
            PersonState.MUSTERED: [(each.name, each.deck, each.area) for each in ship.muster_stations],
        }
        gaps = [
            (math.hypot(shape.distance(point), ship.decks[deck].elevation - floor), name)
            for name, deck, shape in goals.get(state, [])
        ]
        return min(gaps)[1] if gaps else None
