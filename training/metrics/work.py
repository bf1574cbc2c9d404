"""The trainee's tasks, orders and reports."""

import dataclasses
import re
from collections.abc import Sequence

from sim.clock import TICKS_PER_SECOND
from sim.commands import Explode, LetInWater, Release, StartFire
from sim.scenario.lesson import Objective
from sim.snapshot import Deed, Order
from training.log import DrillLog
from training.metrics.conduct import track
from training.metrics.reading import (
    TAGGING,
    Reading,
    Trend,
    deeds,
    everyones_tags,
    listed,
    members,
    room_names,
    time_until,
    unobserved,
)

_HAZARDS = (StartFire, Release, LetInWater, Explode)


def time_to_alarm(objective: Objective, log: DrillLog) -> Reading:
    starts = [event.at for event in log.scenario.events if isinstance(event.command, _HAZARDS)]
    starts += [each.tick / TICKS_PER_SECOND for each in log.commands if isinstance(each.command, _HAZARDS)]
    starts += [max(video.start, 0.0) for video in log.scenario.videos]
    starts += [log.scenario.security.begins] if log.scenario.security else []
    since, last = min(starts, default=0.0), log.snapshots[-1]
    moment = next((deed.time for deed in deeds(log, "raise-alarm")), None)
    if moment is None and last.alarm_time is not None and last.alarm_time - since <= (objective.at_most or 0.0):
        return unobserved("The alarm sounded before the trainee's time was up.")
    return time_until(log, moment, "Raised the alarm.", "Did not raise the alarm.", since)


def time_to_task(objective: Objective, log: DrillLog) -> Reading:
    if done := _tasks(objective, log):
        return time_until(log, done[0].time, _told(done[0]), "")
    return time_until(log, None, "", f'Never did "{objective.task}".')


def tasks_done(objective: Objective, log: DrillLog) -> Reading:
    """The same task on the same subject counts once."""
    firsts = {deed.subject: deed for deed in reversed(_tasks(objective, log))}
    if not firsts:
        return Reading(0, log.snapshots[-1].time, f'Never did "{objective.task}".', Trend.RISING)
    latest = max(firsts.values(), key=lambda deed: deed.time)
    evidence = _told(latest) if len(firsts) == 1 else f'Did "{objective.task}" {len(firsts)} times.'
    return Reading(len(firsts), latest.time, evidence, Trend.RISING)


def rooms_searched(objective: Objective, log: DrillLog) -> Reading:
    if not (rooms := _own_share(objective.rooms, log)):
        return unobserved("Others searched them all while the trainee was not there.")
    objective = dataclasses.replace(objective, rooms=rooms)
    entered = {space: time for time, space in reversed(track(log))}
    tagged = {deed.subject: deed.time for deed in deeds(log, *TAGGING)}
    times = {room: tagged[room] for room in objective.rooms if room in tagged and room in entered}
    searched = [room for room, time in times.items() if entered[room] <= time]
    share = len(searched) / len(objective.rooms)
    if share == 1:
        return Reading(share, max(times.values()), "Entered and tagged every one.", Trend.RISING)
    untagged = [room for room in objective.rooms if room not in tagged]
    unseen = [room for room in objective.rooms if room in tagged and room not in searched]
    faults = (("Tagged without going in", unseen), ("Not tagged", untagged))
    evidence = " ".join(f"{fault}: {room_names(log, rooms)}." for fault, rooms in faults if rooms)
    return Reading(
        share, min((tagged[room] for room in unseen), default=log.snapshots[-1].time), evidence, Trend.RISING
    )


def wrongly_cleared(log: DrillLog) -> list[tuple[float, str]]:
    """The moment and the words for each occupied room that the trainee declared clear."""
    wrong = {deed.subject: deed.time for deed in reversed(deeds(log, "tag-clear")) if deed.claimed != deed.truth}
    return sorted(
        (time, f"Declared {room_names(log, [room])} clear with someone in it.")
        for room, time in wrong.items()
        if room is not None
    )


def false_clears(objective: Objective, log: DrillLog) -> Reading:
    if wrong := wrongly_cleared(log):
        return Reading(len(wrong), wrong[0][0], " ".join(text for _, text in wrong), Trend.RISING)
    if not (tags := deeds(log, "tag-clear")):
        return unobserved("Declared no room clear.")
    return Reading(0, tags[-1].time, "Every room declared clear was empty.", Trend.RISING)


def hot_doors_opened(objective: Objective, log: DrillLog) -> Reading:
    opened = {deed.subject: deed.time for deed in reversed(deeds(log, "open-door")) if deed.truth == "hot"}
    if opened:
        names = [log.scenario.layout.ship.doors[door].name for door in opened if door is not None]
        return Reading(len(opened), min(opened.values()), f"Opened while hot: {listed(names)}.", Trend.RISING)
    if not (felt := [deed for deed in deeds(log, "feel-door") if deed.truth == "hot"]):
        return unobserved("Touched no hot door.")
    return Reading(0, felt[0].time, "Found a door hot, and left it shut.", Trend.RISING)


def orders_obeyed(objective: Objective, log: DrillLog) -> Reading:
    orders = [event for event in log.events if isinstance(event, Order) and event.avatar == log.avatar]
    if not orders:
        return Reading(0, log.snapshots[-1].time, "Gave no order.", Trend.RISING)
    obeyed, noticed = sum(order.obeyed for order in orders), sum(order.noticed for order in orders)
    evidence = f"Orders given: {len(orders)}. They were noticed {noticed} times and obeyed {obeyed} times."
    return Reading(obeyed, max(orders, key=lambda order: order.obeyed).time, evidence, Trend.RISING)


def false_reports(objective: Objective, log: DrillLog) -> Reading:
    if not (reports := deeds(log, "report")):
        return unobserved("Made no report.")
    if wrong := [deed for deed in reports if deed.claimed != deed.truth]:
        return Reading(len(wrong), wrong[0].time, _compared(wrong[0]), Trend.RISING)
    return Reading(0, reports[-1].time, "Every report was true.", Trend.RISING)


def count_error(objective: Objective, log: DrillLog) -> Reading:
    reports = [deed for deed in deeds(log, "report") if _number(deed.claimed) is not None]
    if not reports:
        return Reading(0, log.snapshots[-1].time, "Reported no count.", Trend.AWAITED)
    last = reports[-1]
    claimed, truth = _number(last.claimed) or 0, _number(last.truth) or 0
    return Reading(abs(claimed - truth), last.time, _compared(last))


def triage_correct(objective: Objective, log: DrillLog) -> Reading:
    """Of the groups' people, or with no groups of those who were tagged. The last tag on each counts."""
    tags = {deed.subject: deed for deed in deeds(log, "triage")}
    people = members(objective, log).tolist() if objective.groups else list(tags)
    if not people:
        return unobserved("Tagged nobody.")
    given = [tags[person] for person in people if person in tags]
    wrong = [deed for deed in given if deed.claimed != deed.truth]
    evidence = f"Tagged {len(given)} of {len(people)}." + "".join(
        f" Gave {deed.claimed} where START gives {deed.truth}." for deed in wrong
    )
    moment = wrong[0].time if wrong else max((deed.time for deed in given), default=log.snapshots[-1].time)
    return Reading((len(given) - len(wrong)) / len(people), moment, evidence)


def _own_share(rooms: Sequence[int], log: DrillLog) -> tuple[int, ...]:
    """In a team, less the rooms that others tagged while the trainee was not there, or was tagging too."""
    tags = everyones_tags(log)
    own = {tag.subject for tag in tags if tag.avatar == log.avatar and tag.subject in rooms}
    spared = {tag.subject for tag in tags if log.is_team and (own or not log.was_present_at(tag.time, log.avatar))}
    return tuple(room for room in rooms if room in own or room not in spared)


def _tasks(objective: Objective, log: DrillLog) -> list[Deed]:
    subjects = set(members(objective, log).tolist() if objective.groups else (*objective.rooms, *objective.doors))
    anywhere = not (objective.groups or subjects)
    return [deed for deed in deeds(log, objective.task) if anywhere or deed.subject in subjects]


def _told(deed: Deed) -> str:
    return f'Did "{deed.task}": {deed.text.rstrip(".")}.'


def _compared(report: Deed) -> str:
    return f'Reported "{report.claimed}" when the truth was "{report.truth}".'


def _number(words: str | None) -> int | None:
    found = re.match(r"\d+", words or "")
    return int(found[0]) if found else None
