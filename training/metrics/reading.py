"""What a metric finds, and the views of a log that several metrics share."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.scenario.lesson import Objective
from sim.snapshot import Deed, PersonState
from training.log import DrillLog

TRAINEE = 0  # the avatar that is assessed unless another is asked for

TAGGING = ("tag-clear", "tag-occupied")
_MOST_NAMED = 4


class Trend(Enum):
    """What more time could have done to a value."""

    SETTLED = auto()
    RISING = auto()
    FALLING = auto()
    AWAITED = auto()  # it has not happened; the value is the time waited
    OPEN = auto()


class Reading(NamedTuple):
    value: float | None  # None if the drill gave nothing to measure
    moment: float | None
    evidence: str
    trend: Trend = Trend.OPEN


def unobserved(reason: str) -> Reading:
    return Reading(None, None, reason)


def time_until(log: DrillLog, moment: float | None, done: str, not_done: str, since: float | None = None) -> Reading:
    """From `since`, or else from the alarm, or from the start if no alarm sounded. What came earlier took no time.

    A latecomer's time counts from their boarding.
    """
    last = log.snapshots[-1]
    start = max((last.alarm_time or 0.0) if since is None else since, log.boarded_at(log.avatar))
    if moment is None:
        return Reading(max(last.time - start, 0.0), last.time, not_done, Trend.AWAITED)
    return Reading(max(moment - start, 0.0), moment, done, Trend.SETTLED)


def deeds(log: DrillLog, *tasks: str | None) -> list[Deed]:
    """Those that the trainee carried out."""
    own = (event for event in log.events if isinstance(event, Deed) and event.avatar == log.avatar)
    return [deed for deed in own if deed.done and deed.task in tasks]


def everyones_tags(log: DrillLog) -> list[Deed]:
    """The crew bots' too."""
    done = (event for event in log.events if isinstance(event, Deed) and event.done)
    return [deed for deed in done if deed.task in TAGGING and deed.subject is not None]


def members(objective: Objective, log: DrillLog) -> NDArray[np.intp]:
    """The rows of the objective's groups, or of all the scenario's, less the bots whose posts a team's people held."""
    counts = [group.count for group in log.scenario.groups]
    group_of = np.repeat(np.arange(len(counts)), counts)
    wanted = np.isin(group_of, objective.groups) if objective.groups else np.ones(len(group_of), np.bool_)
    absent = log.snapshots[-1].people.state[: len(group_of)] == PersonState.ABSENT
    return np.flatnonzero(wanted & ~(absent & np.isin(group_of, [group for group, _ in log.scenario.bots])))


def room_names(log: DrillLog, rooms: Sequence[int]) -> str:
    return listed([log.scenario.layout.ship.rooms[room].name for room in rooms])


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
