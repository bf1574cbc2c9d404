"""Reads the people of a `[[group]]` from its manifest: a passenger list in CSV."""

import collections
import functools
import re
from pathlib import Path
from typing import NamedTuple

from files.csv import Row, plain, read_csv
from files.errors import InputError
from files.locate import locate_for
from files.sources import doubt
from files.toml import Table, fold
from sim.crowd.population import PERSON_TYPES, PROFILES
from sim.scenario.model import Member
from sim.scenario.places import Places

_HEADINGS = {
    "cabin": ("cabin", "cabin no", "cabin nr", "cabin number", "cabin id", "stateroom", "stateroom no",
              "stateroom number", "room", "room no", "room number", "kabine", "cabine"),
    "age": ("age", "age in years", "age years", "passenger age", "years", "alter"),
    "sex": ("sex", "gender", "m/f", "f/m", "geschlecht", "sexe"),
    "assistance": ("assistance", "assistance needed", "needs assistance", "assistance required", "requires assistance",
                   "special assistance", "assisted", "assist", "needs help", "help needed", "special needs",
                   "reduced mobility", "prm", "wheelchair", "mobility"),
    "party": ("party", "party id", "party no", "party number", "party name", "travel party", "travelling party",
              "traveling party", "family", "family id",
              "group", "group id", "group no", "travel group", "booking", "booking no", "booking number", "booking id",
              "booking ref", "booking reference", "reservation"),
}  # fmt: skip
_CHECKED = ("age", "sex", "assistance")  # a wrong column taken for one of these is refused at its first cell
_BIRTH = ("date of birth", "birth date", "dob", "born", "birthday", "year of birth", "birth year")
_OF_NO_USE = re.compile(r".*name|(passenger|pax|guest)?(id|no|nr|number)?|nationality|title|deck|remarks?|notes?")
_MOST_NAMED = 8  # headings in a warning

_SEXES: dict[str, str | None] = {
    **dict.fromkeys(("f", "w", "female", "woman", "girl", "weiblich", "femme"), "female"),
    **dict.fromkeys(("m", "male", "man", "boy", "mannlich", "homme"), "male"),
    **dict.fromkeys(("x", "u", "d", "o", "other", "diverse", "nonbinary", "unspecified"), None),
}
_NO = ("no", "n", "0", "false", "f", "none", "nil", "notneeded", "notrequired", "nein", "non", "nei", "nej", "falsch",
       "faux")  # fmt: skip
_YES = ("yes", "y", "1", "true", "t", "x", "needed", "required", "ja", "j", "oui", "si", "wahr", "vrai", "wheelchair",
        "stretcher", "walker", "crutches", "blind", "prm", "wchr", "wchs", "wchc")  # fmt: skip
_TICKS = "\u2713\u2714\u2611\u221a+"
_OLDEST = 125  # years
_ADULT_FROM = 18
_INFANT = re.compile(r"(<|under) ?[12]|infant|inf\.|baby|\d\d? ?(months?|mths?|mos?|weeks?|days?)\.?", re.I)
# The type of person under each age, for the group's profile. The bands from 18 on are IMO's.
_BANDS = ((13, "child"), (_ADULT_FROM, "teen"), (30, "under-30"), (51, "30-50"), (_OLDEST + 1, "over-50"))
_OWN_BANDS = {
    "imo-crew": ((_OLDEST + 1, "crew"),),
    "papers": ((_ADULT_FROM, "papers-teen"), (60, "papers-adult"), (_OLDEST + 1, "papers-old")),
}
_TYPES = {kind.name: index for index, kind in enumerate(PERSON_TYPES)}


class _Entry(NamedTuple):
    cabin: int | None
    types: tuple[int, ...]
    is_minor: bool
    needs_help: bool
    party: str  # empty for none


class _Cabins:
    """Finds a room by its name, or by its number alone: 101 for "cabin-101"."""

    def __init__(self, places: Places) -> None:
        self._names, self._rooms = places.rooms, places.layout.ship.rooms
        self._numbered = collections.defaultdict(list)
        for index, room in enumerate(self._rooms):
            self._numbered[_number_of(room.name)].append(index)

    def of(self, row: Row) -> int | None:
        if row.is_blank("cabin"):
            return None
        for name in (row.text("cabin"), row.label("cabin")):
            if (room := self._names.find(name)) is not None:
                return room
        rooms = self._numbered.get(_number_of(name), [])
        if len(rooms) > 1:
            row.fail(
                f'cabin "{name}" may be "{self._rooms[rooms[0]].name}" or "{self._rooms[rooms[1]].name}". Say which.'
            )
        if not rooms and plain(name) != "none":
            row.fail(self._names.complain(f"cabin-{name}" if name.isdigit() else name))
        return rooms[0] if rooms else None


def read_members(group: Table, places: Places, profile: str, folder: Path) -> tuple[Member, ...]:
    """One for each row of the group's manifest, or none if it has none."""
    if "manifest" not in group:
        for key in ("columns", "in_cabins"):
            if key in group:
                group.fail(f'has "{key}", but no "manifest". Add one, or remove "{key}".')
        return ()
    for key in ("count", "positions", "parents"):
        if key in group:
            group.fail(f'has both "manifest" and "{key}". Remove "{key}".')
    rows, cabins = _rows(group, folder), _Cabins(places)
    entries = [_entry(row, cabins, profile) for row in rows]
    in_cabins = group.flag("in_cabins", True)
    if in_cabins and len(places.decks.names) > 1 and "deck" not in group:
        for row, entry in zip(rows, entries, strict=True):
            if entry.cabin is None:
                row.fail('has no cabin. Fill it in, or give the group a "deck" and "rooms" for those who have none.')
    return tuple(
        Member(entry.cabin if in_cabins else None, entry.cabin, entry.types, entry.is_minor, head)
        for entry, head in zip(entries, _heads(entries), strict=True)
    )


def _rows(group: Table, folder: Path) -> list[Row]:
    path, named = locate_for(group, group.text("manifest"), "manifest", {}, folder), {}
    if "columns" in group:
        columns = group.table("columns")
        columns.allow(*_HEADINGS)
        named = {column: (columns.text(column),) for column in _HEADINGS if column in columns}
    usual = {column: headings for column, headings in _HEADINGS.items() if column not in named}
    rows = read_csv(
        path, {**usual, "date of birth": _BIRTH, **named}, [column for column in _CHECKED if column in usual]
    )
    if not rows:
        raise InputError(f"{path}: lists nobody. Add a row for each person under the headings.")
    for column, (heading,) in named.items():
        if column not in rows[0].cells:
            group.fail(f'{path} has no column "{heading}". Mend "{column}" in "columns".')
    if "date of birth" in rows[0].cells and "age" not in rows[0].cells:
        raise InputError(
            f'{path}: has dates of birth, but no ages. Add a column "age", in years on the day of sailing.'
        )
    _doubt_headings(path, rows)
    return rows


def _doubt_headings(path: Path, rows: list[Row]) -> None:
    """Every column is optional, so a heading that is not known can only be warned of."""
    first = rows[0]
    lacking = [column for column in _HEADINGS if column not in first.cells]
    unread = [f'"{heading[:40]}"' for heading in first.unread if not _OF_NO_USE.fullmatch(plain(heading))]
    if lacking and unread:
        doubt(
            path,
            f"{path}: has no column for {' or '.join(lacking)}, and passes over {', '.join(unread[:_MOST_NAMED])}. "
            f'If one is meant so, give the group columns = {{ {lacking[0]} = "its heading" }}.',
        )
    if not any(first.cells.values()) and all(any(row.cells.values()) for row in rows[1:]) and len(rows) > 1:
        doubt(path, f"{first.where}: counts as a person of whom nothing is known. If it holds headings, remove it.")


def _age(row: Row) -> float | None:
    if _INFANT.fullmatch(row.text("age")):
        return 0.0  # any age under 13 makes the same child
    return None if row.is_blank("age") else row.number("age", 0, _OLDEST)


def _entry(row: Row, cabins: _Cabins, profile: str) -> _Entry:
    age, sex, needs_help = _age(row), plain(row.text("sex")), _needs_help(row)
    if not row.is_blank("sex") and sex not in _SEXES:
        row.fail(f'the sex must be F, M, X or empty, not "{row.text("sex")[:60]}".')
    bands = _OWN_BANDS.get(profile, _BANDS)
    band = "assisted" if needs_help else None if age is None else next(name for end, name in bands if age < end)
    party = "" if row.is_blank("party") or plain(row.label("party")) in ("none", "0") else row.label("party")
    is_minor = age is not None and age < _ADULT_FROM and band != "crew"
    types = _types(profile, _SEXES.get(sex), band)
    return _Entry(cabins.of(row), types, is_minor, needs_help, fold(party).rstrip("."))


def _needs_help(row: Row) -> bool:
    """A remark may follow the answer, as in "yes, wheelchair"."""
    text = row.text("assistance")
    if text and text[0] in _TICKS:
        return True
    if row.is_blank("assistance"):
        return False
    answer = plain(text) if plain(text) in _YES + _NO else plain(re.split(r"[\s,.;:(]", text)[0])
    if answer not in _YES + _NO:
        row.fail(f'"assistance" must be yes, no or empty, not "{text[:60]}". Put "yes" or "no" before a remark.')
    return answer in _YES


@functools.cache
def _types(profile: str, sex: str | None, band: str | None) -> tuple[int, ...]:
    """What the row leaves open, the profile fills: each type stands as often as its share."""
    shares = [name.split("-", 1) for name, share in PROFILES[profile].items() for _ in range(share)]
    if sex and band:
        return (_TYPES[f"{sex}-{band}"],)
    return tuple(_TYPES[f"{sex or usual_sex}-{band or usual_band}"] for usual_sex, usual_band in shares)


def _heads(entries: list[_Entry]) -> list[int | None]:
    """Who leads each person's party. A minor with no party belongs with the adults of their cabin."""
    keys: list[str | int | None] = [entry.party or None for entry in entries]
    nurseries = {entry.cabin for entry in entries if entry.is_minor} - {None}
    hosts = {entry.cabin: entry.party for entry in reversed(entries) if entry.party and not entry.is_minor}
    strays = {entry.cabin for entry in entries if entry.is_minor and not entry.party} - {None}
    parties = collections.defaultdict(list)
    for index, entry in enumerate(entries):
        if not entry.party and entry.cabin in strays:
            keys[index] = hosts.get(entry.cabin, entry.cabin)
        parties[keys[index]].append(index)

    def unfitness(index: int) -> tuple[bool, ...]:
        return entries[index].is_minor, entries[index].needs_help, entries[index].cabin not in nurseries

    heads = {key: min(party, key=unfitness) for key, party in parties.items() if key is not None and len(party) > 1}
    return [None if key is None else heads.get(key) for key in keys]


def _number_of(name: str) -> str:
    return re.sub(r"^(cabin|stateroom|room)?(no|nr)?0*(?=.)", "", plain(name))
