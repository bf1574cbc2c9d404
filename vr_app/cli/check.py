"""`musterdeck check`."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.terminal import tell

if TYPE_CHECKING:
    from sim.scenario.model import Scenario
    from sim.ship.fault import Fault
    from sim.ship.model import Ship

_PICTURE_KINDS = (".png", ".svg", ".pdf")
_PICTURE_HELP = (
    "Draw the decks and their faults to this .png, .svg or .pdf file, or into this folder. "
    "Without it, a plan with faults is drawn to NAME.check.png beside FILE."
)


def check(
    file: Annotated[str, typer.Argument(help="A ship or scenario file, or a shipped one's name.")],
    picture: Annotated[Path | None, typer.Option("--picture", "--out", help=_PICTURE_HELP)] = None,
) -> None:
    """Validate a ship or scenario, and mark the plan's faults on a picture."""
    import assets
    from files.locate import locate
    from sim.check import NO_GOAL, own_warnings
    from sim.inspection import inspect_layout, inspect_ship

    path = locate(file, "ship or scenario", assets.shipped("ships") | assets.shipped("scenarios"))
    picture = None if picture is None else _picture_file(picture)
    ship, scenario = _read(path)
    if scenario:
        people = sum(group.count for group in scenario.groups)
        print(f'Scenario "{scenario.name}": people {people}, events {len(scenario.events)}.')
    print(f'Ship "{ship.name}": {count_parts(ship)}.', flush=True)
    faults = inspect_layout(scenario.layout) if scenario else inspect_ship(ship)
    for number, fault in enumerate(faults, 1):
        line = f"{fault.message} [{number}: {fault.whereabouts(ship)}]"
        if fault.is_error:
            tell(f"Error: {ship.source}: {line}")
        else:
            print(f"Warning: {line}", flush=True)
    if not ship.goals:
        print(f"Warning: {NO_GOAL}")
    if picture:
        _draw_as_asked(ship, faults, picture)
    else:
        _draw_beside(ship, faults, path.with_name(f"{path.stem}.check.png"))
    if errors := sum(fault.is_error for fault in faults):
        raise InputError(
            f"{ship.source}: cannot be run. Mend the {f'{errors} errors' if errors > 1 else 'error'} above."
        )
    for warning in own_warnings(scenario) if scenario else ():
        print(f"Warning: {warning}")
    print(f"{file} is valid.")


def _read(path: Path) -> tuple["Ship", "Scenario | None"]:
    """A scenario cannot be read until its ship fits together, so then there is only the ship."""
    from files.toml import read_toml
    from sim.scenario.file import is_scenario, read_scenario
    from sim.ship.fault import MisfitError
    from sim.ship.file import read_ship

    if not is_scenario(read_toml(path)):
        return read_ship(path), None
    try:
        scenario = read_scenario(path)
    except MisfitError as error:
        return error.ship, None
    return scenario.layout.ship, scenario


def _picture_file(given: Path) -> Path:
    with contextlib.suppress(OSError):  # a name that is too long is refused when it is written
        if not given.suffix or given.is_dir():
            return given / "check.png"
    if given.suffix.lower() not in _PICTURE_KINDS:
        raise InputError(f"{given}: a picture's name must end in one of {', '.join(_PICTURE_KINDS)}.")
    return given


def _draw_as_asked(ship: "Ship", faults: list["Fault"], picture: Path) -> None:
    from files.output import set_aside

    if earlier := set_aside(picture):
        print(f"The earlier picture is now {earlier}.")
    _draw(ship, faults, picture)


def _draw_beside(ship: "Ship", faults: list["Fault"], picture: Path) -> None:
    """One that is there already is drawn again, so that it never shows a fault that has been mended."""
    try:
        if faults or picture.is_file():
            _draw(ship, faults, picture)
    except (InputError, OSError) as error:
        if faults:
            print(f"{error} Choose another place for the picture with --picture.")


def _draw(ship: "Ship", faults: list["Fault"], picture: Path) -> None:
    from sim.ship.picture import Mark, draw_sheet

    marks = [Mark(fault.deck, fault.place, fault.message, fault.is_error, fault.shape) for fault in faults]
    draw_sheet(ship, picture, sorted({mark.deck for mark in marks}) or range(len(ship.decks)), marks)
    print(f"{'The faults are marked on' if faults else 'The decks are drawn in'} {picture}.", flush=True)


def count_parts(ship: "Ship") -> str:
    parts = {"decks": ship.decks, "rooms": ship.rooms, "doors": ship.doors, "stairs": ship.stairs, "exits": ship.exits}
    listed = ", ".join(f"{name} {len(items)}" for name, items in parts.items())
    return f"{listed}, muster stations {len(ship.muster_stations)}"
