"""Two designs on the same seeds. Every difference is the second design's time less the first's."""

import math
from statistics import median
from typing import Literal

import msgspec

from study.analysis.findings import CaseFindings, DesignFindings
from study.analysis.statistics import UNBOUNDED, Interval, p95, p95_difference_interval, quantile_interval

Outcome = Literal["faster", "slower", "no clear difference", "not comparable"]


class Comparison(msgspec.Struct):
    case: str
    title: str
    seeds: list[int]
    differences: list[float]  # one for each seed
    p95_difference: float
    p95_difference_interval: Interval
    median_difference: float
    median_difference_interval: Interval
    second_is: Outcome  # by the median's interval


def compare(first: DesignFindings, second: DesignFindings) -> list[Comparison]:
    """Cases are paired by name, or as they are where each design has one."""
    if len(first.cases) == len(second.cases) == 1:
        pairs = [(first.cases[0], second.cases[0])]
    else:
        pairs = [(ours, theirs) for ours in first.cases for theirs in second.cases if ours.name == theirs.name]
    return [_compare(*pair) for pair in pairs if set(pair[0].seeds) & set(pair[1].seeds)]


def _compare(first: CaseFindings, second: CaseFindings) -> Comparison:
    ours, theirs = (dict(zip(case.seeds, case.times, strict=True)) for case in (first, second))
    seeds = [seed for seed in ours if seed in theirs]
    before, after = [ours[seed] for seed in seeds], [theirs[seed] for seed in seeds]
    differences = [round(theirs[seed] - ours[seed], 2) for seed in seeds]
    if math.inf in (*before, *after):
        return Comparison(
            first.name, first.title, seeds, differences, math.nan, UNBOUNDED, math.nan, UNBOUNDED, "not comparable"
        )
    interval = quantile_interval(differences, 0.5)
    return Comparison(
        case=first.name,
        title=first.title,
        seeds=seeds,
        differences=differences,
        p95_difference=round(p95(after) - p95(before), 2),
        p95_difference_interval=Interval(*(round(end, 2) for end in p95_difference_interval(before, after))),
        median_difference=round(median(differences), 2),
        median_difference_interval=interval,
        second_is="faster" if interval.high < 0 else "slower" if interval.low > 0 else "no clear difference",
    )
