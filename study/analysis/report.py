"""Writes `analysis.json` and `analysis.html`."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import msgspec

import files.report
from files.output import write_text
from study.analysis import wording
from study.analysis.comparison import compare
from study.analysis.design import Design
from study.analysis.findings import find
from study.analysis.maps import plot_decks
from study.analysis.plots import plot_differences, plot_times
from study.analysis.rules import DISCLAIMER, RULES

FORMAT = 1
PAGE, FIGURES = REPORT_FILES = ("analysis.html", "analysis.json")


def write_report(out: Path, designs: Sequence[Design]) -> str:
    """Of one design, or of two that are compared. It returns the findings in a few lines for a terminal."""
    found = [find(design) for design in designs]
    comparisons = compare(*found) if len(found) > 1 else []
    governing, version = found[0].governing, files.report.product_version()
    figures = {
        "format": FORMAT,
        "version": version,
        "case": governing.name,
        "p95": governing.p95,
        "p95_interval": governing.p95_interval,
        "converged": all(case.converged for case in found[0].cases),
        "standard": found[0].standard,
        "seeds": governing.seeds,
        "times": governing.times,
        "designs": found,
        "comparison": comparisons,
        "rules": RULES,
        "disclaimer": DISCLAIMER,
    }
    write_text(out / FIGURES, msgspec.json.format(msgspec.json.encode(figures)).decode() + "\n")

    names = [design.name for design in designs]
    if len(set(names)) < len(names):
        names = [f"{name} ({place})" for name, place in zip(names, ("first", "second"), strict=True)]
    found = [msgspec.structs.replace(design, name=name) for design, name in zip(found, names, strict=True)]
    sentences = [wording.describe_comparison(comparison, *names) for comparison in comparisons]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a deck's name; the tables show it whole
        plots = [
            [
                (plot_times(findings, case.runs), plot_decks(case, findings))
                for case, findings in zip(design.cases, its.cases, strict=True)
            ]
            for design, its in zip(designs, found, strict=True)
        ]
        differences = plot_differences(comparisons) if comparisons else None
    files.report.write_report(
        out / PAGE,
        Path(__file__).with_name("analysis.html"),
        title=f"Evacuation analysis: {' against '.join(names)}",
        version=version,
        designs=found,
        plots=plots,
        comparisons=comparisons,
        sentences=sentences,
        differences=differences,
        rules=RULES,
        disclaimer=DISCLAIMER,
        say=wording,
    )
    lines = [line for design in found for line in wording.describe_design(design)]
    return "\n".join([*lines, *sentences, "This is no approval. The report says which rules are unconfirmed."])
