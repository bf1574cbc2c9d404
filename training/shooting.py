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

    def result(shot: Gunshot) -> Result:
        if shot.hit_avatar is not None:
            team = team_of(log, shot.hit_avatar)
        elif shot.hit_person is not None:
            team = bots.get(shot.hit_person, "")
        else:
            return Result.MISS
        return {"": Result.BYSTANDER, shot.team: Result.OWN_TEAM}.get(team, Result.OPPONENT)

    return [Shot(event, result(event)) for event in log.events if isinstance(event, Gunshot)]


def team_of(log: DrillLog, avatar: int) -> str:
    """The last that the trainee was on, or "" for none."""
    return next((team for each in reversed(log.snapshots) if (team := each.avatars[avatar].team)), "")


def score(shots: Iterable[Shot]) -> Score:
    results = [shot.result for shot in shots]
    return Score(len(results), *map(results.count, (Result.OPPONENT, Result.OWN_TEAM, Result.BYSTANDER)))
