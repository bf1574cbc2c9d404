"""The ids of statements on their way to a learning record store. One that was sent stays, so it never goes again."""

from collections.abc import Iterable
from typing import NamedTuple

from training.records.access import Access
from training.records.database import Database
from training.records.model import now


class Queued(NamedTuple):
    id: str  # the statement's
    attempt: str
    error: str = ""  # why it was last refused


class Outbox:
    def __init__(self, database: Database, access: Access) -> None:
        self._database, self._access = database, access

    def put(self, destination: str, statements: Iterable[Queued]) -> int:
        """Queues those whose ids are new to this destination, and counts them."""
        query = "INSERT OR IGNORE INTO outbox (destination, id, attempt) VALUES (?, ?, ?)"
        with self._database.writing():
            self._access.require_instructor("send statements")
            return sum(self._database.run(query, destination, each.id, each.attempt) for each in statements)

    def waiting(self, destination: str) -> list[Queued]:
        """Oldest first."""
        self._access.require_instructor("send statements")
        query = "SELECT id, attempt, error FROM outbox WHERE destination = ? AND sent IS NULL ORDER BY number"
        return [Queued(*row) for row in self._database.rows(query, destination)]

    def mark_sent(self, destination: str, ids: Iterable[str]) -> None:
        query = "UPDATE outbox SET sent = ?, error = '' WHERE destination = ? AND id = ?"
        with self._database.writing():
            self._access.require_instructor("send statements")
            for each in ids:
                self._database.run(query, now().isoformat(), destination, each)

    def mark_refused(self, destination: str, statement: str, error: str) -> None:
        """It goes on waiting."""
        self._access.require_instructor("send statements")
        self._database.run(
            "UPDATE outbox SET error = ? WHERE destination = ? AND id = ?", error, destination, statement
        )
