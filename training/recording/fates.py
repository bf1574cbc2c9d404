"""Results for a recording that was cut short and cannot be simulated again, from its last frames alone."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from sim.census import OUTCOMES
from sim.harm import CAUSES
from sim.snapshot import PersonState, Snapshot
from sim.world import World
from training.recording.columns import Arrays
from training.recording.contents import Frame
from training.recording.results import Results


def fates_of(world: World) -> Arrays:
    """A row for each passenger, and then for each trainee."""
    rows = world.crowd.rows
    return {
        "goal": rows["goal"].copy(),
        "time": rows["outcome_time"].astype(np.float32),
        "doses": structured_to_unstructured(world.harm.doses, copy=True),
    }


def reckon(start: Results, last: Frame, goals: Sequence[str], posts: Sequence[str] = ()) -> Results:
    """Outcomes, exits, times and doses are as at the frame. What else the results tell stays as it was at the start.

    `posts` names those of a team drill, whose bots do not count while they are absent.
    """
    snapshot, fates = last

    def fate(row: int, state: int) -> dict[str, Any]:
        outcome = OUTCOMES.get(PersonState(state), "remaining")
        return {
            "outcome": outcome,
            "exit": goals[fates["goal"][row]] if outcome == "evacuated" else None,
            "time": None if outcome == "remaining" else round(float(fates["time"][row]), 2),
        }

    people = [
        person
        | fate(row, snapshot.people.state[row])
        | {f"{cause}_dose": round(dose, 4) for cause, dose in zip(CAUSES, fates["doses"][row].tolist(), strict=False)}
        for row, person in enumerate(start.people)
        if snapshot.people.state[row] != PersonState.ABSENT or person["group"] not in posts
    ]
    summary: dict[str, Any] = start.summary | _counts(people, snapshot, goals) | {"partial": True}
    told = [summary["trainee"], *summary.get("other_trainees", ())] if "trainee" in summary else []
    trainees = [
        first
        | fate(number - len(snapshot.avatars), avatar.state)
        | {"health": round(avatar.health, 3), "position": [round(value, 3) for value in avatar.place[1:]]}
        for number, (first, avatar) in enumerate(zip(told, snapshot.avatars, strict=False))
    ]
    if trainees:
        summary["trainee"] = trainees[0]
    if trainees[1:]:
        summary["other_trainees"] = trainees[1:]
    return Results(summary, people, final=False)


def _counts(people: Sequence[dict[str, Any]], snapshot: Snapshot, goals: Sequence[str]) -> dict[str, Any]:
    outcomes, exits = Counter(person["outcome"] for person in people), Counter(person["exit"] for person in people)
    return {
        "people": len(people),
        "simulated_time": snapshot.time,
        "alarm_time": snapshot.alarm_time,
        **{outcome: outcomes[outcome] for outcome in ("evacuated", "dead", "remaining")},
        "evacuation_time": max((person["time"] for person in people if person["exit"]), default=None),
        "exits": {goal: exits[goal] for goal in goals},
    }
