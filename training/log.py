"""All that is known of one drill once it is over. Assessment and debrief read nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.commands import Stamped
from sim.scenario.model import Scenario
from sim.snapshot import Event, PersonState, Snapshot

_OUTCOMES = {PersonState.MUSTERED: "evacuated", PersonState.EXITED: "evacuated", PersonState.DEAD: "dead"}


@dataclass(frozen=True)
class DrillLog:
    scenario: Scenario
    commands: Sequence[Stamped]  # in order, poses too; those of the scenario's own events are in the scenario
    events: Sequence[Event]
    snapshots: Sequence[Snapshot]  # one for each second from the first, and then the last
    summary: Mapping[str, Any]  # as summary.json
    people: Sequence[Mapping[str, Any]]  # as the rows of people.csv
    whole: bool  # False if the drill or its recording was cut short
    full_time_limit: float | None = None  # the scenario file's own, which `--duration` may have cut
    avatar: int = 0  # the trainee whom the metrics judge

    @property
    def trainees(self) -> range:
        """Their avatars."""
        return range(len(self.snapshots[0].avatars) if self.snapshots else 0)

    @property
    def time_allowed(self) -> float:
        return self.scenario.time_limit if self.full_time_limit is None else self.full_time_limit

    def name_of(self, avatar: int) -> str:
        named = self.summary.get("trainees")
        match named[avatar : avatar + 1] if isinstance(named, list) else None:
            case [{"name": str(name)}] if name.strip():
                return name.strip()
        return f"Trainee {avatar + 1}"

    def has_finished(self, avatar: int) -> bool:
        return self.snapshots[-1].avatars[avatar].state != PersonState.WALKING

    def fate_of(self, avatar: int) -> Mapping[str, Any]:
        """As the summary's `trainee`. Older results tell only of the first, and snapshots name no exit or cause."""
        told: Sequence[Mapping[str, Any] | None] = [
            self.summary.get("trainee"),
            *self.summary.get("other_trainees", ()),
        ]
        if avatar < len(told) and (fate := told[avatar]):
            return fate
        body = self.snapshots[-1].avatars[avatar]
        return {
            "outcome": _OUTCOMES.get(body.state, "remaining"),
            "exit": None,
            "time": next((each.time for each in self.snapshots if each.avatars[avatar].state in _OUTCOMES), None),
            "health": round(body.health, 3),
            "cause": None,
            "position": [round(value, 3) for value in body.place[1:]],
        }
