"""The report's plots of times."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from study.analysis.comparison import Comparison
from study.analysis.findings import CaseFindings
from study.analysis.run import CURVE_POINTS, Run
from study.analysis.statistics import running_p95
from study.analysis.wording import clock
from study.validation.findings import Plot
from study.validation.plots import OTHER, OURS, THEIRS, as_plot, panels

_ROUND_TIMES = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)  # s between ticks


def plot_times(case: CaseFindings, runs: Sequence[Run]) -> Plot:
    figure, (spread, course, curve) = panels(3, height_inches=3.0)
    _draw_spread(spread, case)
    _draw_course(course, case)
    _draw_curve(curve, runs)
    return as_plot(
        figure,
        "Left: the runs' times, with the 95th percentile in orange. Middle: each run, and the percentile as runs were "
        "added. Right: the share of people who were safe, in the median run and from the fastest to the slowest.",
    )


def plot_differences(comparisons: Sequence[Comparison]) -> Plot:
    figure, axes = panels(len(comparisons), height_inches=2.8)
    for panel, comparison in zip(axes, comparisons, strict=True):
        _draw_histogram(panel, comparison.differences)
        panel.axvline(0, color=THEIRS, linewidth=1)
        panel.set_title(comparison.case, fontsize=10, parse_math=False)
        panel.set_xlabel("second design less first (s)")
    return as_plot(figure, "The difference on each seed. Left of the line, the second design was faster.")


def mark_time(panel: Axes, axis: str) -> None:
    """Ticks in minutes and seconds, once all is drawn."""
    panel.autoscale_view()
    ticks = getattr(panel, f"{axis}axis")
    low, high = ticks.get_view_interval()
    step = next((step for step in _ROUND_TIMES if high - low <= 6 * step), 3600 * math.ceil((high - low) / 18_000))
    ticks.set_major_locator(MultipleLocator(step))
    ticks.set_major_formatter(FuncFormatter(lambda seconds, _: clock(seconds)))


def _draw_histogram(panel: Axes, values: Sequence[float]) -> None:
    finite = [value for value in values if math.isfinite(value)]
    if finite:
        panel.hist(finite, bins=min(max(round(math.sqrt(len(finite)) * 1.5), 5), 30), color=OURS, rwidth=0.92)
    if lost := len(values) - len(finite):
        panel.text(0.5, 0.95, f"{lost} with no time", transform=panel.transAxes, ha="center", color="#b3261e")
    panel.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    panel.set(ylabel="runs", ylim=(0, max(panel.get_ylim()[1], 1) * (1.15 if lost else 1)))


def _draw_spread(panel: Axes, case: CaseFindings) -> None:
    _draw_histogram(panel, case.times)
    if math.isfinite(case.p95):
        panel.axvline(case.p95, color=OTHER)
    if all(map(math.isfinite, case.p95_interval)):
        panel.axvspan(*case.p95_interval, color=OTHER, alpha=0.2, linewidth=0)
    panel.set_xlabel("time (min:s)")
    mark_time(panel, "x")


def _draw_course(panel: Axes, case: CaseFindings) -> None:
    numbers = np.arange(1, case.runs + 1)
    panel.plot(numbers, np.ma.masked_invalid(case.times), ".", color=OURS, markersize=4, alpha=0.6)
    panel.step(numbers, np.ma.masked_invalid(running_p95(case.times)), where="post", color=OTHER)
    if case.converged_after:
        panel.axvline(case.converged_after, color=THEIRS, linewidth=1, linestyle=":")
    panel.set(xlabel="runs", ylabel="time (min:s)", xlim=(0, case.runs + 1))
    panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    mark_time(panel, "y")


def _draw_curve(panel: Axes, runs: Sequence[Run]) -> None:
    curves = np.full((len(runs), CURVE_POINTS), np.inf)
    for curve, run in zip(curves, runs, strict=True):
        curve[: len(run.curve)] = run.curve
    ranked = np.ma.masked_invalid(np.sort(curves, axis=0))
    shares = np.arange(1, CURVE_POINTS + 1) * 100 / CURVE_POINTS
    panel.fill_betweenx(shares, ranked[0], ranked[-1], color=OURS, alpha=0.2, linewidth=0)
    panel.plot(ranked[len(runs) // 2], shares, color=OURS)
    panel.set(xlabel="time (min:s)", ylabel="safe (%)", ylim=(0, 102))
    panel.set_xlim(left=0)
    mark_time(panel, "x")
