"""`musterdeck validate`."""

import itertools
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.terminal import tell, tell_if_moved

if TYPE_CHECKING:
    from study.validation.findings import Chapter


def validate(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")] = Path("results/validation"),
    only: Annotated[
        list[str] | None, typer.Option(metavar="CHAPTER", help="Run this chapter; may be repeated.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**53, help="The seed of every case.")] = 1,
    seeds: Annotated[
        int, typer.Option(metavar="N", min=1, max=1000, help="How many seeds the papers' experiments are run with.")
    ] = 10,
) -> None:
    """Check the engine against IMO's tests, measurements and published experiments. Exits with 1 on a miss."""
    from rich.console import Console

    from files.output import make_room
    from files.toml import Names
    from study.validation import report

    chapters = Names("chapter", report.CHAPTERS)
    names = []
    for name in only or chapters.names:
        if (index := chapters.find(name)) is None:
            raise InputError(f"--only: {chapters.complain(name)}")
        names.append(chapters.names[index])
    tell_if_moved(make_room(out, report.REPORT_FILES))
    with Console(stderr=True).status("Starting") as status:
        found = report.validate(dict.fromkeys(names), out, seed, seeds, lambda case: status.update(f"Running {case}"))
    for chapter in found:
        if chapter.differences:
            _print_beside_the_paper(chapter)
    for miss in report.misses(found):
        print(f"MISSED {miss.case}: {miss.quantity}: {miss.shown}, not {miss.criterion and miss.criterion.text}")
    print(report.verdict(found))
    tell(f"The report is {out / report.PAGE}.")
    if report.misses(found):
        raise typer.Exit(1)


def _print_beside_the_paper(chapter: "Chapter") -> None:
    print(f"{chapter.title:<48}{'Musterdeck':<18}{chapter.references[0]}")
    for case, findings in itertools.groupby(chapter.findings, lambda finding: finding.case):
        print(f"  {case}")
        for finding in findings:
            print(f"    {finding.quantity:<44}{finding.shown:<18}{''.join(finding.references)}".rstrip())
    print("  Where we differ, and why")
    for difference in chapter.differences:
        print(textwrap.fill(" ".join(difference.split()), 100, initial_indent="    - ", subsequent_indent="      "))
    print()
