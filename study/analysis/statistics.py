"""What a sample of run times supports. A run in which not everyone became safe has an infinite time."""

import bisect
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

PERCENTILE = 95
CONFIDENCE = 0.95
BATCH = 50  # runs between tests of convergence, and the fewest that make an analysis
FULL_RUNS = 500  # which need no test of convergence

_RESAMPLES = 2000


class Interval(NamedTuple):
    """An end is infinite where the runs are too few to bound it."""

    low: float
    high: float


UNBOUNDED = Interval(-math.inf, math.inf)


def p95(times: Sequence[float]) -> float:
    """The time of the first run beyond the quickest 95%: the 48th of 50, or the 476th of 500."""
    return sorted(times)[_place_of_p95(len(times))]


def running_p95(times: Sequence[float]) -> list[float]:
    """The 95th percentile as it stood after each run."""
    ordered: list[float] = []
    course = []
    for time in times:
        bisect.insort(ordered, time)
        course.append(ordered[_place_of_p95(len(ordered))])
    return course


def quantile_interval(values: Sequence[float], share: float = PERCENTILE / 100) -> Interval:
    """Two of the values, which enclose the true quantile with 95% confidence or more, whatever the distribution.

    The number of values below the quantile is binomial, and at most 2.5% of that law is left out at each end.
    """
    count, tail = len(values), (1 - CONFIDENCE) / 2
    chances = np.cumsum([_binomial(count, below, share) for below in range(count + 1)])
    ranked = [-math.inf, *sorted(values), math.inf]
    return Interval(ranked[int((chances <= tail).sum())], ranked[int((chances < 1 - tail).sum()) + 1])


def converged_after(times: Sequence[float], limit: float) -> int | None:
    """The first multiple of 50 runs at which the 95th percentile had settled, for its distance from the limit."""
    course = running_p95(times)
    for count in range(BATCH, len(times) + 1, BATCH):
        low, high = min(course[count - BATCH : count]), max(course[count - BATCH : count])
        if low == math.inf or (high < math.inf and abs(limit - (high + low) / 2) >= high - low):
            return count
    return None


def has_converged(times: Sequence[float], limit: float) -> bool:
    """`times` are durations in the order of their seeds, and `limit` is the longest that the standard allows."""
    return converged_after(times, limit) is not None


def p95_difference_interval(first: Sequence[float], second: Sequence[float]) -> Interval:
    """Of the second's 95th percentile less the first's, by a bootstrap that draws each seed's two runs together."""
    if len(first) < BATCH or math.inf in (*first, *second):
        return UNBOUNDED
    draws = np.random.default_rng(0).integers(len(first), size=(_RESAMPLES, len(first)))
    before, after = (np.sort(np.array(times)[draws])[:, _place_of_p95(len(first))] for times in (first, second))
    return Interval(*np.quantile(after - before, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]).tolist())


def _place_of_p95(count: int) -> int:
    return count * PERCENTILE // 100


def _binomial(count: int, hits: int, chance: float) -> float:
    ways = math.lgamma(count + 1) - math.lgamma(hits + 1) - math.lgamma(count - hits + 1)
    return math.exp(ways + hits * math.log(chance) + (count - hits) * math.log1p(-chance))
