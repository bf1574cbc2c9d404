"""Each shot of a security incident, by whom it hit."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sim.security.sides import bots_by_row
from sim.snapshot import Gunshot
from training.log import DrillLog


class Result(StrEnum):
    MISS = "miss"
    OPPONENT = "opponent"
    OWN_TEAM = "own team"
    BYSTANDER = "bystander"


class Shot(NamedTuple):
    event: Gunshot
    result: Result


class Score(NamedTuple):
    shots: int
    hits: int  # on opponents
    own_team_hits: int
    bystander_hits: int

    @property
    def accuracy(self) -> float | None:
        return self.hits / self.shots if self.shots else None


def shots_of(log: DrillLog) -> list[Shot]:
    bots = {row: post.role.side for row, post in bots_by_row(log.scenario, log.snapshots[0]).items()}
    shots = []
    for event in log.events:
        if isinstance(event, Gunshot):
            if event.hit_avatar is not None:
                team = team_of(log, event.hit_avatar)
            else:
                team = None if event.hit_person is None else bots.get(event.hit_person, "")
            known = {None: Result.MISS, "": Result.BYSTANDER, event.team: Result.OWN_TEAM}
            shots.append(Shot(event, known.get(team, Result.OPPONENT)))
    return shots


def team_of(log: DrillLog, avatar: int) -> str:
    """The last that the trainee was on, or "" for none."""
    return next((team for each in reversed(log.snapshots) if (team := each.avatars[avatar].team)), "")


def score(shots: Iterable[Shot]) -> Score:
    results = [shot.result for shot in shots]
    return Score(len(results), *map(results.count, (Result.OPPONENT, Result.OWN_TEAM, Result.BYSTANDER)))
