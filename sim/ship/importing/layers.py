"""What a layer's name says: the role of what is drawn on it, and perhaps the deck."""

import fnmatch
import re
import string
from collections.abc import Mapping

from files.errors import InputError, suggest
from sim.ship.model import ROOM_KINDS

KINDS = tuple(kind for kind in ROOM_KINDS if kind != "plain")  # each is also a role: rooms of that kind
ROOM_ROLES = ("rooms", *KINDS)
FLOOR_ROLES = ("walkablearea", *ROOM_ROLES)

_SPELLINGS = {
    "walkablearea": ("walkable", "floor"),
    "rooms": ("space",),
    "obstacles": ("hole", "column", "pillar"),
    "doors": ("firedoor",),
    "exits": ("emergencyexit", "fireexit"),
    "stairs": ("stairway", "staircase"),
    "muster": ("musterstation", "assemblystation"),
    "distributions": (),
    "labels": ("roomname", "name", "text", "roomlabel"),
    "origin": (),
    "ignore": ("waypoint", "journey", "parameter", "defpoint"),
    **dict.fromkeys(KINDS, ()),
    "lobby": ("lobbie",),
}
_ROLES = {word.removesuffix("s"): role for role, words in _SPELLINGS.items() for word in (role, *words)}
_DECK = re.compile(r"(?<![a-z])deck[\s_.-]*(\d+|(?<=[\s_.-])[a-z](?![a-z]))", re.IGNORECASE)
_EXTERNAL = re.compile(r".*(\||\$\d+\$)")  # what CAD programs put before the layers of a referenced drawing


class Layers:
    def __init__(self, mapped: Mapping[str, str]) -> None:
        """`mapped` gives the role of each further name, or pattern of names."""
        self._mapped = {}
        self.unused = set(mapped)
        for pattern, word in mapped.items():
            if (role := _role(word)) is None:
                raise InputError(f'--layer {pattern}={word}: "{word}" is no role. {suggest(word, _SPELLINGS)}')
            self._mapped[pattern] = role

    def read(self, layer: str) -> tuple[str | None, str | None]:
        """The layer's role and its deck, where its name has them."""
        name = _EXTERNAL.sub("", layer)
        match = _DECK.search(name)
        deck = f"deck-{match[1].casefold()}" if match else None
        rest = _DECK.sub("", name).strip(" _.-") if deck else name
        for pattern, role in self._mapped.items():
            wanted = pattern.casefold()
            if any(wanted == n.casefold() or fnmatch.fnmatchcase(n.casefold(), wanted) for n in (layer, name, rest)):
                self.unused.discard(pattern)
                return role, deck
        return _role(rest), deck


def kind_named(label: str) -> str | None:
    """The kind of room that a label such as "Cabin 12" names."""
    return next((word for word in reversed(re.findall(r"[a-z]+", label.casefold())) if word in KINDS), None)


def _role(name: str) -> str | None:
    word = re.sub(r"[\W_]+", "", name.casefold()).removeprefix("jps").removeprefix("musterdeck")
    role = _ROLES.get(word.strip(string.digits).removesuffix("s"))
    # "floor1" and "floor2" are likelier two decks than parts of one.
    return None if role in FLOOR_ROLES and word[-1].isdigit() else role
