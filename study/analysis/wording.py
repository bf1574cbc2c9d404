"""The findings in words, for the page and the terminal alike."""

import math

from study.analysis.comparison import Comparison
from study.analysis.design import LONGEST_EMBARKATION
from study.analysis.findings import CaseFindings, DesignFindings
from study.analysis.statistics import BATCH, Interval

_NAMED = 5  # congested places in a terminal's line


def clock(seconds: float | None) -> str:
    if seconds is None or not math.isfinite(seconds):
        return "none"
    return "{}{}:{:02}".format("-" * (round(seconds) < 0), *divmod(abs(round(seconds)), 60))


def signed(seconds: float) -> str:
    return f"{seconds:+.1f} s" if math.isfinite(seconds) else "none"


def span(interval: Interval) -> str:
    if not math.isfinite(interval.low):
        return "unknown"
    return clock(interval.low) + (f" to {clock(interval.high)}" if math.isfinite(interval.high) else " or more")


def signed_span(interval: Interval) -> str:
    return " to ".join(map(signed, interval)) if all(map(math.isfinite, interval)) else "unknown"


def convergence(case: CaseFindings) -> str:
    if case.converged:
        return f"converged after {case.converged_after}"
    return "too few to converge" if case.runs < BATCH else "not converged"


def verdict(design: DesignFindings) -> str:
    standard = design.standard
    if standard.verdict == "not shown":
        lost = any(case.incomplete for case in design.cases)
        reason = "in some runs, not everyone became safe" if lost else "a case has no people"
        return f"The performance standard is not shown to be met: {reason}."
    if standard.embarkation > LONGEST_EMBARKATION:
        return (
            f"The performance standard is not met: E+L is {clock(standard.embarkation)}, "
            f"and may be at most {clock(LONGEST_EMBARKATION)}. T is {clock(standard.duration)}."
        )
    figures = (
        f"T is {clock(standard.duration)}, and with E+L of {clock(standard.embarkation)} the total is "
        f"{clock(standard.total)}, where {clock(standard.allowed)} is allowed."
    )
    if standard.provisional:
        side = "within" if standard.verdict == "met" else "beyond"
        return f"Provisional, for the reasons below: these runs are {side} the performance standard. {figures}"
    return f"The performance standard is {standard.verdict}: {figures}"


def describe_design(design: DesignFindings) -> list[str]:
    lines = [f"{design.name} (times in min:s)"]
    for case in design.cases:
        lines.append(
            f"  {case.title}: 95th percentile {clock(case.p95)} (95% interval: {span(case.p95_interval)}); "
            f"{case.runs} run{'s' * (case.runs > 1)}, {convergence(case)}."
        )
        if significant := [place.name for place in case.congestion if place.significant_runs]:
            more = f", and {len(significant) - _NAMED} more" if len(significant) > _NAMED else ""
            lines.append(f"    Significant congestion: {', '.join(significant[:_NAMED])}{more}.")
    return [*lines, f"  {verdict(design)}", *(f"  - {reservation}" for reservation in design.standard.reservations)]


def describe_comparison(comparison: Comparison, first: str, second: str) -> str:
    if comparison.second_is == "not comparable":
        return f"{comparison.title}: the designs cannot be compared, since some runs have no time."
    finding = f"{second} is {comparison.second_is} than {first}"
    if comparison.second_is == "no clear difference":
        finding = f"no clear difference between {first} and {second}"
    return (
        f"{comparison.title}: {finding}. The median difference is {signed(comparison.median_difference)} "
        f"(95% interval: {signed_span(comparison.median_difference_interval)})."
    )
