"""A security incident in the debrief: shots, hits and accuracy, and heat maps, for each player and each team."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.scenario.security import TEAMS
from sim.security.sides import bots_by_row
from sim.ship.layout import OUTSIDE
from sim.snapshot import Deed, PersonState
from training.debrief.maps import STAY_LEVELS, DeckMap, Layer, Plan
from training.log import DrillLog
from training.shooting import Result, Score, Shot, score, shots_of, team_of

SHOOTING_COLUMNS = ("who", "team", *Score._fields, "accuracy")

_IN_PLAY = PersonState.WAITING, PersonState.WALKING
TEAM_TASKS = ("start-fire", "set-off-charge", "detain")
_HITS = {Result.OPPONENT: "an opponent", Result.OWN_TEAM: "one of the same team", Result.BYSTANDER: "a bystander"}


class Shooter(NamedTuple):
    """A player, a team's bots, or a whole team."""

    who: str
    team: str
    score: Score

    @property
    def row(self) -> tuple[object, ...]:
        accuracy = self.score.accuracy
        return self.who, self.team, *self.score, None if accuracy is None else round(accuracy, 4)


class Turn(NamedTuple):
    time: float
    who: str
    text: str
    wrong: bool = False


class Shooting(NamedTuple):
    players: list[Shooter]
    teams: list[Shooter]
    course: list[Turn]

    @property
    def data(self) -> dict[str, Any]:
        parts = {"players": self.players, "teams": self.teams}
        return {
            key: [dict(zip(SHOOTING_COLUMNS, each.row, strict=True)) for each in part] for key, part in parts.items()
        }


class HeatMap(NamedTuple):
    caption: str
    deck: DeckMap
    layer: Layer


def shooting(log: DrillLog) -> Shooting | None:
    """None unless the scenario has a security incident."""
    if not log.scenario.security:
        return None
    shots = shots_of(log)
    players = [
        Shooter(log.name_of(avatar), team, score(shot for shot in shots if shot.event.avatar == avatar))
        for avatar, team in _players(log).items()
    ]
    for team in TEAMS:
        if of_bots := [shot for shot in shots if shot.event.avatar is None and shot.event.team == team]:
            players.append(Shooter("Bots", team, score(of_bots)))
    teams = [Shooter("Whole team", team, score(shot for shot in shots if shot.event.team == team)) for team in TEAMS]
    return Shooting(players, teams, _course(log, shots))


def heat_maps(log: DrillLog) -> list[HeatMap]:
    """Of each team with its bots, and then of each player, on each deck where they were or fired."""
    if not log.scenario.security:
        return []
    layout, shots, players = log.scenario.layout, shots_of(log), _players(log)
    stays = {avatar: _stays_of_avatar(log, avatar) for avatar in players}
    subjects = []
    for team in TEAMS:
        own = [stays[avatar] for avatar in players if players[avatar] == team]
        fired = [shot for shot in shots if shot.event.team == team]
        subjects.append((f"the {team} team", np.concatenate([*own, _stays_of_bots(log, team)]), fired))
    for avatar, team in players.items():
        fired = [shot for shot in shots if shot.event.avatar == avatar]
        subjects.append((f"{log.name_of(avatar)} ({team})", stays[avatar], fired))
    plans = [Plan(layout, deck) for deck in sorted({room.deck for room in layout.ship.rooms})]
    decks = [plan.draw(None, None) for plan in plans]
    return [
        HeatMap(caption, deck, layer)
        for caption, points, fired in subjects
        for plan, deck in zip(plans, decks, strict=True)
        if (layer := _layer(plan, points, fired))
    ]


def _players(log: DrillLog) -> dict[int, str]:
    return {avatar: team for avatar in range(len(log.snapshots[0].avatars)) if (team := team_of(log, avatar))}


def _course(log: DrillLog, shots: list[Shot]) -> list[Turn]:
    """The hits and the teams' deeds, the bots' too."""

    def who(avatar: int | None) -> str:
        return "A bot" if avatar is None else log.name_of(avatar)

    turns = [
        Turn(event.time, who(event.avatar), event.text)
        for event in log.events
        if isinstance(event, Deed) and event.done and event.task in TEAM_TASKS
    ]
    for event, result in shots:
        if result != Result.MISS:
            whom = _HITS[result] if event.hit_avatar is None else log.name_of(event.hit_avatar)
            text = f"Fires from {log.scenario.layout.spaces[event.space].name}, and hits {whom}"
            turns.append(Turn(event.time, f"{who(event.avatar)} ({event.team})", text, result != Result.OPPONENT))
    return sorted(turns, key=lambda turn: turn.time)


def _stays_of_avatar(log: DrillLog, avatar: int) -> NDArray[np.float64]:
    """Space, x and y for each second in play. While its person is away, it is the bot that counts."""
    bodies = (snapshot.avatars[avatar] for snapshot in log.snapshots)
    places = [body.place[:3] for body in bodies if body.state in _IN_PLAY and not body.away and body.pace]
    return np.array([place for place in places if place[0] != OUTSIDE], np.float64).reshape(-1, 3)


def _stays_of_bots(log: DrillLog, team: str) -> NDArray[np.float64]:
    rows = [row for row, post in bots_by_row(log.scenario, log.snapshots[0]).items() if post.role.side == team]
    crowds = (snapshot.people for snapshot in log.snapshots)
    stays = [
        np.column_stack([crowd.space[rows], crowd.position[rows, :2]])[crowd.state[rows] == PersonState.WALKING]
        for crowd in crowds
    ]
    return np.concatenate(stays)


def _layer(plan: Plan, stays: NDArray[np.float64], shots: list[Shot]) -> Layer | None:
    here = stays[np.isin(stays[:, 0], list(plan.spaces)), 1:]
    fired = [shot for shot in shots if shot.event.space in plan.spaces]
    if not (len(here) or fired):
        return None
    styles = {Result.MISS: "shot-missed", Result.OPPONENT: "shot-hit"}
    paths = [
        (styles.get(result, "shot-stray"), plan.path([(event.start[:2], event.end[:2])])) for event, result in fired
    ]
    return Layer(plan.shades(here, 1.0, STAY_LEVELS), paths, [])
