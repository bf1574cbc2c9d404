"""`calibrate`: tests a vest, and fits it to its wearer."""

import contextlib
import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.flags import with_flag_groups
from vr_app.cli.records.filing import RecordFlags
from vr_app.cli.terminal import has_terminal, tell, tell_if_moved
from vr_app.interrupts import catch_interrupts

if TYPE_CHECKING:
    from calibration.person import Person
    from calibration.procedure import Procedure
    from calibration.simulated_vest import SimulatedVest
    from haptics.layout import VestLayout
    from haptics.vest import Vest
    from vr_app.enrolment import Enrolment

_HANDSHAKE = 5.0  # s to wait for a board that restarts as its port is opened
_LONGEST_SOAK = 7 * 24 * 3600  # s
_ROUTINES = "identify, latency, thermal, cut-off, soak, sweep, levels, heat or impact"
_FAULTS = "dead-motor, swapped, mirrored, dead-cell, dead-solenoid, no-cut-off or lossy"


@dataclasses.dataclass(frozen=True)
class _Options:
    wearer: str | None
    out: Path
    unattended: bool
    autopilot: bool
    soak: float
    seed: int
    enrolment: "Enrolment | None" = None


@with_flag_groups
def calibrate(
    vest: Annotated[
        str, typer.Option(metavar="SPEC", help="auto, serial:PORT or ble:NAME; or virtual, for a rehearsal.")
    ] = "auto",
    wearer: Annotated[str | None, typer.Option(metavar="NAME", help="Whose profile to make.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the report.")] = Path("results/calibration"),
    unattended: Annotated[
        bool, typer.Option("--unattended", help="Run what needs no wearer. Nobody may be wearing the vest.")
    ] = False,
    only: Annotated[list[str] | None, typer.Option(metavar="ROUTINE", help=f"Run just these: {_ROUTINES}.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="ROUTINE", help="Leave these out.")] = None,
    soak: Annotated[float, typer.Option(metavar="S", help="The length of the soak run, in seconds.")] = 300.0,
    restart: Annotated[bool, typer.Option("--restart", help="Do not resume a run that was cut short.")] = False,
    plant: Annotated[list[str] | None, typer.Option(metavar="FAULT", help=f"In a rehearsal: {_FAULTS}.")] = None,
    autopilot: Annotated[bool, typer.Option("--autopilot", help="In a rehearsal: a simulated wearer answers.")] = False,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="In a rehearsal: the seed of its chances.")] = 1,
    records: RecordFlags = RecordFlags(),
) -> None:
    """Test a vest, and fit it to its wearer. Exits with 1 if a check fails."""
    from calibration.rehearsal import rehearsal_vest
    from calibration.routines import choose
    from haptics.vest import open_vest

    if not 0 <= soak <= _LONGEST_SOAK:
        raise InputError(f"--soak must be from 0 to {_LONGEST_SOAK:,} seconds, not {soak:g}.")
    names = choose(only or [], [*(skip or []), *([] if soak else ["soak"])], unattended=unattended)
    if unattended and (wearer is not None or autopilot):
        raise InputError(
            "--unattended heats and strikes with nobody in the vest, so it takes no --wearer or --autopilot."
        )
    records.check_has_trainee()
    if records.trainee is not None and (unattended or wearer is not None):
        raise InputError("--trainee says whose profile to make, so it takes no --wearer or --unattended.")
    is_rehearsal = vest.partition(",")[0].strip().casefold() == "virtual"
    if not is_rehearsal and (plant or autopilot):
        raise InputError("--plant and --autopilot are for a rehearsal. Give --vest virtual.")
    if not (unattended or autopilot or (has_terminal() and sys.stderr.isatty())):
        raise InputError("calibrate asks questions, and needs a terminal. --unattended runs what needs no wearer.")

    with records.enrolled() as enrolment, catch_interrupts() as interrupts:
        wearer = enrolment.person.id if enrolment and enrolment.person else wearer
        options = _Options(wearer, out, unattended, autopilot, soak, seed, enrolment)
        try:
            with open_vest(vest, tell, wearer=wearer, make_do=False) as opened:
                simulated = rehearsal_vest(opened.layout, plant or [], seed) if is_rehearsal else None
                with simulated.vest if simulated else contextlib.nullcontext(opened) as tested:
                    procedure = _run(tested, simulated, options, names, restart=restart)
            interrupts.defer()  # the vest is off, and the report takes only moments
            _conclude(procedure, opened.layout, out)
        except KeyboardInterrupt:
            tell("Stopped, with the vest all off. The same command goes on from here.")
            raise typer.Exit(interrupts.status) from None


def _run(
    vest: "Vest", simulated: "SimulatedVest | None", options: _Options, names: list[str], *, restart: bool
) -> "Procedure":
    from calibration.person import StoppedError
    from calibration.procedure import Procedure
    from calibration.stand import Stand, VestLostError, WallClock
    from files.output import make_room
    from haptics.profile import DEFAULT_WEARER, Profile, profile_path, save_profile

    if not vest.has_device:
        raise InputError(
            "there is no vest to calibrate. `musterdeck vest find` lists them, --vest names one, "
            "and --vest virtual is a rehearsal."
        )
    make_room(options.out, [])
    suffix = ".unattended.json" if options.unattended else ".unfinished.json"
    if vest.profile is not None:
        vest.wait_until_ready(_HANDSHAKE)
        profile, unfinished = vest.profile, profile_path(vest.identity, vest.layout.name, options.wearer)
        if options.enrolment:
            profile = options.enrolment.calibration(profile) or options.enrolment.uncalibrated(profile)
    else:  # a rehearsal, which keeps out of the folder of profiles
        as_laid_out = tuple(range(len(vest.layout.motors)))
        profile = Profile(vest.identity, options.wearer or DEFAULT_WEARER, vest.layout.name, motor_map=as_laid_out)
        unfinished = options.out / "rehearsal"
    try:
        with _person(vest.layout, simulated, options) as person:
            stand = Stand(vest, simulated or WallClock(), person, options.seed if simulated else None)
            keep = options.enrolment.keep_calibration if options.enrolment else save_profile
            save = None if simulated else keep
            procedure = Procedure(stand, profile, unfinished.with_suffix(suffix), save, soak_seconds=options.soak)
            procedure.run(names, restart=restart)
    except StoppedError:
        raise KeyboardInterrupt from None
    except VestLostError as error:
        tell(f"FAIL: {error} The same command goes on from here.")
        raise typer.Exit(1) from None
    return procedure


def _person(
    layout: "VestLayout", simulated: "SimulatedVest | None", options: _Options
) -> contextlib.AbstractContextManager["Person"]:
    from calibration.simulated_wearer import SimulatedWearer, Traits
    from calibration.terminal import Nobody, open_terminal

    if options.unattended:
        tell("Unattended: nobody may be wearing the vest. Ctrl-C stops it.")
        return contextlib.nullcontext(Nobody(tell))
    if simulated is not None and options.autopilot:
        return contextlib.nullcontext(SimulatedWearer(simulated, Traits(), options.seed))
    return open_terminal(layout, simulated)


def _conclude(procedure: "Procedure", layout: "VestLayout", out: Path) -> None:
    from calibration.report import report_files, write_reports
    from files.output import make_room
    from haptics.profile import profile_path

    record = procedure.record
    files = report_files(rehearsal=record.rehearsal)
    tell_if_moved(make_room(out, files))
    verdict = write_reports(out, record, layout, procedure.profile)
    procedure.forget()
    for name, reason in record.skipped.items():
        print(f"skipped {name}: {reason}")
    for name, checks in verdict.checks.items():
        for check in checks:
            label = "FAIL" if not check.passed else "pass" if check.criterion else ""
            print(f"{label:4} {name}: {check.quantity}: {check.found}{'' if check.passed else f'. {check.mend}'}")
    print(verdict.summary)
    tell(f"The report is {out / files[0]}.")
    if not record.rehearsal and (saved := profile_path(record.vest, record.layout, record.wearer)).is_file():
        tell(f"The profile is {saved}.")
    if verdict.failures:
        raise typer.Exit(1)
