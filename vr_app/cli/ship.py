"""`ship`: brings in plans."""

import math
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from files.output import replacing, set_aside, write_text
from vr_app.cli.check import count_parts
from vr_app.cli.terminal import tell

app = typer.Typer(help="Bring in your own ship.", no_args_is_help=True, rich_markup_mode=None)


class Units(StrEnum):
    M = "m"
    CM = "cm"
    MM = "mm"
    FT = "ft"
    IN = "in"


@app.command("import")
def import_ship(
    plans: Annotated[list[Path], typer.Argument(metavar="PLAN...", help="DXF or WKT plans, from the lowest deck up.")],
    out: Annotated[Path, typer.Option(metavar="F.toml", help="The ship file to write.")],
    layer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=ROLE",
            help="What a layer holds: walkablearea, rooms, obstacles, doors, exits, stairs, muster, distributions, "
            "labels, origin, a kind of room, or ignore. NAME may hold *. Repeat it for each.",
        ),
    ] = None,
    units: Annotated[Units | None, typer.Option(case_sensitive=False, help="In place of the plan's own.")] = None,
    deck: Annotated[
        list[str] | None, typer.Option(metavar="NAME[=ELEVATION]", help="Once for each deck, from the lowest.")
    ] = None,
    height: Annotated[float, typer.Option(metavar="M", help="The clear height of a deck.")] = 2.6,
    gap: Annotated[float, typer.Option(metavar="M", help="The widest gap in an outline to close.")] = 0.05,
    keep_origin: Annotated[bool, typer.Option("--keep-origin", help="Leave far coordinates as they are.")] = False,
) -> None:
    """Turn DXF or WKT plans into a ship file, with a picture of each deck and a scenario to start from."""
    from sim.ship.file import read_ship
    from sim.ship.importing.plans import Options, import_plans
    from sim.ship.importing.starter import starter_scenario
    from sim.ship.joinery import lay_out
    from sim.ship.picture import draw_decks

    if out.suffix.lower() != ".toml" or out.is_dir():
        raise InputError(f"{out}: --out must name a file that ends in .toml.")
    if not (1 <= height <= 50 and 0.001 <= gap <= 2):
        raise InputError(f"--height must be from 1 to 50 m and --gap from 0.001 to 2 m, not {height:g} and {gap:g}.")
    options = Options(dict(map(_layer, layer or [])), units, list(map(_deck, deck or [])), height, gap, keep_origin)
    imported = import_plans(plans, out.stem, options)
    for remark in imported.remarks:
        tell(remark)
    with replacing(out) as scratch:
        write_text(scratch, imported.toml)
        ship = replace(read_ship(scratch), source=str(out))
        _keep_earlier(out, imported.toml)
    pictures = draw_decks(ship, out.with_suffix(""))
    print(f"Wrote {out}: {count_parts(ship)}.")
    print(f"Drew {', '.join(map(str, pictures))}.")
    scenario = out.with_name(f"{out.stem}-scenario.toml")
    text = starter_scenario(lay_out(ship), out.name, imported.start_areas)
    _keep_earlier(scenario, text)
    write_text(scenario, text)
    print(f"Wrote {scenario}, a scenario to start from. Next: musterdeck check {out}")
    if not ship.goals:
        tell(f"Warning: the plan has no exits, so nobody can be evacuated. Add an [[exit]] or a [[muster]] to {out}.")


def _keep_earlier(path: Path, text: str) -> None:
    if not (path.is_file() and path.read_bytes() == text.encode()) and (earlier := set_aside(path)):
        tell(f"The earlier {path.name} is now {earlier}.")


def _layer(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name.strip():
        raise InputError(f'--layer must be NAME=ROLE, such as A-DOOR=doors, not "{text}".')
    return name.strip(), role


def _deck(text: str) -> tuple[str, float | None]:
    name, has_elevation, number = text.partition("=")
    try:
        elevation = float(number) if has_elevation else None
    except ValueError:
        elevation = math.nan
    if not abs(elevation or 0) <= 10_000:
        raise InputError(f'--deck must be NAME or NAME=ELEVATION, such as main=5.6, not "{text}".')
    return name.strip(), elevation
