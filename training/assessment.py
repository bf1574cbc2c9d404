"""Judges a drill against its objectives.

The score is the share of the observed objectives' weight that was met. A critical error fails the lesson whatever the
score. A drill that was cut short is held against nobody: what more time could have changed is not observed, and there
is no result unless the rest decides it.

A lone trainee answers for every objective. Among several, each answers for their own deeds, and what became of the
people and the ship is judged apart, as the team's. Whoever holds another post than the lesson's answers for the work of
that post, and for whoever dropped out and stayed away, the drill was cut short.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from training.log import DrillLog
from training.metrics import OF_THE_TRAINEE, measure
from training.metrics.reading import TRAINEE, Trend
from training.metrics.work import wrongly_cleared
from training.objectives import COMPETENCES, METRICS, Objective, lesson_of, post_objectives, usual_objectives

_ROUNDING = 1e-9


class Verdict(StrEnum):
    MET = "met"
    NOT_MET = "not met"
    NOT_OBSERVED = "not observed"


@dataclass(frozen=True)
class Finding:
    objective: Objective
    verdict: Verdict
    value: float | None  # in the metric's unit; None if there was nothing to measure, or it never happened
    moment: float | None  # the time in the drill that shows it
    evidence: str  # such as "Raised the alarm."
    cut_short: bool = False  # not observed, but more time might have shown it
    of_the_team: bool = False  # and so no part of this trainee's result

    @property
    def amount(self) -> str:
        """The value with its unit."""
        return "none" if self.value is None else _shown(self.value, METRICS[self.objective.metric].unit)

    @property
    def metric(self) -> str:
        """Such as "Time from the alarm to safety: 41 s (at most 60 s)"."""
        objective, metric = self.objective, METRICS[self.objective.metric]
        limits = (("at least", objective.at_least), ("at most", objective.at_most))
        marks = ", ".join(f"{words} {_shown(limit, metric.unit)}" for words, limit in limits if limit is not None)
        return f"{metric.label}: {self.amount} ({marks})"

    @property
    def competence(self) -> str:
        """Its code and its words."""
        return f"{self.objective.competence}: {COMPETENCES[self.objective.competence]}"


@dataclass(frozen=True)
class CriticalError:
    moment: float | None
    text: str


@dataclass(frozen=True)
class Assessment:
    title: str
    findings: tuple[Finding, ...]
    critical_errors: tuple[CriticalError, ...]
    scored: bool  # False for a tutorial, for a drill that is no lesson, and with no trainee
    pass_mark: float | None  # None if not scored
    score: float | None  # 0 to 1; None if not scored, or if nothing was observed
    passed: bool | None  # None if not scored, or cut short before it was decided

    @property
    def result(self) -> str:
        if not self.scored:
            return "Not scored"
        if self.passed is None:
            return "Not decided"
        return "Passed" if self.passed else "Not passed"

    @property
    def own_findings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if not finding.of_the_team)

    @property
    def competences(self) -> dict[str, Verdict]:
        """For each code that the objectives name: not met if any of its objectives is, and else met if any is."""
        order, own = (Verdict.NOT_MET, Verdict.MET, Verdict.NOT_OBSERVED), self.own_findings
        verdicts = {code: [f.verdict for f in own if f.objective.competence == code] for code in COMPETENCES}
        return {code: min(found, key=order.index) for code, found in verdicts.items() if found}


def assess(log: DrillLog, avatar: int = TRAINEE, in_team: bool = False) -> Assessment:
    """Of one trainee. Among others, or `in_team`, the team's objectives are reported but do not count."""
    log = replace(log, avatar=avatar)
    in_team = in_team or len(log.trainees) > 1
    all_finished = bool(log.trainees) and all(map(log.has_finished, log.trainees))
    finished = bool(log.trainees) and log.has_finished(avatar)
    objectives, own_log = _objectives(log), log
    if log.is_team and log.trainees:
        own_log = replace(log, whole=log.whole and log.is_present(log.snapshots[-1], avatar))
        if (post := log.post_of(avatar)) and post is not log.scenario.post:
            burned = {fire.space for snapshot in log.snapshots for fire in snapshot.fires}
            objectives = (
                *post_objectives(post, burned),
                *(each for each in objectives if each.metric not in OF_THE_TRAINEE),
            )
    findings = tuple(
        _judge(objective, own_log, finished)
        if objective.metric in OF_THE_TRAINEE
        else replace(_judge(objective, log, all_finished), of_the_team=in_team)
        for objective in objectives
    )
    own = [finding for finding in findings if not finding.of_the_team]
    errors = _critical_errors(wrongly_cleared(log), own)
    return replace(_decide(log, own, errors, finished), findings=findings)


def assess_team(log: DrillLog) -> Assessment | None:
    """On what became of the people and the ship. None unless there were several trainees."""
    if len(log.trainees) < 2:
        return None
    finished = all(map(log.has_finished, log.trainees))
    findings = [_judge(each, log, finished) for each in _objectives(log) if each.metric not in OF_THE_TRAINEE]
    return _decide(log, findings, _critical_errors([], findings), finished)


def _objectives(log: DrillLog) -> tuple[Objective, ...]:
    if lesson := lesson_of(log.scenario):
        return lesson.objectives
    return usual_objectives(replace(log.scenario, time_limit=log.time_allowed), bool(log.trainees))


def _decide(log: DrillLog, counted: Sequence[Finding], errors: tuple[CriticalError, ...], finished: bool) -> Assessment:
    lesson, findings = lesson_of(log.scenario), tuple(counted)
    title = lesson.title if lesson else log.scenario.name
    if not (lesson and lesson.scored and log.trainees and (findings or errors)):
        return Assessment(title, findings, errors, scored=False, pass_mark=None, score=None, passed=None)
    met, missed = (sum(f.objective.weight for f in findings if f.verdict == v) for v in (Verdict.MET, Verdict.NOT_MET))
    score = met / (met + missed) if met + missed else None
    pending = [finding.objective for finding in findings if finding.cut_short]
    at_stake = sum(objective.weight for objective in pending)
    needed = lesson.pass_mark * (met + missed + at_stake) - _ROUNDING
    safe_from_errors = (finished or not pending) and not any(each.critical for each in pending)
    passed: bool | None = None
    if errors or met + at_stake < needed:
        passed = False
    elif score is not None and met >= needed and safe_from_errors:
        passed = True
    return Assessment(title, findings, errors, scored=True, pass_mark=lesson.pass_mark, score=score, passed=passed)


def _judge(objective: Objective, log: DrillLog, finished: bool) -> Finding:
    """A trainee who has `finished` can do no more, though the passengers may still be on their way."""
    reading, least, most = measure(objective, log), objective.at_least, objective.at_most
    if (value := reading.value) is None:
        return Finding(objective, Verdict.NOT_OBSERVED, None, None, reading.evidence, not (log.whole or finished))
    low, high = least is not None and value < least - _ROUNDING, most is not None and value > most + _ROUNDING
    shown = None if reading.trend == Trend.AWAITED else value
    verdict = Verdict.NOT_MET if low or high or shown is None else Verdict.MET
    stands = {
        Trend.SETTLED: True,
        Trend.RISING: high or (not low and most is None),
        Trend.FALLING: low or (not high and least is None),
        Trend.AWAITED: high,
        Trend.OPEN: False,
    }[reading.trend]
    if log.whole or stands or (finished and (verdict == Verdict.MET or objective.metric in OF_THE_TRAINEE)):
        return Finding(objective, verdict, shown, reading.moment, reading.evidence)
    evidence = f"{reading.evidence} The drill was cut short."
    return Finding(objective, Verdict.NOT_OBSERVED, shown, reading.moment, evidence, cut_short=True)


def _critical_errors(cleared: Sequence[tuple[float, str]], findings: Sequence[Finding]) -> tuple[CriticalError, ...]:
    """An occupied room declared clear is one in every drill, whatever its objectives."""
    errors = [CriticalError(moment, text) for moment, text in cleared]
    errors += [
        CriticalError(finding.moment, f"{finding.objective.text.rstrip('.')}: not met. {finding.evidence}")
        for finding in findings
        if finding.objective.critical and finding.verdict == Verdict.NOT_MET
        if finding.objective.metric != "false-clears"
    ]
    return tuple(sorted(errors, key=lambda error: error.moment or 0.0))


def _shown(value: float, unit: str) -> str:
    return f"{value:.0%}" if unit == "share" else f"{round(value, 1):g} {unit}".strip()
