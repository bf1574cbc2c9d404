"""`vest list`, `vest play` and `vest render`."""

import json
import math
import time
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.terminal import tell
from vr_app.cli.wearer import Cap, Heat, Impact, VestSpec, Wearer, WearerName
from vr_app.interrupts import catch_interrupts

if TYPE_CHECKING:
    from haptics.body import Actuators
    from haptics.limits import Output
    from haptics.mixer import Cue

_PANEL = 20  # motors
_RUN_OUT = 0.06  # s, for the knock that stands in for a last impact

Pattern = Annotated[str, typer.Argument(metavar="PATTERN", help="A sensation's name or file, or a .tact file.")]
Turn = Annotated[float, typer.Option(metavar="DEGREES", help="Turn it towards the wearer's left; 180 is behind.")]
Level = Annotated[float, typer.Option(metavar="SHARE", help="Its strength, from 0 to 1.")]

app = typer.Typer(help="List, play and inspect the vest's sensations.", no_args_is_help=True, rich_markup_mode=None)


@app.command("list")
def list_sensations() -> None:
    """List the shipped sensations."""
    from haptics.sensation import shipped_sensations

    sensations = shipped_sensations()
    width = max(map(len, sensations))
    for name, sensation in sensations.items():
        parts = {"vibration": sensation.vibration, "heat": sensation.heat, "impact": sensation.impacts}
        kinds = ", ".join(kind for kind in parts if parts[kind])
        print(f"{name:{width}}  {sensation.duration:5.2f} s  {kinds:17}  {sensation.description}")


@app.command()
def play(
    pattern: Pattern,
    vest: VestSpec = "auto",
    turn: Turn = 0.0,
    level: Level = 1.0,
    wearer: WearerName = None,
    heat: Heat = None,
    impact: Impact = None,
    cap: Cap = None,
) -> None:
    """Play a sensation once. The virtual vest prints the most that each actuator does."""
    from haptics.preview import preview
    from haptics.session import HANDSHAKE

    cue = _cue(pattern, turn, level)
    with catch_interrupts(), Wearer(wearer, heat, impact, cap).put_on(vest) as worn:
        if worn.virtual:
            print(_describe(preview(cue, worn.layout, worn.profile), worn.layout.motors))
        if worn.has_device:
            worn.wait_until_ready(HANDSHAKE)
            worn.play(cue)
            time.sleep(cue.sensation.duration + _RUN_OUT)
    if worn.link is not None and worn.link.faults:
        tell(f"{cue.sensation.name} was cut short.")
        raise typer.Exit(1)
    where = worn.link.name if worn.link else "the virtual vest" if worn.virtual else "no vest"
    print(f"Played {cue.sensation.name} ({cue.sensation.duration:g} s) on {where}.")


@app.command()
def render(pattern: Pattern, turn: Turn = 0.0, level: Level = 1.0) -> None:
    """Print as JSON what the open vest does for a sensation, step by step."""
    from haptics.layout import open_layout
    from haptics.mixer import STEP_MS
    from haptics.preview import preview

    outputs = preview(_cue(pattern, turn, level), open_layout())
    document = {
        "format": 1,
        "step_ms": STEP_MS,
        "front": [output.motors[:_PANEL] for output in outputs],
        "back": [output.motors[_PANEL:] for output in outputs],
        "thermal": [[setpoint and round(setpoint, 2) for setpoint in output.setpoints] for output in outputs],
        "impacts": [
            {"frame": frame, "solenoid": solenoid, "pulse_ms": pulse_ms}
            for frame, output in enumerate(outputs)
            for solenoid, pulse_ms in output.pulses
        ],
    }
    print(json.dumps(document))


def _cue(pattern: str, turn: float, level: float) -> "Cue":
    from haptics.mixer import Cue
    from haptics.sensation import find_sensation

    if not math.isfinite(turn):
        raise InputError(f"--turn must be a number of degrees, not {turn:g}.")
    if not 0 <= level <= 1:
        raise InputError(f"--level must be from 0 to 1, not {level:g}.")
    return Cue(find_sensation(pattern), turn % 360, level)


def _describe(outputs: list["Output"], motors: "Actuators") -> str:
    peaks = [max(levels) for levels in zip(*(output.motors for output in outputs), strict=True)]
    rows: dict[float, tuple[list[str], list[str]]] = {height: ([], []) for height in sorted(motors.height)[::-1]}
    places = zip(motors.around, motors.height, motors.behind.tolist(), peaks, strict=True)
    for _, height, behind, peak in sorted(places, key=lambda place: -math.sin(math.radians(place[0]))):
        rows[height][behind].append(f"{peak or '.':>4}")
    lines = ["   L   front   R       L    back   R"]
    lines += [f"{''.join(front):16}    {''.join(back)}" for front, back in rows.values()]
    for cell, setpoints in enumerate(zip(*(output.setpoints for output in outputs), strict=True)):
        if driven := [setpoint for setpoint in setpoints if setpoint is not None]:
            lines.append(f"thermal cell {cell}: {min(driven):.1f} to {max(driven):.1f} °C")
    lines += [f"solenoid {solenoid}: {pulse_ms} ms" for output in outputs for solenoid, pulse_ms in output.pulses]
    return "\n".join(lines)
