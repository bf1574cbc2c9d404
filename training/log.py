"""All that is known of one drill once it is over. Assessment and debrief read nothing else."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.census import OUTCOMES
from sim.commands import Board, Stamped
from sim.scenario.manning import post_asked_for
from sim.scenario.model import Scenario
from sim.scenario.posts import Post, Role
from sim.snapshot import Event, PersonState, Presence, Snapshot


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
    is_team: bool = False  # people boarded and left it, each at a post of their own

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
        bodies = self.snapshots[-1].avatars
        return (bodies[avatar].name.strip() if avatar < len(bodies) else "") or f"Trainee {avatar + 1}"

    def post_of(self, avatar: int) -> Post | None:
        boardings = (each.command for each in self.commands if isinstance(each.command, Board))
        first = next((board for board in boardings if board.avatar == avatar), None) if self.is_team else None
        return post_asked_for(self.scenario, first.post if first else None)

    def role_of(self, avatar: int) -> Role:
        post = self.post_of(avatar)
        return self.scenario.role if post is None or post is self.scenario.post else post.role

    def is_present(self, snapshot: Snapshot, avatar: int) -> bool:
        """False before they board, and while they have dropped out with their drill unfinished."""
        body = snapshot.avatars[avatar]
        return body.state in OUTCOMES or (body.state == PersonState.WALKING and not body.away)

    def boarded_at(self, avatar: int) -> float:
        presences = (event for event in self.events if isinstance(event, Presence) and event.avatar == avatar)
        return next((event.time for event in presences), 0.0) if self.is_team else 0.0

    def was_present_at(self, time: float, avatar: int) -> bool:
        presences = [event for event in self.events if isinstance(event, Presence) and event.avatar == avatar]
        return next((event.present for event in reversed(presences) if event.time <= time), not presences)

    def has_finished(self, avatar: int) -> bool:
        return self.snapshots[-1].avatars[avatar].state in OUTCOMES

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
            "outcome": OUTCOMES.get(body.state, "remaining"),
            "exit": None,
            "time": next((each.time for each in self.snapshots if each.avatars[avatar].state in OUTCOMES), None),
            "health": round(body.health, 3),
            "cause": None,
            "position": [round(value, 3) for value in body.place[1:]],
        }
