"""Password hashes and failed sign-ins, as stored. Checking a password is `Access.unrestricted` work."""

import hashlib
from typing import NamedTuple

from training.records.access import Access
from training.records.database import Database
from training.records.people import People
from training.records.sign_in.names import folded


class Failures(NamedTuple):
    tries: int = 0
    last: float = 0.0  # seconds since 1970


class Credentials:
    def __init__(self, database: Database, access: Access, people: People) -> None:
        self._database, self._access, self._people = database, access, people

    def hash_of(self, person: str) -> str | None:
        self._access.require_own(person)
        found: str | None = self._database.value("SELECT hash FROM credentials WHERE person = ?", person)
        return found

    def holders(self) -> list[str]:
        """The ids of those who have a password."""
        self._access.require_instructor("see who has a password")
        return [person for (person,) in self._database.rows("SELECT person FROM credentials")]

    def set_hash(self, person: str, password_hash: str | None) -> None:
        """None takes the password away."""
        with self._database.writing():
            person = self._people.get(person).id
            self._database.run("DELETE FROM credentials WHERE person = ?", person)
            if password_hash is not None:
                self._database.run("INSERT INTO credentials VALUES (?, ?)", person, password_hash)

    def failures(self, name: str) -> Failures:
        rows = self._database.rows("SELECT count, last FROM failed_sign_ins WHERE name = ?", _key(name))
        return Failures(*rows[0]) if rows else Failures()

    def set_failures(self, name: str, failures: Failures) -> None:
        if failures.tries:
            self._database.run("INSERT OR REPLACE INTO failed_sign_ins VALUES (?, ?, ?)", _key(name), *failures)
        else:
            self._database.run("DELETE FROM failed_sign_ins WHERE name = ?", _key(name))

    def forget_failures(self, *names: str) -> None:
        for name in names:
            self.set_failures(name, Failures())


def _key(name: str) -> str:
    """Not the name itself, since people type passwords where the name belongs."""
    return hashlib.sha256(folded(name).encode()).hexdigest()
