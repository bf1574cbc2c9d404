"""Measures a drill by each of `sim.scenario.lesson.METRICS`."""

from sim.scenario.lesson import Objective
from training.log import DrillLog
from training.metrics import conduct, organising, outcome, security, work
from training.metrics.reading import Reading, unobserved

OF_THE_TRAINEE = {
    "time-to-alarm": work.time_to_alarm,
    "time-to-reach": conduct.time_to_reach,
    "time-to-safety": conduct.time_to_safety,
    "time-to-task": work.time_to_task,
    "time-in-rooms": conduct.time_in_rooms,
    "health": conduct.health,
    "tasks-done": work.tasks_done,
    "rooms-searched": work.rooms_searched,
    "false-clears": work.false_clears,
    "orders-obeyed": work.orders_obeyed,
    "false-reports": work.false_reports,
    "hot-doors-opened": work.hot_doors_opened,
    "count-error": work.count_error,
    "triage-correct": work.triage_correct,
    "time-off-post": organising.time_off_post,
    "idle-time": organising.idle_time,
    "duplicate-searches": organising.duplicate_searches,
    "bystanders-hit": security.bystanders_hit,
    "accuracy": security.accuracy,
}
_OF_THE_SHIP = {
    "doors-shut": outcome.doors_shut,
    "fire-power": outcome.fire_power,
    "people-safe": outcome.people_safe,
    "people-entering": outcome.people_entering,
    "lifejackets": outcome.lifejackets,
    "deaths": outcome.deaths,
    "rooms-uncovered": organising.rooms_uncovered,
}


def measure(objective: Objective, log: DrillLog) -> Reading:
    if not log.snapshots:
        return unobserved("Nothing was recorded.")
    if objective.metric in _OF_THE_SHIP:
        return _OF_THE_SHIP[objective.metric](objective, log)
    if not log.snapshots[0].avatars:
        return unobserved("There was no trainee.")
    return OF_THE_TRAINEE[objective.metric](objective, log)
