"""What the runs of a design show. These structures are the content of `analysis.json`, where infinity is null."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import Literal

import msgspec

from sim.scenario.model import Scenario
from study.analysis.design import LONGEST_EMBARKATION, CaseRuns, Design, Standard
from study.analysis.run import Congestion, Queue, Run
from study.analysis.statistics import BATCH, FULL_RUNS, Interval, converged_after, p95, quantile_interval

_NEEDED_FOR_CASE = {"night": "passenger berths", "day": "public spaces"}
_BENCHMARK_DOOR_FLOW = 1.33  # persons per metre per second
_LISTED = 10  # of queues and of rooms


class Use(msgspec.Struct):
    """Of an exit, a muster station or a stair: the people in a run."""

    name: str
    mean: float
    fewest: int
    most: int
    last_arrival: float | None  # the mean over the runs that used it; not taken on stairs


class CongestedPlace(msgspec.Struct):
    name: str
    deck: str
    position: tuple[float, float]
    runs: int
    significant_runs: int
    longest_seconds: int
    peak_density: float


class QueuePlace(msgspec.Struct):
    name: str
    kind: str
    deck: str
    position: tuple[float, float]
    longest_queue: int
    person_seconds: float  # the mean over all runs


class Loss(msgspec.Struct):
    """A run in which not everyone became safe."""

    seed: int
    dead: int
    remaining: int
    last_out: float | None


class CaseFindings(msgspec.Struct):
    name: str
    title: str
    people: int
    runs: int
    p95: float
    p95_interval: Interval
    duration: float  # the 95th percentile, from the alarm
    duration_interval: Interval
    fastest: float
    median: float
    slowest: float
    converged: bool
    converged_after: int | None
    p95_seed: int
    seeds: list[int]
    times: list[float]
    incomplete: list[Loss]
    left_behind: dict[str, float]  # people in a run, by the room that they started in
    last_rooms: dict[str, float]  # the mean of the last arrival from each
    exits: list[Use]
    stairs: list[Use]
    congestion: list[CongestedPlace]
    queues: list[QueuePlace]
    assumptions: list[str]


class Performance(msgspec.Struct):
    verdict: Literal["met", "not met", "not shown"]
    provisional: bool  # whether the verdict has reservations that could overturn it
    case: str  # the one that governs
    duration: float  # T
    embarkation: float  # E+L
    total: float
    allowed: float  # n
    limit: float  # on T
    ro_ro: bool
    zones: int
    reservations: list[str]


class DesignFindings(msgspec.Struct):
    name: str
    standard: Performance
    cases: list[CaseFindings]

    @property
    def governing(self) -> CaseFindings:
        return next(case for case in self.cases if case.name == self.standard.case)


def find(design: Design) -> DesignFindings:
    standard = design.standard
    cases = [_find_in_case(case, standard) for case in design.cases]
    worst = max(cases, key=lambda case: case.duration)
    verdict: Literal["met", "not met", "not shown"] = "met" if standard.is_met_by(worst.duration) else "not met"
    if any(case.incomplete or not case.people for case in cases):
        verdict = "not shown"
    reservations = [*_reservations_on_cases(design), *_reservations_on_runs(design, cases)]
    performance = Performance(
        verdict=verdict,
        provisional=bool(reservations) and verdict != "not shown" and standard.embarkation <= LONGEST_EMBARKATION,
        case=worst.name,
        duration=worst.duration,
        embarkation=standard.embarkation,
        total=round(standard.total(worst.duration), 2),
        allowed=standard.allowed,
        limit=round(standard.limit, 2),
        ro_ro=standard.ro_ro,
        zones=standard.zones,
        reservations=reservations,
    )
    return DesignFindings(design.name, performance, cases)


def last_arrivals(runs: Sequence[Run]) -> dict[str, float]:
    """When the last person from each room was safe, as a mean over the runs in which someone from it was."""
    return {room: round(fmean(times), 1) for room, times in _gather(run.last_arrivals for run in runs).items()}


def _find_in_case(case: CaseRuns, standard: Standard) -> CaseFindings:
    runs = case.runs
    times, durations = [run.time for run in runs], [round(run.duration, 2) for run in runs]
    settled = converged_after(durations, standard.limit)
    left = {room: round(sum(lost) / len(runs), 2) for room, lost in _gather(run.left_behind for run in runs).items()}
    return CaseFindings(
        name=case.name,
        title=case.title,
        people=runs[0].people,
        runs=len(runs),
        p95=p95(times),
        p95_interval=quantile_interval(times),
        duration=p95(durations),
        duration_interval=quantile_interval(durations),
        fastest=min(times),
        median=round(median(times), 2),
        slowest=max(times),
        converged=settled is not None,
        converged_after=settled,
        p95_seed=runs[times.index(p95(times))].seed,
        seeds=[run.seed for run in runs],
        times=times,
        incomplete=[Loss(run.seed, run.dead, run.remaining, run.last_out) for run in runs if not run.complete],
        left_behind=_greatest(left),
        last_rooms=_greatest(last_arrivals(runs)),
        exits=_uses(_gather(run.exits for run in runs), _gather(run.exits_cleared for run in runs)),
        stairs=sorted(_uses(_gather(run.stairs for run in runs), {}), key=lambda use: -use.mean),
        congestion=_congested_places(runs),
        queues=_queue_places(runs),
        assumptions=list(case.assumptions),
    )


def _gather(by_run: Iterable[Mapping[str, float]]) -> dict[str, list[float]]:
    gathered = defaultdict(list)
    for figures in by_run:
        for name, figure in figures.items():
            gathered[name].append(figure)
    return gathered


def _greatest(figures: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(figures.items(), key=lambda item: -item[1])[:_LISTED])


def _uses(counts: Mapping[str, list[float]], cleared: Mapping[str, list[float]]) -> list[Use]:
    last = {name: round(fmean(times), 1) for name, times in cleared.items()}
    return [
        Use(name, round(fmean(people), 1), int(min(people)), int(max(people)), last.get(name))
        for name, people in counts.items()
    ]


def _congested_places(runs: Sequence[Run]) -> list[CongestedPlace]:
    by_space: dict[tuple[str, str], list[Congestion]] = defaultdict(list)
    for spell in (spell for run in runs for spell in run.congestion):
        by_space[spell.name, spell.deck].append(spell)
    places = [
        CongestedPlace(
            name=name,
            deck=deck,
            position=max(spells, key=lambda spell: spell.seconds).position,
            runs=len(spells),
            significant_runs=sum(spell.significant for spell in spells),
            longest_seconds=max(spell.seconds for spell in spells),
            peak_density=max(spell.peak_density for spell in spells),
        )
        for (name, deck), spells in by_space.items()
    ]
    return sorted(places, key=lambda place: (-place.significant_runs, -place.runs, -place.longest_seconds))


def _queue_places(runs: Sequence[Run]) -> list[QueuePlace]:
    by_opening: dict[tuple[str, str, str, tuple[float, float]], list[Queue]] = defaultdict(list)
    for queue in (queue for run in runs for queue in run.queues):
        by_opening[queue.name, queue.kind, queue.deck, queue.position].append(queue)
    places = [
        QueuePlace(
            *opening,
            longest_queue=max(queue.longest_queue for queue in queues),
            person_seconds=round(sum(queue.person_seconds for queue in queues) / len(runs), 1),
        )
        for opening, queues in by_opening.items()
    ]
    return sorted(places, key=lambda place: -place.person_seconds)[:_LISTED]


def _reservations_on_cases(design: Design) -> Iterable[str]:
    """How the cases differ from those that the guidelines ask for."""
    if not design.derived:
        yield "A scenario was run as written. The guidelines ask for four cases, which analysing the ship derives."
        for case in design.cases:
            if departures := _departures(case.scenario):
                yield f"{case.title}: unlike the guidelines' cases, it has {' and '.join(departures)}."
        return
    if design.omitted:
        yield f"The guidelines also ask for cases that were not run: {', '.join(design.omitted)}."
    offered = {*design.omitted, *(case.name for case in design.cases)}
    for name, rooms in _NEEDED_FOR_CASE.items():
        if name not in offered:
            yield f"The ship's file gives no {rooms}, so there is no {name} case."


def _reservations_on_runs(design: Design, cases: Sequence[CaseFindings]) -> Iterable[str]:
    """Why the runs may say less than they seem to."""
    if (fewest := min(case.runs for case in cases)) < BATCH:
        yield f"The guidelines ask for at least {BATCH} runs of a case, and this analysis has {fewest}."
    for case in cases:
        low, high = case.duration_interval
        if not case.people:
            yield f"{case.title}: nobody is aboard."
        if case.incomplete:
            yield (
                f"{case.title}: in {len(case.incomplete)} of {case.runs} runs, people died or were still aboard "
                "at the end. Those runs have no time, and rank as the slowest."
            )
        if not case.converged and BATCH <= case.runs < FULL_RUNS:
            yield f"{case.title}: the 95th percentile has not converged. Make more runs."
        if low <= design.standard.limit < high < math.inf:
            yield f"{case.title}: the limit lies within the 95th percentile's interval."


def _departures(scenario: Scenario) -> list[str]:
    present = {
        "full behaviour": scenario.behaviour != "plain",
        "a hazard video": bool(scenario.videos),
        "events": bool(scenario.events),
        "another cap on the flow through doors": scenario.door_flow_cap != _BENCHMARK_DOOR_FLOW,
    }
    return [departure for departure, is_present in present.items() if is_present]
