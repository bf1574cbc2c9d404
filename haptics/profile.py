"""What is known of one vest and of one wearer in it. Calibration writes profiles, and drills read them.

A vest has a folder. Its wiring is in `vest.toml` there, which all its wearers share, and each wearer has a file beside.
"""

import dataclasses
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from files.errors import InputError
from files.home import data_folder
from files.output import write_text
from files.toml import Table, fold, format_toml, read_toml
from haptics.layout import VestLayout

DEFAULT_WEARER = "default"
ZONES = ("chest", "belly", "upper-back", "lower-back")

_FORMAT = 1
_VEST_FILE = "vest.toml"
_MAPS = ("motor_map", "cell_map", "solenoid_map")
_DEAD = ("dead_motors", "dead_cells", "dead_solenoids")
_WIRING = (*_MAPS, *_DEAD)
_CAPS = ("cap", "heat_cap", "impact_cap")
_OPT_INS = ("heat", "impact")
_UPPER = 0.55  # the height above which a motor is on the chest or the upper back
_LONGEST_SLUG = 48


class Zone(NamedTuple):
    """Levels of vibration, from 0 to 1."""

    threshold: float = 0.0  # the faintest that is felt
    maximum: float = 1.0  # the strongest that is comfortable


@dataclass(frozen=True)
class Profile:
    vest: str  # its identity: a serial number, a Bluetooth name or a port
    wearer: str
    layout: str  # its name
    cap: float = 1.0  # on everything
    heat: bool = False  # and cold
    impact: bool = False
    heat_cap: float = 1.0
    impact_cap: float = 1.0
    zones: Mapping[str, Zone] = field(default_factory=dict)  # one that is left out has the whole range
    motor_map: tuple[int, ...] = ()  # for each place of the layout, the channel that is there; empty for as laid out
    dead_motors: tuple[int, ...] = ()  # channels, as on the wire
    dead_cells: tuple[int, ...] = ()
    dead_solenoids: tuple[int, ...] = ()
    cell_map: tuple[int, ...] = ()  # like motor_map
    solenoid_map: tuple[int, ...] = ()


def zones_of(layout: VestLayout) -> dict[str, tuple[int, ...]]:
    """The motors of each zone that has any, by their places in the layout. A motor map turns those into channels."""
    zone = 2 * layout.motors.behind + (layout.motors.height <= _UPPER)
    places = {name: tuple(np.flatnonzero(zone == index).tolist()) for index, name in enumerate(ZONES)}
    return {name: motors for name, motors in places.items() if motors}


def profile_path(vest_id: str, layout_name: str, wearer: str | None) -> Path:
    """Where a wearer's profile is saved, if it is."""
    folder = data_folder() / "profiles" / _slug(f"{layout_name} {vest_id}")
    return folder / f"wearer-{_slug(_named(wearer))}.toml"


def profile_for(vest_id: str, layout: VestLayout, wearer: str | None = None) -> Profile:
    """The saved profile; or else the vest's own wiring, with the whole range of levels and no opt-in."""
    path = profile_path(vest_id, layout.name, wearer)
    if path.is_file():
        profile = load_profile(path)
    else:
        profile = Profile(vest_id, _named(wearer), layout.name, **_read_wiring(path.with_name(_VEST_FILE)))
    _check_wiring(profile, layout, path.with_name(_VEST_FILE))
    return dataclasses.replace(profile, motor_map=profile.motor_map or tuple(range(len(layout.motors))))


def save_profile(profile: Profile) -> Path:
    """Gives the wearer's file. The wiring takes the place of what was known, for every wearer of the vest."""
    path = profile_path(profile.vest, profile.layout, profile.wearer)
    save_wiring(profile)
    write_text(path, format_levels(profile))
    return path


def save_wiring(profile: Profile) -> None:
    wiring = {key: [int(channel) for channel in getattr(profile, key)] for key in _WIRING}
    path = profile_path(profile.vest, profile.layout, None).with_name(_VEST_FILE)
    write_text(path, format_toml(_head(profile) | wiring))


def format_levels(profile: Profile) -> str:
    """The wearer's own part, which is all but the wiring."""
    levels = {
        "wearer": _named(profile.wearer),
        **{key: bool(getattr(profile, key)) for key in _OPT_INS},
        **{key: float(getattr(profile, key)) for key in _CAPS},
        "zones": {name: [float(level) for level in zone] for name, zone in profile.zones.items()},
    }
    return format_toml(_head(profile) | levels)


def load_profile(path: Path) -> Profile:
    """The wearer's file at `path`, with the wiring that lies beside it."""
    return dataclasses.replace(read_levels(read_toml(path)), **_read_wiring(path.with_name(_VEST_FILE)))


def read_levels(table: Table) -> Profile:
    table.check_format(_FORMAT)
    table.allow("format", "vest", "layout", "wearer", "zones", *_OPT_INS, *_CAPS)
    settings: dict[str, Any] = {key: table.flag(key, False) for key in _OPT_INS}
    settings |= {key: table.number(key, 1, low=0, high=1) for key in _CAPS}
    zones = _read_zones(table.table("zones")) if "zones" in table else {}
    return Profile(table.text("vest"), table.text("wearer"), table.text("layout"), zones=zones, **settings)


def with_wiring(levels: Profile, wired: Profile) -> Profile:
    return dataclasses.replace(levels, **{key: getattr(wired, key) for key in _WIRING})


def _head(profile: Profile) -> dict[str, Any]:
    return {"format": _FORMAT, "vest": profile.vest, "layout": profile.layout}


def _read_zones(table: Table) -> dict[str, Zone]:
    keys = {name.replace("-", "_"): name for name in ZONES}
    table.allow(*keys)
    for key in table.keys():  # noqa: SIM118
        table.numbers(key, 2)
    return {name: Zone(*table.span(key, low=0, high=1)) for key, name in keys.items() if key in table}


def _read_wiring(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    table = read_toml(path)
    table.check_format(_FORMAT)
    table.allow("format", "vest", "layout", *_WIRING)
    if not table.keys():
        table.fail("is empty, so the vest's failed cells are not known. Delete it, and run musterdeck calibrate.")
    lists = {key: table.numbers(key, low=0, high=255) for key in _WIRING if key in table}
    for key, channels in lists.items():
        if not all(channel.is_integer() for channel in channels):
            table.fail(f'"{key}" must list channels, which are whole numbers.')
    return {key: tuple(map(int, channels)) for key, channels in lists.items()}


def _check_wiring(profile: Profile, layout: VestLayout, path: Path) -> None:
    mend = "Mend it, or delete the file and run musterdeck calibrate."
    counts = len(layout.motors), len(layout.thermal_cells), len(layout.solenoids)
    for map_key, dead_key, count in zip(_MAPS, _DEAD, counts, strict=True):
        if (channels := getattr(profile, map_key)) and sorted(channels) != list(range(count)):
            raise InputError(f'{path}: "{map_key}" must list each channel from 0 to {count - 1} once. {mend}')
        if (last := max(getattr(profile, dead_key), default=-1)) >= count:
            raise InputError(f'{path}: "{dead_key}" lists channel {last}, which the {layout.name} lacks. {mend}')


def _named(wearer: str | None) -> str:
    return (wearer or "").strip() or DEFAULT_WEARER


def _slug(name: str) -> str:
    """A file's name, the same for every spelling of a name, and different for different names."""
    folded = fold(name)
    plain = re.sub(r"[^a-z0-9]+", "-", folded)[:_LONGEST_SLUG].strip("-")
    return plain if plain == folded else f"{plain}-{hashlib.sha256(folded.encode(errors='replace')).hexdigest()[:8]}"
