"""A roster of people, from CSV as spreadsheets save it."""

import difflib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from files.csv import Row, plain, read_csv
from files.errors import InputError
from training.records.model import Person, Role
from training.records.people import checked
from training.records.store import Store

_HOLDERS = ("trainee", "student", "crew", "employee", "staff", "person", "user")
_HEADINGS = {
    "id": ("id", *(f"{holder} {word}" for word in ("id", "number", "no") for holder in _HOLDERS), "username"),
    "name": ("name", "full name", *(f"{holder} name" for holder in _HOLDERS if holder != "user")),
    "role": ("role", "user role"),
    "first name": ("first name", "given name", "forename"),
    "last name": ("last name", "surname", "family name"),
}
_ROLES = {
    **dict.fromkeys(("trainee", "student", "learner", "cadet"), Role.TRAINEE),
    **dict.fromkeys(("instructor", "teacher", "trainer", "assessor"), Role.INSTRUCTOR),
}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_FAULT = re.compile(r"#(N/A|[A-Z]+[!?]|DIV/0!|#+)")  # what a spreadsheet shows for a formula that failed


class Entry(NamedTuple):
    id: str
    name: str
    role: Role | None  # None where the cell is empty


class Imported(NamedTuple):
    added: int
    changed: int
    unchanged: int
    notes: list[str]  # what changed, and what was taken for what

    def __str__(self) -> str:
        return f"Added {self.added}, changed {self.changed}, unchanged {self.unchanged}."


def read_roster(path: Path) -> list[Entry]:
    """Each person once, in the file's order."""
    if path.suffix.casefold() in _WORKBOOKS:
        raise InputError(f"{path}: is a workbook. In the spreadsheet, save it as CSV UTF-8, and give that file.")
    rows = read_csv(path, _HEADINGS)
    if not rows:
        raise InputError(f"{path}: lists nobody. Add a row for each person under the headings id, name and role.")
    columns = {*rows[0].cells, *(["name"] if {"first name", "last name"} <= rows[0].cells.keys() else [])}
    for column in ("id", "name", "role"):
        if column not in columns:
            slips = difflib.get_close_matches(column, [heading.casefold() for heading in rows[0].unread], n=1)
            mend = f'Is "{slips[0]}" meant for it?' if slips else "A roster needs the columns id, name and role."
            raise InputError(f'{path}: has no column "{column}". {mend}')
    seen: dict[bytes, tuple[Entry, Row]] = {}
    for row in rows:
        if not any(text for column, text in row.cells.items() if column != "role"):
            continue  # a role that was filled down past the last person
        entry = _entry(row)
        first, first_row = seen.setdefault(_key(entry.id), (entry, row))
        if first.name != entry.name or len({first.role, entry.role} - {None}) > 1:
            row.fail(
                f'the id "{entry.id}" is also in {first_row.where.removeprefix(f"{path}: ")}, with another name or '
                "role. Give each person an id of their own, and one row."
            )
        seen[_key(entry.id)] = first._replace(role=first.role or entry.role), first_row
    return [entry for entry, _ in seen.values()]


def import_roster(store: Store, roster: Sequence[Entry]) -> Imported:
    """Adds and changes everybody or nobody. Whoever the roster leaves out stays as they are."""
    with store.writing():
        store.access.require_instructor("import a roster")
        known = {_key(person.id): person for person in store.people.all()}
        listed = {_key(entry.id) for entry in roster}
        # A spreadsheet turns 007 into 7 unasked. Under the same name, that is still the same person.
        unpadded = {
            (person.id.lstrip("0"), person.name): person
            for key, person in known.items()
            if person.id.isdigit() and key not in listed
        }
        people, notes = [], []
        for entry in roster:
            before = known.get(_key(entry.id))
            if not before and (before := unpadded.pop((entry.id.lstrip("0"), entry.name), None)):
                notes.append(f'Took "{entry.id}" for "{before.id}", who has the same name.')
            person = Person((before or entry).id, entry.name, entry.role or (before.role if before else Role.TRAINEE))
            if before and before != person:
                notes.append(
                    f'"{person.id}" was {before.name}, {before.role}, and is now {person.name}, {person.role}.'
                )
            people.append(person)
        return Imported(*store.people.put(people), notes)


def role_named(word: str) -> Role:
    if role := _ROLES.get(plain(word).removesuffix("s")):
        return role
    raise InputError(f'the role must be "trainee" or "instructor", not "{word[:60]}".')


def _entry(row: Row) -> Entry:
    for column, text in row.cells.items():
        if _FAULT.fullmatch(text) and column != "role":
            row.fail(f'the {column} is "{text}", which a spreadsheet shows for a fault. Mend the cell, and save again.')
    id_ = "" if row.is_blank("id") else row.label("id")
    try:
        person = checked(Person(id_, _name(row)))
        return Entry(person.id, person.name, None if row.is_blank("role") else role_named(row.text("role")))
    except InputError as error:
        row.fail(str(error))


def _name(row: Row) -> str:
    """Beside one column of first names or of surnames, "name" holds the other part, unless it holds both."""
    name, first, last = row.text("name"), row.text("first name"), row.text("last name")
    if _words(f"{first} {last}") <= _words(name):
        return name
    return f"{first} {last}" if first and last else f"{first} {name} {last}"


def _words(name: str) -> set[str]:
    return set(map(plain, name.split()))


def _key(person: str) -> bytes:
    """Folds A to Z and nothing else, as the store does."""
    return person.encode().lower()
