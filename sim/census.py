"""Who was aboard and what became of them: Table 5 of Kougioumtzoglou et al., and how people behaved."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.behaviour.chronicle import Chronicle
from sim.behaviour.mind import Cue
from sim.crowd.population import CATEGORIES, PERSON_TYPES
from sim.demeanour import Activity, Mental, Physical
from sim.harm import HAZARDS
from sim.kernel import Row
from sim.snapshot import PersonState
from sim.world import World

OUTCOMES = {PersonState.EXITED: "evacuated", PersonState.MUSTERED: "evacuated", PersonState.DEAD: "dead"}


class Conduct(NamedTuple):
    """With plain behaviour there are no states."""

    cue: str | None
    start: float | None
    physical: str | None = None  # at the end
    mental_states: Sequence[str] = ()
    activities: Sequence[str] = ()


class Entry(NamedTuple):
    category: str
    outcome: str
    exit: str | None
    time: float | None
    cause: str | None
    hazard: str | None
    conduct: Conduct

    @property
    def injured(self) -> bool:
        return self.cause is not None and self.outcome != "dead"


def counted_rows(world: World) -> NDArray[np.intp]:
    """Everyone but the trainees, the spares, and the bots whose posts trainees hold."""
    return np.delete(np.arange(len(world.crowd.listed)), world.relieved)


def take_census(world: World) -> list[Entry]:
    """An entry for each of the `counted_rows`."""
    harms = list(zip(world.crowd.listed, world.harm.causes(), world.harm.hazards(), _conducts(world), strict=False))
    return [
        Entry(PERSON_TYPES[row["person_type"]].category, *outcome_of(world, row), cause, hazard, conduct)
        for row, cause, hazard, conduct in (harms[index] for index in counted_rows(world))
    ]


def outcome_of(world: World, row: Row) -> tuple[str, str | None, float | None]:
    """With the exit and the time."""
    outcome = OUTCOMES.get(row["state"], "remaining")
    goal = world.scenario.layout.ship.goals[row["goal"]] if outcome == "evacuated" else None
    return outcome, goal, None if outcome == "remaining" else round(float(row["outcome_time"]), 2)


def breakdown(world: World, census: Sequence[Entry]) -> dict[str, Any]:
    rows = world.crowd.rows[counted_rows(world)]
    late = np.array([bool(group.entry_times) for group in world.groups], np.bool_)[rows["group"]]
    out = [entry for entry in census if entry.exit is not None]
    hurt = {
        "dead": [entry for entry in census if entry.outcome == "dead"],
        "injured": [entry for entry in census if entry.injured],
    }
    return {
        "aboard_at_start": int((~late).sum()),
        "entered": int((late & (rows["state"] != PersonState.ABSENT)).sum()),
        "outcomes": _outcomes(census),
        "categories": {
            category: {**_share(len(members), len(census)), **_outcomes(members)}
            for category in CATEGORIES
            for members in [[entry for entry in census if entry.category == category]]
        },
        "hazards": {name: _shares((entry.hazard for entry in some), HAZARDS, len(some)) for name, some in hurt.items()},
        "exit_choice": {
            goal: {**_share(len(users), len(out)), "categories": _shares(users, CATEGORIES, len(users))}
            for goal in world.scenario.layout.ship.goals
            for users in [[entry.category for entry in out if entry.exit == goal]]
        },
        "behaviour": _behaviour([entry.conduct for entry in census]) if world.behaviour else None,
    }


def _outcomes(entries: Sequence[Entry]) -> dict[str, Any]:
    shares = _shares((entry.outcome for entry in entries), ("evacuated", "dead", "remaining"), len(entries))
    return {**shares, "injured": _share(sum(entry.injured for entry in entries), len(entries))}


def _behaviour(conducts: Sequence[Conduct]) -> dict[str, dict[str, int]]:
    def counted(words: Iterable[str | None], kinds: type[IntEnum]) -> dict[str, int]:
        counts = Counter(words)
        return {word: counts[word] for word in map(_word, kinds) if counts[word]}

    return {
        "cues": counted((conduct.cue for conduct in conducts), Cue),
        "physical": counted((conduct.physical for conduct in conducts), Physical),
        "mental_states": counted((word for conduct in conducts for word in conduct.mental_states), Mental),
        "activities": counted((word for conduct in conducts for word in conduct.activities), Activity),
    }


def _shares(values: Iterable[str | None], names: Sequence[str], whole: int) -> dict[str, Any]:
    counts = Counter(values)
    return {name: _share(counts[name], whole) for name in names}


def _share(count: int, whole: int) -> dict[str, Any]:
    return {"count": count, "percent": round(100 * count / whole, 1) if whole else None}


def _conducts(world: World) -> list[Conduct]:
    rows = world.crowd.listed
    alarm_time = np.inf if world.alarm_time is None else world.alarm_time
    starts = np.maximum(alarm_time, rows["entry_time"]) + rows["response"]
    cues = np.full(len(rows), Cue.ALARM)
    if world.behaviour:
        minds = world.behaviour.stage.minds[: len(rows)]
        cued = minds["cue"] != Cue.NOTHING
        starts, cues = np.where(cued, minds["start_at"], starts), np.where(cued, minds["cue"], cues)
    died_first = (rows["state"] == PersonState.DEAD) & (rows["outcome_time"] < starts)
    set_off = (rows["state"] > PersonState.WAITING) & np.isfinite(starts) & ~died_first
    conducts = [
        Conduct(_word(Cue(cue)), round(start, 2)) if went else Conduct(None, None)
        for cue, start, went in zip(cues.tolist(), starts.tolist(), set_off.tolist(), strict=True)
    ]
    if not world.behaviour:
        return conducts
    chronicle = next(system for system in world.behaviour.systems if isinstance(system, Chronicle))
    # A run may end on a death, before the state graph has had its turn.
    physical = np.where(rows["state"] == PersonState.DEAD, Physical.DEATH, minds["physical"]).tolist()
    return [
        conduct._replace(
            physical=_word(Physical(physical[index])),
            mental_states=list(map(_word, chronicle.mental_states(index))),
            activities=list(map(_word, chronicle.activities(index))),
        )
        for index, conduct in enumerate(conducts)
    ]


def _word(value: IntEnum) -> str:
    return value.name.lower()
