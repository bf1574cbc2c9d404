"""What a role carries: its own `[equipment]` and `[[weapon]]`s, on top of those of its templates."""

from pathlib import Path
from typing import NamedTuple

import assets
from files.locate import locate_for
from files.toml import Names, Table, read_toml
from sim.scenario.posts import EQUIPMENT, Weapon

TEMPLATE_FORMAT = 1

_MOST_WEAPONS = 4
_KINDS = Names("equipment", EQUIPMENT)


class Kit(NamedTuple):
    counts: dict[str, int]  # of each kind, and the rounds of each weapon
    weapons: dict[str, Weapon]  # by name, the main one first


def read_kit(role: Table, folder: Path) -> Kit:
    """A later file's count or weapon replaces an earlier one's of the same name."""
    kit = Kit({}, {})
    for name in role.texts("templates") if "templates" in role else ():
        template = read_toml(locate_for(role, name, "equipment template", assets.shipped("equipment"), folder))
        template.check_format(TEMPLATE_FORMAT)
        template.allow("format", "equipment", "weapon")
        _add(kit, template)
    _add(kit, role)
    return kit


def _add(kit: Kit, file: Table) -> None:
    for table in file.tables("weapon", most=_MOST_WEAPONS):
        weapon = _weapon(table)
        kit.weapons[weapon.name], kit.counts[weapon.name] = weapon, table.integer("rounds", high=10_000)
    if "equipment" in file:
        table = file.table("equipment")
        for key in table.keys():  # noqa: SIM118 (a Table is no mapping)
            kit.counts[EQUIPMENT[table.find(key, _KINDS)]] = table.integer(key, high=10_000)


def _weapon(table: Table) -> Weapon:
    table.allow("name", "rounds", "reach", "interval", "spread_deg", "dose")
    name = table.text("name")
    if _KINDS.find(name) is not None:
        table.fail(f'"{name}" is a kind of equipment. Give the weapon another name.')
    return Weapon(
        name=name,
        reach=table.number("reach", 25, low=1, high=500),
        interval=table.number("interval", 0.5, low=0.1, high=60),
        spread_deg=table.number("spread_deg", 1, low=0, high=45),
        dose=table.number("dose", 0.35, low=0, high=1),
    )
