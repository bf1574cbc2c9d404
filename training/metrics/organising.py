"""Whether the work was covered, and whether effort was wasted."""

import bisect
import dataclasses
import itertools
import math
from collections.abc import Sequence

import numpy as np

from sim.scenario.lesson import Objective
from sim.snapshot import Deed, Order, PersonState, Snapshot
from training.log import DrillLog
from training.metrics.conduct import track
from training.metrics.reading import Reading, Trend, everyones_tags, members, room_names, unobserved

_SHORTEST_IDLING = 10.0  # s; a shorter halt is to look, listen or think
_SAME_SPOT = 1.0  # m
_STILL_TO_COME = (PersonState.WAITING, PersonState.WALKING)


def rooms_uncovered(objective: Objective, log: DrillLog) -> Reading:
    """Anyone's search covers a room, but a trainee's tag counts only if that trainee had been in."""
    entered = [
        {space: time for time, space in reversed(track(dataclasses.replace(log, avatar=avatar)))}
        for avatar in log.trainees
    ]
    covered = {
        tag.subject: tag.time
        for tag in reversed(everyones_tags(log))
        if tag.avatar is None or entered[tag.avatar].get(tag.subject or 0, math.inf) <= tag.time
    }
    if left := [room for room in objective.rooms if room not in covered]:
        return Reading(len(left), log.snapshots[-1].time, f"Nobody searched {room_names(log, left)}.", Trend.FALLING)
    return Reading(0, max(covered[room] for room in objective.rooms), "Every one was searched.", Trend.SETTLED)


def time_off_post(objective: Objective, log: DrillLog) -> Reading:
    lying = [casualty.group for casualty in log.scenario.casualties if casualty.triage != "green"]
    rows, place = _passengers(objective, log, but=lying), room_names(log, objective.rooms)
    needed = [
        (now, then)
        for now, then in itertools.pairwise(_since_the_alarm(log))
        if log.is_present(now, log.avatar) and np.isin(now.people.state[rows], _STILL_TO_COME).any()
    ]
    if not needed:
        return unobserved("Nobody was still to come.")
    away = [(now.time, then.time) for now, then in needed if not _is_in(objective, now, log.avatar)]
    if not away:
        return Reading(0, needed[-1][1].time, f"Held {place} for as long as anyone was to come.", Trend.RISING)
    evidence = f"Was away from {place} while people were still to come."
    return Reading(sum(end - start for start, end in away), away[0][0], evidence, Trend.RISING)


def idle_time(objective: Objective, log: DrillLog) -> Reading:
    """The spells on one spot with no task done and no order given, while any of the rooms had no tag."""
    waiting = [each for each in _since_the_alarm(log) if not set(objective.rooms) <= dict(each.room_tags).keys()]
    waiting = [each for each in waiting if each.avatars[log.avatar].state != PersonState.DEAD]
    if not any(log.is_present(each, log.avatar) for each in waiting):
        return unobserved("No room was waiting.")
    own = (event for event in log.events if isinstance(event, Deed | Order) and event.avatar == log.avatar)
    stirs = [event.time for event in own if isinstance(event, Order) or event.done]
    spot = waiting[0].avatars[log.avatar].place
    for snapshot in waiting:
        place = snapshot.avatars[log.avatar].place
        if math.dist(place[1:], spot[1:]) > _SAME_SPOT or not log.is_present(snapshot, log.avatar):
            stirs.append(snapshot.time)
            spot = place
    first, last = waiting[0].time, waiting[-1].time
    times = [first, *sorted(time for time in stirs if first < time < last), last]
    if not (
        spells := [(end - start, start) for start, end in itertools.pairwise(times) if end - start >= _SHORTEST_IDLING]
    ):
        return Reading(0, last, "Kept at work while rooms waited.", Trend.RISING)
    longest, start = max(spells)
    evidence = f"Stood idle for {longest:.0f} s at a stretch while rooms waited."
    return Reading(sum(length for length, _ in spells), start, evidence, Trend.RISING)


def duplicate_searches(objective: Objective, log: DrillLog) -> Reading:
    """Of the rooms, or else of the cabins. To go in where a passenger is, whatever the tag says, is no waste."""
    cabins = [number for number, room in enumerate(log.scenario.layout.ship.rooms) if room.kind == "cabin"]
    rooms = set(objective.rooms or cabins)
    tags = [tag for tag in everyones_tags(log) if tag.subject in rooms]
    if not (cleared := [tag for tag in tags if tag.task == "tag-clear" and tag.avatar != log.avatar]):
        return unobserved("Nobody else declared one of the rooms clear.")
    rows, times = _passengers(objective, log), [snapshot.time for snapshot in log.snapshots]
    again: dict[int, float] = {}
    for (_, before), (time, room) in itertools.pairwise(track(log)):
        if room != before and room in rooms:
            hanging = [tag for tag in tags if tag.subject == room and tag.time < time][-1:]
            people = log.snapshots[max(bisect.bisect_right(times, time) - 1, 0)].people
            occupied = ((people.space[rows] == room) & (people.state[rows] != PersonState.ABSENT)).any()
            if hanging and hanging[0] in cleared and not occupied:
                again.setdefault(room, time)
    if not again:
        return Reading(0, cleared[-1].time, "Left alone the rooms that others had cleared.", Trend.RISING)
    evidence = f"Went into {room_names(log, list(again))}, which another had tagged clear."
    return Reading(len(again), min(again.values()), evidence, Trend.RISING)


def _since_the_alarm(log: DrillLog) -> list[Snapshot]:
    """All of them, if no alarm sounded."""
    return [snapshot for snapshot in log.snapshots if snapshot.time >= (log.snapshots[-1].alarm_time or 0.0)]


def _is_in(objective: Objective, snapshot: Snapshot, avatar: int) -> bool:
    body = snapshot.avatars[avatar]
    return body.place.space in objective.rooms and body.state != PersonState.DEAD


def _passengers(objective: Objective, log: DrillLog, but: Sequence[int] = ()) -> list[int]:
    """The rows of the objective's groups, or else of all but the crew bots and the groups given."""
    left_out = {*but, *(group for group, _ in log.scenario.bots)}
    groups = objective.groups or tuple(group for group in range(len(log.scenario.groups)) if group not in left_out)
    return list(members(dataclasses.replace(objective, groups=groups), log)) if groups else []
