"""Where the trainee went, and at what cost."""

import itertools

from sim.clock import TICKS_PER_SECOND
from sim.commands import MoveAvatar
from sim.scenario.lesson import Objective
from sim.ship.layout import OUTSIDE
from sim.snapshot import PersonState
from training.log import DrillLog
from training.metrics.reading import Reading, Trend, room_names, time_until


def track(log: DrillLog) -> list[tuple[float, int]]:
    """The trainee's space at each known time. The poses catch a visit that falls between two snapshots.

    It is OUTSIDE while they are not there.
    """
    known = [
        (each.time, each.avatars[log.avatar].place.space if log.is_present(each, log.avatar) else OUTSIDE)
        for each in log.snapshots
    ]
    known += [
        (stamped.tick / TICKS_PER_SECOND, stamped.command.place.space)
        for stamped in log.commands
        if isinstance(stamped.command, MoveAvatar) and stamped.command.avatar == log.avatar
    ]
    return sorted(known, key=lambda each: each[0])


def time_to_reach(objective: Objective, log: DrillLog) -> Reading:
    moment = next((time for time, space in track(log) if space in objective.rooms), None)
    place = room_names(log, objective.rooms)
    return time_until(log, moment, f"Reached {place}.", f"Did not reach {place}.")


def time_to_safety(objective: Objective, log: DrillLog) -> Reading:
    safe = (PersonState.MUSTERED, PersonState.EXITED)
    moment = next((snapshot.time for snapshot in log.snapshots if snapshot.avatars[log.avatar].state in safe), None)
    goal = log.fate_of(log.avatar)["exit"] or "safety"
    return time_until(log, moment, f"Reached {goal}.", "Reached no muster station or exit.")


def time_in_rooms(objective: Objective, log: DrillLog) -> Reading:
    stays = [(time, then) for (time, space), (then, _) in itertools.pairwise(track(log)) if space in objective.rooms]
    place = room_names(log, objective.rooms)
    if not stays:
        return Reading(0, log.snapshots[-1].time, f"Was never in {place}.", Trend.RISING)
    return Reading(sum(then - time for time, then in stays), stays[0][0], f"Was in {place}.", Trend.RISING)


def health(objective: Objective, log: DrillLog) -> Reading:
    worst = min(log.snapshots, key=lambda snapshot: snapshot.avatars[log.avatar].health)
    avatar = worst.avatars[log.avatar]
    if avatar.health > 0.995:
        return Reading(avatar.health, log.snapshots[-1].time, "Came to no harm.", Trend.FALLING)
    cause = log.fate_of(log.avatar)["cause"]
    evidence = "Was overcome" if avatar.state == PersonState.DEAD else "Was harmed"
    return Reading(
        avatar.health, worst.time, f"{evidence} (cause: {cause})." if cause else f"{evidence}.", Trend.FALLING
    )
