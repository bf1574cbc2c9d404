"""Who may see and change what. Every part of the store asks here, so the commands and the station cannot differ."""

import contextlib
import threading
from collections.abc import Iterator

from files.errors import InputError
from training.records.database import Database
from training.records.model import Person, Role

DIRECTORY = "directory"  # the setting that is present when people sign in against a directory


class NotAllowedError(InputError):
    """Nobody is signed in, or somebody who may not do this."""


class Access:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._user: str | None = None
        self._thread = threading.local()

    @property
    def needs_sign_in(self) -> bool:
        """Whether anybody has a password, or there is a directory."""
        query = "SELECT EXISTS (SELECT 1 FROM credentials) OR EXISTS (SELECT 1 FROM settings WHERE key = ?)"
        return bool(self._database.value(query, DIRECTORY))

    @property
    def user(self) -> Person | None:
        """Who is signed in, as the store has them now: a change of role takes effect at once."""
        rows = self._database.rows("SELECT id, name, role FROM people WHERE id = ?", self._user)
        return Person(rows[0][0], rows[0][1], Role(rows[0][2])) if rows else None

    def admit(self, person: str | None) -> None:
        """For whoever has checked this person's password. None signs out."""
        self._user = person

    @contextlib.contextmanager
    def unrestricted(self) -> Iterator[None]:
        """For the program's own work on this thread, such as checking a password or filing a guest's attempt."""
        before = getattr(self._thread, "unrestricted", False)
        self._thread.unrestricted = True
        try:
            yield
        finally:
            self._thread.unrestricted = before

    def only(self) -> str | None:
        """The id of the one person whose records may be seen, or None for everybody's."""
        if getattr(self._thread, "unrestricted", False):
            return None
        if user := self.user:
            return None if user.role == Role.INSTRUCTOR else user.id
        if self.needs_sign_in:
            raise NotAllowedError(f"{self._database.path.parent}: these records need a sign-in. Sign in first.")
        return None

    def require_instructor(self, deed: str) -> None:
        """`deed` is such as "import a roster"."""
        if self.only() is not None:
            raise NotAllowedError(f"Only an instructor may {deed}. Sign in as one.")

    def require_own(self, person: str) -> None:
        """Passes for this person and for instructors."""
        only = self.only()
        if only is not None and not self._database.value("SELECT ? = ? COLLATE NOCASE", only, person):
            raise NotAllowedError("Trainees see only their own records. Sign in as an instructor to see others'.")
