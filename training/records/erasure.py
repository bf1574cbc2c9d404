"""Erasing one person from a store's bytes. Other people keep their results."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

import msgspec

from files.errors import InputError
from training.records.layout import bundles_in, remove
from training.records.model import Person, Role, new_id
from training.records.store import REBUILD_DUE, Store, rebuild_if_due

ERASED = "(erased)"

_THEIR_DRILLS = "SELECT drill FROM attempts WHERE person = ?1"
_TEAM_MATES = f"SELECT id FROM attempts WHERE person != ?1 AND drill IN ({_THEIR_DRILLS})"


class Erasure(NamedTuple):
    """What goes with a person."""

    person: Person
    attempts: int
    team_drills: int  # whose debrief and recording the others lose too
    amendments: int  # of other people's results, which stand without an author
    statements_sent: int  # to a learning record store, which still has them

    def describe(self) -> list[str]:
        """For whoever must confirm it."""
        counts = {
            "Their attempts, with debriefs and recordings": self.attempts,
            "Team drills whose debrief and recording the others lose too": self.team_drills,
            "Their signatures and amendments on others' results, which stand without a name": self.amendments,
            "Statements already sent, which the learning record store keeps": self.statements_sent,
        }
        heading = f'This erases {self.person.name} ("{self.person.id}"), with their profile and password.'
        return [heading, *(f"{what}: {count}" for what, count in counts.items() if count)]


def preview(store: Store, person: str) -> Erasure:
    """Changes nothing, and refuses what `erase` would refuse."""
    with store.database.reading():
        store.access.require_instructor("erase a person")
        found = store.people.get(person)
        _keep_an_instructor(store, found)
        counted = (
            "attempts WHERE person = ?1",
            f"(SELECT DISTINCT drill FROM attempts WHERE id IN ({_TEAM_MATES}))",
            "amendments JOIN attempts ON attempts.id = amendments.attempt WHERE author = ?1 AND person != ?1",
            "outbox JOIN attempts ON attempts.id = outbox.attempt WHERE person = ?1 AND sent IS NOT NULL",
        )
        return Erasure(found, *(store.database.value(f"SELECT count(*) FROM {rows}", found.id) for rows in counted))


def erase(store: Store, person: str) -> Erasure:
    """The files go before the commit, so if this is cut short the person is still listed, and can be erased again.

    They go after the rows, so a disk that has no room for the journal costs none of them.
    """
    database = store.database
    with store.writing():
        erasure = preview(store, person)
        found = erasure.person
        others = database.rows(f"SELECT drill FROM attempts EXCEPT {_THEIR_DRILLS}", found.id)
        name = _pattern(found.name)
        database.run("UPDATE outbox SET error = ''")  # a refusal may quote a statement, and so a name
        _forget_in_amendments(store, found, name)
        _forget_in_details(store, found, name)
        store.credentials.forget_failures(found.id, found.name)
        database.run("DELETE FROM people WHERE id = ?", found.id)
        database.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", REBUILD_DUE, new_id())
        _remove_files(store, {store.bundles.path(drill) for (drill,) in others})
    try:
        rebuild_if_due(store)
    except InputError as error:
        raise InputError(
            f'"{found.id}" is erased, but traces may stay until the next command can rebuild the database. {error}'
        ) from error
    return erasure


def _pattern(name: str) -> re.Pattern[str]:
    """The name as whole words, but for the scripts of East Asia, which put no spaces round one."""
    is_spaced = [unicodedata.east_asian_width(letter) != "W" for letter in (name[0], name[-1])]
    forms = (r"\s+".join(map(re.escape, unicodedata.normalize(form, name).split())) for form in ("NFC", "NFD"))
    return re.compile(r"(?<!\w)" * is_spaced[0] + f"(?:{'|'.join(forms)})" + r"(?!\w)" * is_spaced[1], re.IGNORECASE)


def _keep_an_instructor(store: Store, person: Person) -> None:
    holders = {holder: store.people.get(holder).role for holder in store.credentials.holders()}
    if holders.pop(person.id, None) == Role.INSTRUCTOR and Role.INSTRUCTOR not in holders.values():
        raise InputError(
            f'"{person.id}" is the only instructor with a password. Give another instructor one, and then erase them.'
        )


def _remove_files(store: Store, kept: set[Path]) -> None:
    """Also those of no attempt, which a killed program may have left, and which may be this person's."""
    try:
        remove([path for path in bundles_in(store.folder) if path not in kept])
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be deleted: {error.strerror}. Mend that, and try again.") from error


def _forget_in_amendments(store: Store, person: Person, name: re.Pattern[str]) -> None:
    """A namesake's own results are left alone: there the name means them."""
    query = """SELECT number, text, owner, name FROM amendments
        JOIN attempts ON attempts.id = amendments.attempt JOIN people ON people.id = person"""
    for number, text, owner, trainee in store.database.rows(query):
        named = trainee != person.name
        in_text = named and name.search(text)
        in_owner = owner.casefold() == person.id.casefold() or (named and name.search(owner))
        if in_text or in_owner:
            values = "" if in_text else text, "" if in_owner else owner, number
            store.database.run("UPDATE amendments SET text = ?, owner = ? WHERE number = ?", *values)


def _forget_in_details(store: Store, person: Person, name: re.Pattern[str]) -> None:
    query = f"SELECT attempt, details FROM details WHERE attempt IN ({_TEAM_MATES})"
    for attempt, text in store.database.rows(query, person.id):
        details = msgspec.json.decode(text)
        details["summary"] = _without(name, details["summary"])
        for objective in details["objectives"]:
            objective["evidence"] = _without(name, objective["evidence"])
        text = msgspec.json.encode(details).decode()
        store.database.run("UPDATE details SET details = ? WHERE attempt = ?", text, attempt)


def _without(name: re.Pattern[str], value: object) -> object:
    if isinstance(value, dict):
        return {key: _without(name, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without(name, each) for each in value]
    return name.sub(ERASED, value) if isinstance(value, str) else value
