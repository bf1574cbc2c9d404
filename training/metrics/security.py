"""The trainee's shots."""

from sim.scenario.lesson import Objective
from training.log import DrillLog
from training.metrics.reading import Reading, Trend, unobserved
from training.shooting import Result, Shot, score, shots_of


def bystanders_hit(objective: Objective, log: DrillLog) -> Reading:
    shots = _own_shots(log)
    if wrong := [shot for shot in shots if shot.result in (Result.BYSTANDER, Result.OWN_TEAM)]:
        evidence = f"{len(wrong)} of {len(shots)} shots hit someone who was no opponent."
        return Reading(len(wrong), wrong[0].event.time, evidence, Trend.RISING)
    evidence = "No shot hit anyone but an opponent." if shots else "Fired no shot."
    return Reading(0, log.snapshots[-1].time, evidence, Trend.RISING)


def accuracy(objective: Objective, log: DrillLog) -> Reading:
    if not (shots := _own_shots(log)):
        return unobserved("Fired no shot.")
    total = score(shots)
    return Reading(total.accuracy, shots[-1].event.time, f"{total.hits} of {total.shots} shots hit an opponent.")


def _own_shots(log: DrillLog) -> list[Shot]:
    return [shot for shot in shots_of(log) if shot.event.avatar == log.avatar]
