"""The attempts in a store, with their files and amendments."""

from collections.abc import Mapping
from datetime import UTC, date, datetime
from pathlib import Path

import msgspec

from files.errors import InputError
from training.records.access import Access, NotAllowedError
from training.records.bundles import Bundles
from training.records.database import Database
from training.records.model import Amendment, Attempt, Details, Kind, Role
from training.records.people import People

_ATTEMPT, _VERDICTS = msgspec.json.Decoder(Attempt), msgspec.json.Decoder(dict[str, str])
_AMENDMENT_COLUMNS = "id, attempt, kind, author, at, text, passed, score, competences, owner, due"


class Attempts:
    def __init__(self, database: Database, access: Access, people: People, bundles: Bundles) -> None:
        self._database, self._access, self._people, self._bundles = database, access, people, bundles

    def add(self, attempt: Attempt, details: Details | None = None, files: Mapping[str, Path] | None = None) -> Attempt:
        """Gives the attempt as it is stored: the earlier one, with its id, if this person's part is already filed.

        `files` are by their names, such as "debrief.html". They reach the disk first, so no attempt lacks its files.
        """
        with self._database.writing():
            person = self._people.get(attempt.person).id
            query = "SELECT attempt FROM attempts WHERE drill = ? AND person = ?"
            if earlier := self._database.value(query, attempt.drill, person):
                return _ATTEMPT.decode(earlier)
            if not self._bundles.path(attempt.drill).exists() and files:
                self._bundles.keep(attempt.drill, files)
            attempt = msgspec.structs.replace(attempt, person=person, at=attempt.at.astimezone(UTC))
            values = attempt.id, person, attempt.drill, _stamp(attempt.at), _json(attempt)
            self._database.run("INSERT INTO attempts VALUES (?, ?, ?, ?, ?)", *values)
            self._database.run("INSERT INTO details VALUES (?, ?)", attempt.id, _json(details or Details()))
        return attempt

    def all(self, person: str | None = None) -> list[Attempt]:
        """This person's, or all that the user may see, oldest first."""
        where, values = self._whose(person)
        rows = self._database.rows(f"SELECT attempt FROM attempts WHERE {where} ORDER BY at, rowid", *values)
        return [_ATTEMPT.decode(text) for (text,) in rows]

    def of_drill(self, drill: str) -> list[Attempt]:
        """Those of a team that the user may see."""
        where, values = self._whose(None)
        query = f"SELECT attempt FROM attempts WHERE {where} AND drill = ? ORDER BY rowid"
        return [_ATTEMPT.decode(text) for (text,) in self._database.rows(query, *values, drill)]

    def get(self, attempt: str) -> Attempt:
        """By its id, or enough of the start of it. To a trainee, somebody else's is one that does not exist."""
        (where, values), start = self._whose(None), attempt.strip().lower()
        query = f"SELECT id, attempt FROM attempts WHERE {where} AND id BETWEEN ? AND ? ORDER BY id LIMIT 2"
        rows = self._database.rows(query, *values, start, f"{start}~") if start else []
        if not rows:
            raise InputError(
                f'{self._database.path.parent}: has no attempt "{attempt}". "musterdeck records attempts" lists them.'
            )
        if len(rows) > 1 and rows[0][0] != start:
            raise InputError(f'Several attempts have an id that starts with "{start}". Give more of it.')
        return _ATTEMPT.decode(rows[0][1])

    def details(self, attempt: str) -> Details:
        text = self._database.value("SELECT details FROM details WHERE attempt = ?", self.get(attempt).id)
        return msgspec.json.decode(text, type=Details)

    def was_shared(self, attempt: str) -> bool:
        """Whether others have an attempt at the same drill."""
        return bool(self._database.value("SELECT count(*) > 1 FROM attempts WHERE drill = ?", self.get(attempt).drill))

    def has_files(self, attempt: str) -> bool:
        return self._bundles.path(self.get(attempt).drill).exists()

    def fetch_files(self, attempt: str, into: Path) -> None:
        """Writes the drill's files into this folder, as they lay among its results."""
        if not self.has_files(attempt):
            raise InputError(f'{self._database.path.parent}: keeps no debrief or recording of attempt "{attempt}".')
        self._bundles.fetch(self.get(attempt).drill, into)

    def amend(self, amendment: Amendment) -> Amendment:
        """Appends it. Its author is an instructor, and the one who is signed in, if anybody is."""
        with self._database.writing():
            self._access.require_instructor("sign or amend a result")
            author, user = self._people.get(amendment.author or ""), self._access.user
            if author.role != Role.INSTRUCTOR:
                raise NotAllowedError(f'"{author.id}" is a trainee. Only an instructor may sign or amend a result.')
            if user and user.id != author.id:
                raise NotAllowedError(f'You are signed in as "{user.id}", and cannot sign for "{author.id}".')
            if amendment.kind != Kind.SIGNATURE and not amendment.text.strip():
                needed = "An override needs a reason" if amendment.kind == Kind.OVERRIDE else "An action needs a text"
                raise InputError(f"{needed}. Give one.")
            new = msgspec.structs.replace(amendment, attempt=self.get(amendment.attempt).id, author=author.id)
            self._database.run(
                f"INSERT INTO amendments ({_AMENDMENT_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(new.id, new.attempt, new.kind.value, new.author, _stamp(new.at), new.text, new.passed, new.score),
                *(_json(new.competences), new.owner, new.due.isoformat() if new.due else None),
            )
        return new

    def amendments(self, attempt: str) -> list[Amendment]:
        """Oldest first."""
        return self._amendments("attempt = ?", self.get(attempt).id)

    def all_amendments(self, person: str | None = None) -> dict[str, list[Amendment]]:
        """By attempt, for those that `all` gives and that have any."""
        where, values = self._whose(person)
        found: dict[str, list[Amendment]] = {}
        for each in self._amendments(f"attempt IN (SELECT id FROM attempts WHERE {where})" if values else "1", *values):
            found.setdefault(each.attempt, []).append(each)
        return found

    def _whose(self, person: str | None) -> tuple[str, tuple[str, ...]]:
        person = self._access.only() if person is None else self._people.get(person).id
        return ("1", ()) if person is None else ("person = ?", (person,))

    def _amendments(self, where: str, *values: str) -> list[Amendment]:
        rows = self._database.rows(
            f"SELECT {_AMENDMENT_COLUMNS} FROM amendments WHERE {where} ORDER BY number", *values
        )
        return [
            Amendment(
                id=id_,
                attempt=attempt,
                kind=Kind(kind),
                author=author,
                at=datetime.fromisoformat(at),
                text=text,
                passed=None if passed is None else bool(passed),
                score=score,
                competences=_VERDICTS.decode(competences),
                owner=owner,
                due=date.fromisoformat(due) if due else None,
            )
            for id_, attempt, kind, author, at, text, passed, score, competences, owner, due in rows
        ]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _stamp(moment: datetime) -> str:
    """Of one length, so that the order of the texts is that of the times."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
