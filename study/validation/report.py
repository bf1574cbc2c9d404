"""Runs the chapters of the validation, and writes what they find."""

import dataclasses
import json
import math
from collections.abc import Callable, Iterable
from pathlib import Path

from files.output import write_text
from files.report import product_version, write_report
from study.validation.findings import Chapter, Finding
from study.validation.fire import fire_chapter
from study.validation.imo import imo_chapter
from study.validation.laboratory import laboratory_chapter
from study.validation.roadmaps import roadmaps_chapter
from study.validation.runner import Runner
from study.validation.speed_density import speed_density_chapter
from study.validation.survival import survival_chapter

FORMAT = 1
PAGE, FIGURES, CASES = REPORT_FILES = ("validation.html", "validation.json", "cases")
CHAPTERS: dict[str, Callable[[Runner], Chapter]] = {
    "imo": imo_chapter,
    "laboratory": laboratory_chapter,
    "speed-density": speed_density_chapter,
    "fire": fire_chapter,
    "roadmaps": roadmaps_chapter,
    "survival": survival_chapter,
}


def validate(
    names: Iterable[str], folder: Path, seed: int, seeds: int, announce: Callable[[str], None]
) -> list[Chapter]:
    runner = Runner(folder / CASES, seed, announce, seeds)
    chapters = [CHAPTERS[name](runner) for name in names]
    figures = {
        "format": FORMAT,
        "seed": seed,
        "seeds": seeds,
        "findings": [_as_json(chapter, finding) for chapter in chapters for finding in chapter.findings],
    }
    write_text(folder / FIGURES, json.dumps(figures, indent=2) + "\n")
    write_report(
        folder / PAGE,
        Path(__file__).with_name("validation.html"),
        title="Verification and validation",
        chapters=chapters,
        misses=misses(chapters),
        verdict=verdict(chapters),
        version=product_version(),
        seed=seed,
        seeds=seeds,
    )
    return chapters


def misses(chapters: list[Chapter]) -> list[Finding]:
    return [finding for chapter in chapters for finding in chapter.findings if finding.missed]


def verdict(chapters: list[Chapter]) -> str:
    judged = sum(finding.criterion is not None for chapter in chapters for finding in chapter.findings)
    missed = len(misses(chapters))
    return f"{missed} of {judged} criteria are missed." if missed else f"All {judged} criteria are met."


def _as_json(chapter: Chapter, finding: Finding) -> dict[str, object]:
    return {
        "chapter": chapter.title,
        **dataclasses.asdict(finding),
        "value": None if math.isnan(finding.value) else round(float(finding.value), 4),
        "criterion": finding.criterion and finding.criterion.text,
        "references": dict(zip(chapter.references, finding.references, strict=False)),
        "met": finding.criterion and not finding.missed,
    }
