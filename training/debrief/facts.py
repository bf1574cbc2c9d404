"""What a debrief says of a drill, and the files that hold it for programs and spreadsheets."""

import dataclasses
import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from files.output import write_csv, write_text
from sim.harm import CAUSES, INJURED_DOSE
from sim.security.sides import is_detained
from training.assessment import Assessment, Finding, assess, assess_team
from training.debrief.comparison import BotRun
from training.debrief.names import DATA_FILES, TEAM_FILES, TRAINEE_FILES
from training.debrief.radio import RadioTime, radio_times
from training.debrief.security import SHOOTING_COLUMNS, Shooting, shooting
from training.debrief.timeline import Claim, Moment, claims, timeline
from training.log import DrillLog
from training.objectives import METRICS

FORMAT = 1

_LEAST_DOSE = 0.01
_OBJECTIVE_COLUMNS = (
    "objective", "result", "metric", "value", "unit", "at_least", "at_most", "time", "evidence", "competence", "weight",
    "critical",
)  # fmt: skip
_TRAINEE_COLUMNS = (
    "trainee", "name", "role", "result", "score", "passed", "outcome", "exit", "time", "health", "cause", "dose",
    "detained",
)  # fmt: skip


class Dose(NamedTuple):
    """The highest of one cause, and how many people reached each level."""

    cause: str
    highest: float
    exposed: int
    injured: int
    incapacitated: int


class Trainee(NamedTuple):
    number: int  # from 1
    name: str
    role: str
    assessment: Assessment
    fate: Mapping[str, Any]
    dose: float  # the highest, where 1 incapacitates


@dataclasses.dataclass(frozen=True)
class Facts:
    log: DrillLog
    assessment: Assessment  # of the first trainee
    timeline: list[Moment]
    claims: list[Claim]
    doses: list[Dose]
    bot: BotRun | None = None
    trainees: Sequence[Trainee] = ()
    team: Assessment | None = None  # if there were several
    shooting: Shooting | None = None  # in a security incident
    radio: Sequence[RadioTime] = ()


def gather(log: DrillLog) -> Facts:
    trainees = [_trainee(log, avatar) for avatar in log.trainees]
    first = trainees[0].assessment if trainees else assess(log)
    return Facts(
        log,
        first,
        timeline(log),
        claims(log),
        _doses(log),
        trainees=trainees,
        team=assess_team(log),
        shooting=shooting(log),
        radio=radio_times(log),
    )


def write_data(facts: Facts, folder: Path) -> None:
    everything, objectives, reports, moments = (folder / name for name in DATA_FILES)
    log, bot = facts.log, facts.bot
    data = {
        "format": FORMAT,
        "title": facts.assessment.title,
        "role": log.role_of(0).name if log.snapshots[0].avatars else None,
        **_outcome(log, facts.assessment),
        "reports": [claim._asdict() for claim in facts.claims],
        "timeline": [moment._asdict() for moment in facts.timeline],
        "doses": [dose._asdict() for dose in facts.doses],
        "bot": _outcome(*bot) if bot else None,
        "trainees": [
            {**_trainee_row(each), **_judgement(each.assessment, each.assessment.own_findings)}
            for each in facts.trainees
        ],
        "team": _judgement(facts.team, facts.team.findings) if facts.team else None,
        "security": facts.shooting.data if facts.shooting else None,
        "radio": [each._asdict() for each in facts.radio],
    }
    write_text(everything, json.dumps(data, indent=2) + "\n")
    write_csv(objectives, _OBJECTIVE_COLUMNS, map(_objective, facts.assessment.findings))
    write_csv(reports, Claim._fields, facts.claims)
    write_csv(moments, Moment._fields, facts.timeline)
    trainees, their_objectives = (folder / name for name in TRAINEE_FILES)
    write_csv(trainees, _TRAINEE_COLUMNS, (list(_trainee_row(each).values()) for each in facts.trainees))
    write_csv(their_objectives, ("trainee", "name", *_OBJECTIVE_COLUMNS), _everyones_objectives(facts))
    shots, radio = (folder / name for name in TEAM_FILES)
    shooters = (*facts.shooting.players, *facts.shooting.teams) if facts.shooting else ()
    write_csv(shots, SHOOTING_COLUMNS, (each.row for each in shooters))
    write_csv(radio, RadioTime._fields, facts.radio)


def _trainee(log: DrillLog, avatar: int) -> Trainee:
    dose = 1 - min(snapshot.avatars[avatar].health for snapshot in log.snapshots)
    body = log.snapshots[-1].avatars[avatar]
    fate = {**log.fate_of(avatar), "away": not log.is_present(log.snapshots[-1], avatar)}
    if is_detained(body):  # results that were made from a recording which was cut short do not say so
        fate["detained"] = True
    return Trainee(avatar + 1, log.name_of(avatar), body.role, assess(log, avatar), fate, dose)


def _trainee_row(trainee: Trainee) -> dict[str, object]:
    assessment = trainee.assessment
    values = (
        *(trainee.number, trainee.name, trainee.role, assessment.result.lower()),
        *(_rounded(assessment.score), assessment.passed),
        *(trainee.fate[key] for key in ("outcome", "exit", "time", "health", "cause")),
        *(_rounded(trainee.dose), bool(trainee.fate.get("detained"))),
    )
    return dict(zip(_TRAINEE_COLUMNS, values, strict=True))


def _everyones_objectives(facts: Facts) -> Iterator[tuple[object, ...]]:
    for trainee in facts.trainees:
        for finding in trainee.assessment.own_findings:
            yield trainee.number, trainee.name, *_objective(finding)
    for finding in facts.team.findings if facts.team else ():
        yield None, "team", *_objective(finding)


def _outcome(log: DrillLog, assessment: Assessment) -> dict[str, Any]:
    return {"whole": log.whole, **_judgement(assessment, assessment.findings), "summary": dict(log.summary)}


def _judgement(assessment: Assessment, findings: Sequence[Finding]) -> dict[str, Any]:
    return {
        "scored": assessment.scored,
        "score": _rounded(assessment.score),
        "pass_mark": assessment.pass_mark,
        "passed": assessment.passed,
        "critical_errors": [
            {"time": _rounded(error.moment), "text": error.text} for error in assessment.critical_errors
        ],
        "objectives": [dict(zip(_OBJECTIVE_COLUMNS, _objective(each), strict=True)) for each in findings],
        "competences": assessment.competences,
    }


def _objective(finding: Finding) -> tuple[object, ...]:
    objective = finding.objective
    return (
        *(objective.text, finding.verdict.value, objective.metric),
        *(_rounded(finding.value), METRICS[objective.metric].unit, objective.at_least, objective.at_most),
        *(_rounded(finding.moment), finding.evidence, objective.competence, objective.weight, objective.critical),
    )


def _doses(log: DrillLog) -> list[Dose]:
    taken = {cause: np.array([person[f"{cause}_dose"] for person in log.people], float) for cause in CAUSES}
    return [
        Dose(cause, float(doses.max()), *(int((doses >= level).sum()) for level in (_LEAST_DOSE, INJURED_DOSE, 1)))
        for cause, doses in taken.items()
        if (doses >= _LEAST_DOSE).any()
    ]


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 4)
