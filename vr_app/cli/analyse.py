"""`musterdeck analyse`."""

import contextlib
from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.terminal import INTERRUPTED, check_seconds, progress_bar, tell, tell_if_moved

_MOST_RUNS = 100_000
_LONGEST_EMBARKATION = 86_400  # s
_MOST_WORKERS = 1024


def analyse(
    scenario: Annotated[
        str,
        typer.Argument(
            metavar="SCENARIO", help="A scenario, or a ship whose IMO cases are derived: a file or a shipped name."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report and the runs.")],
    runs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=_MOST_RUNS, help="Runs of each case. Default: to convergence, or 500."),
    ] = None,
    converge: Annotated[bool, typer.Option("--converge", help="Stop at convergence, even before --runs.")] = False,
    case: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A ship's case, such as night or day, or all. Repeatable.")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="OTHER", help="Another design, to compare on the same seeds.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The first seed, in place of the scenario's.")] = None,
    embarkation: Annotated[
        float, typer.Option(metavar="S", help="Seconds for embarkation and launching (E+L).")
    ] = 1800,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=_MOST_WORKERS, help="Processes here. Default: one a core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, whose workers make the runs.")
    ] = None,
) -> None:
    """Make an IMO evacuation analysis from many runs. The same command resumes one that was interrupted."""
    from files.output import make_room
    from study.analysis.cluster import Cluster
    from study.analysis.cores import Cores
    from study.analysis.report import PAGE, REPORT_FILES, write_report
    from study.analysis.running import Sampler
    from study.analysis.statistics import FULL_RUNS
    from study.analysis.subjects import Subjects

    check_seconds(embarkation, "--embarkation")
    if embarkation > _LONGEST_EMBARKATION:
        raise InputError(f"--embarkation must be at most {_LONGEST_EMBARKATION:,} s, not {embarkation:g}.")
    if scheduler is not None and workers is not None:
        raise InputError("--workers counts processes on this computer, and --scheduler uses none. Give only one.")
    subjects = Subjects([scenario] if against is None else [scenario, against], case or [], seed, embarkation)
    for remark in subjects.remarks:
        tell(remark)
    try:
        with contextlib.closing(Cores(workers) if scheduler is None else Cluster(scheduler, tell)) as pool:
            tell_if_moved(make_room(out, REPORT_FILES))
            stops = converge or runs is None
            sampler = Sampler(out, pool, subjects.first_seed, runs or FULL_RUNS, stops, tell, progress_bar)
            designs = subjects.run(sampler)
        print(write_report(out, designs))
    except KeyboardInterrupt:
        tell(f"Interrupted. The runs so far are kept in {out}, and the same command goes on from them.")
        raise typer.Exit(INTERRUPTED) from None
    tell(f"The report is {out / PAGE}.")
