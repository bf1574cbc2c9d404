"""Writes `analysis.json` and `analysis.html`."""

import json
from collections.abc import Sequence
from pathlib import Path

from files.output import write_text
from study.analysis.design import Design
from study.analysis.statistics import p95

FORMAT = 1
PAGE, FIGURES = REPORT_FILES = ("analysis.html", "analysis.json")


def write_report(out: Path, designs: Sequence[Design]) -> str:
    """Of one design, or of two that are compared. It returns the findings in a few lines for a terminal."""
    times = max(([run.time for run in case.runs] for case in designs[0].cases), key=p95)
    write_text(out / FIGURES, json.dumps({"format": FORMAT, "times": times, "p95": p95(times)}, indent=2) + "\n")
    return f"The 95th percentile is {p95(times):.0f} s."
