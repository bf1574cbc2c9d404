"""A scenario's `[security]`, without which there are no teams, weapons or charges. Its figures are invented."""

from dataclasses import dataclass

from files.toml import Table
from sim.effects import Effects

RED, BLUE = TEAMS = ("red", "blue")

# The least and the most of each figure.
_LIMITS = {
    "begins": (0, 86_400),
    "fuse": (0, 600),
    "fire_kw": (1, 20_000),
    "earshot": (0, 1000),
    "cover_distance": (0, 1000),
    "cover_chance": (0, 1),
    "cover_time": (0, 600),
    "armour_share": (0, 1),
    "bot_interval": (0.5, 600),
    "bot_spread_deg": (0, 45),
}


@dataclass(frozen=True)
class Security:
    begins: float = 0.0  # s, before which nobody may shoot, detain or set anything off
    charge: str = "small"  # one of the scenario's `effects.explosions`
    fuse: float = 8.0  # s
    fire_kw: float = 300.0  # the peak of a fire that red starts
    earshot: float = 30.0  # m within which a shot makes people flee
    cover_distance: float = 10.0  # m within which those in the same room may get down instead
    cover_chance: float = 0.6
    cover_time: float = 12.0  # s after a shot, on average
    armour_share: float = 0.4  # of a hit's dose, that body armour lets through
    bot_interval: float = 3.0  # s between a bot's shots
    bot_spread_deg: float = 4.0  # by which a bot's aim strays, besides its weapon's


def read_security(file: Table, effects: Effects) -> Security | None:
    if "security" not in file:
        return None
    table = file.table("security")
    table.allow("charge", *_LIMITS)
    figures = {
        key: table.number(key, getattr(Security, key), low=low, high=high) for key, (low, high) in _LIMITS.items()
    }
    return Security(charge=table.choice("charge", effects.explosions, Security.charge), **figures)
