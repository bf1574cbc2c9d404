"""The people in a store, and their profiles."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from files.errors import InputError
from training.records.access import Access
from training.records.database import Database
from training.records.model import Person, Role

COMFORT = "comfort"  # the key of the settings in a profile; a vest's calibration has "vest/" and the vest's name

_LONGEST = {"id": 128, "name": 200}  # characters


class Changes(NamedTuple):
    added: int
    changed: int
    unchanged: int


def tidy(text: str) -> str:
    """With single spaces, and each accent in the one form that keyboards type."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def checked(person: Person) -> Person:
    person = Person(tidy(person.id), tidy(person.name), Role(person.role))
    for field, text in (("id", person.id), ("name", person.name)):
        if not text:
            raise InputError(f"the {field} is empty. Give one.")
        if len(text) > _LONGEST[field]:
            raise InputError(f"the {field} is longer than {_LONGEST[field]} characters. Shorten it.")
        if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
            raise InputError(f"the {field} {text!a} holds a character that is not text. Type it again.")
    return person


class People:
    def __init__(self, database: Database, access: Access) -> None:
        self._database, self._access = database, access

    def all(self) -> list[Person]:
        """Those whom the user may see, in the order in which they were added."""
        query = "SELECT id, name, role FROM people WHERE ?1 IS NULL OR id = ?1 ORDER BY rowid"
        return [Person(id_, name, Role(role)) for id_, name, role in self._database.rows(query, self._access.only())]

    def find(self, person: str) -> Person | None:
        self._access.require_own(person := tidy(person))
        rows = self._database.rows("SELECT id, name, role FROM people WHERE id = ?", person)
        return Person(rows[0][0], rows[0][1], Role(rows[0][2])) if rows else None

    def get(self, person: str) -> Person:
        if found := self.find(person):
            return found
        raise InputError(
            f'{self._database.path.parent}: has nobody with the id "{person}". "musterdeck records people" lists them.'
        )

    def names(self) -> dict[str, str]:
        """By id: of those whom the user may see, and of whoever amended their attempts."""
        query = """SELECT id, name FROM people WHERE ?1 IS NULL OR id = ?1 OR id IN
            (SELECT author FROM amendments JOIN attempts ON attempts.id = amendments.attempt WHERE person = ?1)"""
        return dict(self._database.rows(query, self._access.only()))

    def add(self, person: Person) -> Person:
        """Somebody new."""
        with self._database.writing():
            self._access.require_instructor("add people")
            if taken := self.find(person.id):
                raise InputError(f'The id "{taken.id}" already belongs to {taken.name}. Choose another.')
            self.put([person])
            return self.get(person.id)

    def put(self, people: Iterable[Person]) -> Changes:
        """Adds those who are new, and gives the others these names and roles. All of them, or none."""
        added = changed = unchanged = 0
        with self._database.writing():
            self._access.require_instructor("add or change people")
            could_sign_in = self._instructors_with_passwords()
            for person in map(checked, people):
                values = person.id, person.name, person.role.value
                if self._database.run("INSERT OR IGNORE INTO people VALUES (?, ?, ?)", *values):
                    added += 1
                elif self._database.run(
                    "UPDATE people SET name = ?2, role = ?3 WHERE id = ?1 AND (name != ?2 OR role != ?3)", *values
                ):
                    changed += 1
                else:
                    unchanged += 1
            if could_sign_in and not self._instructors_with_passwords():
                raise InputError(
                    f'"{could_sign_in[0]}" must stay an instructor, or no instructor would have a password. '
                    "Give another instructor one first."
                )
        return Changes(added, changed, unchanged)

    def profile(self, person: str) -> dict[str, str]:
        """The texts of this person's settings and calibrations, by key. The store does not read them."""
        return dict(self._database.rows("SELECT key, text FROM profiles WHERE person = ?", self.get(person).id))

    def set_profile(self, person: str, key: str, text: str) -> None:
        with self._database.writing():
            self._database.run("INSERT OR REPLACE INTO profiles VALUES (?, ?, ?)", self.get(person).id, key, text)

    def _instructors_with_passwords(self) -> list[str]:
        query = "SELECT id FROM people JOIN credentials ON person = id WHERE role = ?"
        return [person for (person,) in self._database.rows(query, Role.INSTRUCTOR.value)]
